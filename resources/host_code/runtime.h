// Takes the place of the CUDA runtime under a user's host code. It runs nothing on a GPU, and writes a line of JSON for
// each thing that the code asks of one. Device memory is address space that cannot be touched.
#pragma once

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <vector>

// The linker puts the static variables that start as zeros between these.
extern "C" char _edata[], _end[];

namespace {

struct Shape {
    dim3 grid, block;
    size_t sharedBytes;
    void* stream;
};

struct Variable {
    const char* symbol;
    size_t bytes;
    bool isConstant;
    char* onDevice;
};

struct State {
    std::map<const void*, std::string> kernels;
    std::map<std::string, std::vector<size_t>> parameterBytes;
    std::map<const void*, Variable> variables;
    /// The end of each range of device memory, by its start.
    std::map<const char*, const char*> onDevice;
    std::map<const void*, size_t> arrayPitches;
    std::vector<Shape> shapes;
};

// The file's kernels are registered before any variable of ours is constructed.
State& state()
{
    static State& only = *new State;
    return only;
}

int answerFile = -1;

} // namespace

extern "C" void jetdynoSay(const char* format, ...)
{
    va_list values;
    va_start(values, format);
    vdprintf(answerFile, format, values);
    va_end(values);
}

namespace {

size_t number(const void* pointer)
{
    return reinterpret_cast<size_t>(pointer);
}

std::string inHex(const void* bytes, size_t count)
{
    std::string text;
    for (const unsigned char* next = static_cast<const unsigned char*>(bytes); count > 0; --count, ++next)
        text += {"0123456789abcdef"[*next >> 4], "0123456789abcdef"[*next & 15]};
    return text;
}

char* reserve(size_t bytes, bool isOnDevice)
{
    // The gap keeps a pointer just past one range out of the next.
    void* range = mmap(nullptr, bytes + 65536, isOnDevice ? PROT_NONE : PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    char* start = static_cast<char*>(range);
    if (isOnDevice)
        state().onDevice[start] = start + bytes;
    return start;
}

bool isOnDevice(const void* pointer)
{
    const auto after = state().onDevice.upper_bound(static_cast<const char*>(pointer));
    return after != state().onDevice.begin() && pointer <= std::prev(after)->second;
}

cudaError_t allocate(void** memory, size_t bytes)
{
    *memory = reserve(bytes, true);
    jetdynoSay("{\"allocation\":%zu,\"bytes\":%zu}\n", number(*memory), bytes);
    return cudaSuccess;
}

char* variableAt(const void* symbol)
{
    Variable& variable = state().variables[symbol];
    if (variable.onDevice == nullptr && variable.symbol != nullptr) {
        variable.onDevice = reserve(variable.bytes, true);
        jetdynoSay("{\"variable\":%zu,\"bytes\":%zu,\"symbol\":\"%s\",\"constant\":%d}\n", number(variable.onDevice),
                   variable.bytes, variable.symbol, variable.isConstant);
    }
    return variable.onDevice;
}

char* inArray(const void* array, size_t x, size_t y)
{
    return static_cast<char*>(const_cast<void*>(array)) + y * state().arrayPitches[array] + x;
}

cudaError_t launch(const void* function, Shape shape, void** values)
{
    const std::string& symbol = state().kernels[function];
    jetdynoSay(
        "{\"launch\":\"%s\",\"grid\":[%u,%u,%u],\"block\":[%u,%u,%u],\"shared\":%zu,\"stream\":%zu,\"arguments\":[",
        symbol.c_str(), shape.grid.x, shape.grid.y, shape.grid.z, shape.block.x, shape.block.y, shape.block.z,
        shape.sharedBytes, number(shape.stream));
    const std::vector<size_t>& sizes = state().parameterBytes[symbol];
    for (size_t index = 0; index < sizes.size(); ++index)
        jetdynoSay("%s\"%s\"", index > 0 ? "," : "", inHex(values[index], sizes[index]).c_str());
    jetdynoSay("]}\n");
    return cudaSuccess;
}

cudaError_t makeTexture(unsigned long long* handle, const cudaResourceDesc& resource, const cudaTextureDesc* sampling)
{
    const bool isPitched = resource.resType == cudaResourceTypePitch2D;
    const auto& view = resource.res.pitch2D;
    const cudaTextureDesc how = sampling != nullptr ? *sampling : cudaTextureDesc{};
    *handle = number(reserve(1, true));
    // The other kinds start as this one does: with their memory, and for linear memory its format and its bytes.
    jetdynoSay("{\"texture\":%llu,\"surface\":%d,\"resource\":%d,\"memory\":%zu,\"format\":[%d,%d,%d,%d,%d],\"width\":%"
               "zu,\"height\":%zu,\"pitch\":%zu,"
               "\"address\":[%d,%d],\"filter\":%d,\"read\":%d,\"coordinates\":%d}\n",
               *handle, sampling == nullptr, resource.resType, number(view.devPtr), view.desc.x, view.desc.y,
               view.desc.z, view.desc.w, view.desc.f, view.width, isPitched ? view.height : 1,
               isPitched ? view.pitchInBytes : 0, how.addressMode[0], how.addressMode[1], how.filterMode, how.readMode,
               how.normalizedCoords);
    return cudaSuccess;
}

/// A static table of the host's that code which has not run was to fill.
bool isStillEmpty(const char* table, size_t bytes)
{
    return bytes > 8 && table >= _edata && table < _end && std::count(table, table + bytes, 0) == ptrdiff_t(bytes);
}

} // namespace

extern "C" {

// What nvcc's generated code calls.
void** __cudaRegisterFatBinary(void*)
{
    static void* handle;
    return &handle;
}
void __cudaUnregisterFatBinary(void**) {}
char __cudaInitModule(void**)
{
    return 1;
}
void __cudaRegisterFunction(void**, const char* function, char*, const char* symbol)
{
    state().kernels[function] = symbol;
}
void __cudaRegisterVar(void**, char* variable, char*, const char* symbol, int, size_t bytes, int isConstant)
{
    state().variables[variable] = {symbol, bytes, isConstant != 0, nullptr};
}
void __cudaRegisterManagedVar() {}
void __cudaRegisterTexture() {}
void __cudaRegisterSurface() {}
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, void* stream)
{
    state().shapes.push_back({grid, block, sharedBytes, stream});
    return 0;
}
cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, void** stream)
{
    const Shape shape = state().shapes.back();
    state().shapes.pop_back();
    *grid = shape.grid;
    *block = shape.block;
    *sharedBytes = shape.sharedBytes;
    *stream = shape.stream;
    return cudaSuccess;
}
cudaError_t __cudaGetKernel(const void** kernel, const void* function)
{
    *kernel = function;
    return cudaSuccess;
}
cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** values, size_t sharedBytes,
                               void* stream)
{
    return launch(kernel, {grid, block, sharedBytes, stream}, values);
}
cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** values, size_t sharedBytes,
                             cudaStream_t stream)
{
    return launch(function, {grid, block, sharedBytes, stream}, values);
}

cudaError_t cudaMalloc(void** memory, size_t bytes)
{
    return allocate(memory, bytes);
}
cudaError_t cudaMallocAsync(void** memory, size_t bytes, cudaStream_t)
{
    return allocate(memory, bytes);
}
cudaError_t cudaMallocManaged(void** memory, size_t bytes, unsigned)
{
    return allocate(memory, bytes);
}
cudaError_t cudaMallocPitch(void** memory, size_t* pitch, size_t rowBytes, size_t rows)
{
    *pitch = (rowBytes + 511) / 512 * 512;
    return allocate(memory, *pitch * rows);
}
cudaError_t cudaMallocHost(void** memory, size_t bytes)
{
    *memory = reserve(bytes, false);
    return cudaSuccess;
}
cudaError_t cudaHostAlloc(void** memory, size_t bytes, unsigned)
{
    return cudaMallocHost(memory, bytes);
}
cudaError_t cudaHostGetDevicePointer(void** onDevice, void* onHost, unsigned)
{
    *onDevice = onHost;
    return cudaSuccess;
}
cudaError_t cudaGetSymbolAddress(void** memory, const void* symbol)
{
    *memory = variableAt(symbol);
    return cudaSuccess;
}

cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t rowBytes, size_t rows,
                         cudaMemcpyKind kind)
{
    // More than this is no table but an image that the code has made on the CPU.
    constexpr size_t mostBytes = 16 << 20;
    const size_t span = rows > 0 ? (rows - 1) * fromPitch + rowBytes : 0;
    const std::string contents = isOnDevice(from) || span > mostBytes ? "" : inHex(from, span);
    jetdynoSay("{\"copy\":%d,\"to\":%zu,\"from\":%zu,\"row_bytes\":%zu,\"rows\":%zu,\"to_pitch\":%zu,\"from_pitch\":%"
               "zu,\"contents\":\"%s\"}\n",
               kind, number(to), number(from), rowBytes, rows, toPitch, fromPitch, contents.c_str());
    return cudaSuccess;
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t rowBytes,
                              size_t rows, cudaMemcpyKind kind, cudaStream_t)
{
    return cudaMemcpy2D(to, toPitch, from, fromPitch, rowBytes, rows, kind);
}
cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind)
{
    return cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t)
{
    return cudaMemcpy(to, from, bytes, kind);
}
cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind)
{
    // It keeps the values that it is bound to, with which a check can fail.
    if (state().variables[symbol].isConstant && isStillEmpty(static_cast<const char*>(from), bytes))
        return cudaSuccess;
    return cudaMemcpy(variableAt(symbol) + offset, from, bytes, kind);
}
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t)
{
    return cudaMemcpyToSymbol(symbol, from, bytes, offset, kind);
}
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t rowBytes, size_t rows)
{
    jetdynoSay("{\"fill\":%d,\"to\":%zu,\"row_bytes\":%zu,\"rows\":%zu,\"to_pitch\":%zu}\n", value & 255, number(to),
               rowBytes, rows, pitch);
    return cudaSuccess;
}
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t rowBytes, size_t rows, cudaStream_t)
{
    return cudaMemset2D(to, pitch, value, rowBytes, rows);
}
cudaError_t cudaMemset(void* to, int value, size_t bytes)
{
    return cudaMemset2D(to, bytes, value, bytes, 1);
}
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t)
{
    return cudaMemset(to, value, bytes);
}

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind)
{
    return {x, y, z, w, kind};
}
cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned)
{
    const size_t pitch = width * (format->x + format->y + format->z + format->w) / 8;
    allocate(reinterpret_cast<void**>(array), pitch * (height > 0 ? height : 1));
    state().arrayPitches[*array] = pitch;
    jetdynoSay("{\"array\":%zu,\"format\":[%d,%d,%d,%d,%d],\"width\":%zu,\"height\":%zu,\"pitch\":%zu}\n",
               number(*array), format->x, format->y, format->z, format->w, format->f, width, height, pitch);
    return cudaSuccess;
}
cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind)
{
    return cudaMemcpy(inArray(to, x, y), from, bytes, kind);
}
cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t rowBytes,
                                size_t rows, cudaMemcpyKind kind)
{
    return cudaMemcpy2D(inArray(to, x, y), state().arrayPitches[to], from, pitch, rowBytes, rows, kind);
}
cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t rowBytes,
                                  size_t rows, cudaMemcpyKind kind)
{
    return cudaMemcpy2D(to, pitch, inArray(from, x, y), state().arrayPitches[from], rowBytes, rows, kind);
}
cudaError_t cudaCreateTextureObject(cudaTextureObject_t* handle, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc*)
{
    return makeTexture(handle, *resource, sampling);
}
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* handle, const cudaResourceDesc* resource)
{
    return makeTexture(handle, *resource, nullptr);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream)
{
    *stream = reinterpret_cast<cudaStream_t>(new char);
    return cudaSuccess;
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned)
{
    return cudaStreamCreate(stream);
}
cudaError_t cudaGetDevice(int* device)
{
    *device = 0;
    return cudaSuccess;
}
cudaError_t cudaGetDeviceCount(int* count)
{
    *count = 1;
    return cudaSuccess;
}

// The runtime numbers attributes as the driver does.
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device)
{
    const char* named = std::getenv("JETDYNO_CUDA_DRIVER");
    static void* const driver = dlopen(named != nullptr ? named : "libcuda.so.1", RTLD_NOW);
    if (driver == nullptr || reinterpret_cast<int (*)(unsigned)>(dlsym(driver, "cuInit"))(0) != 0) {
        jetdynoSay("{\"no_gpu\":true}\n");
        _exit(1);
    }
    return cudaError_t(
        reinterpret_cast<int (*)(int*, int, int)>(dlsym(driver, "cuDeviceGetAttribute"))(value, attribute, device));
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* all, int device)
{
    const auto get = [&](cudaDeviceAttr attribute) {
        int value = 0;
        cudaDeviceGetAttribute(&value, attribute, device);
        return value;
    };
    *all = {};
    all->warpSize = 32;
    all->maxThreadsPerBlock = all->maxThreadsDim[0] = all->maxThreadsDim[1] = 1024;
    all->maxThreadsDim[2] = 64;
    all->maxGridSize[0] = 0x7FFFFFFF;
    all->maxGridSize[1] = all->maxGridSize[2] = 65535;
    all->major = get(cudaDevAttrComputeCapabilityMajor);
    all->minor = get(cudaDevAttrComputeCapabilityMinor);
    all->integrated = get(cudaDevAttrIntegrated);
    all->multiProcessorCount = get(cudaDevAttrMultiProcessorCount);
    all->maxThreadsPerMultiProcessor = get(cudaDevAttrMaxThreadsPerMultiProcessor);
    all->regsPerBlock = get(cudaDevAttrMaxRegistersPerBlock);
    all->sharedMemPerBlock = get(cudaDevAttrMaxSharedMemoryPerBlock);
    all->sharedMemPerBlockOptin = get(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    all->sharedMemPerMultiprocessor = get(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
    all->l2CacheSize = get(cudaDevAttrL2CacheSize);
    return cudaSuccess;
}

} // extern "C"
