#pragma once

#include "kernels/backends/cuda/driver_types.h"
#include "kernels/backends/cuda/shared_library.h"

namespace jetdyno::cuda {

[[noreturn]] void throwDriverError(const SharedLibrary& library, const char* symbol, Status status, const char* file,
                                   int line);

/// One function of the driver. Calling it throws Error unless it succeeds.
template <class... Arguments>
class DriverCall {
public:
    DriverCall(const SharedLibrary& library, const char* symbol)
        : m_library(library), m_symbol(symbol), m_function(library.require<Status(Arguments...)>(symbol))
    {
    }

    void operator()(Arguments... arguments, const char* file = __builtin_FILE(), int line = __builtin_LINE()) const
    {
        if (const Status status = m_function(arguments...); status != 0)
            throwDriverError(m_library, m_symbol, status, file, line);
    }

    /// For destructors, and for questions that an old driver may not know.
    bool attempt(Arguments... arguments) const noexcept { return m_function(arguments...) == 0; }

private:
    const SharedLibrary& m_library;
    const char* m_symbol;
    Status (*m_function)(Arguments...);
};

/// libcuda, or the library that JETDYNO_CUDA_DRIVER names. Symbols are bound by their versioned names, because
/// CUDA 13's header maps some plain names to versions that older drivers lack.
class Driver {
    SharedLibrary m_library;

public:
    /// Throws Error if there is no driver.
    Driver();
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;

    DriverCall<unsigned> init{m_library, "cuInit"};
    DriverCall<int*> version{m_library, "cuDriverGetVersion"};
    DriverCall<int*> deviceCount{m_library, "cuDeviceGetCount"};
    DriverCall<int*, int> deviceAt{m_library, "cuDeviceGet"};
    DriverCall<char*, int, int> deviceName{m_library, "cuDeviceGetName"};
    DriverCall<char*, int, int> deviceBusId{m_library, "cuDeviceGetPCIBusId"};
    DriverCall<int*, DeviceAttribute, int> deviceAttribute{m_library, "cuDeviceGetAttribute"};
    DriverCall<ContextHandle*, unsigned, int> createContext{m_library, "cuCtxCreate_v2"};
    DriverCall<ContextHandle> destroyContext{m_library, "cuCtxDestroy_v2"};
    DriverCall<> synchronizeContext{m_library, "cuCtxSynchronize"};

    DriverCall<std::size_t*, std::size_t*> memoryInfo{m_library, "cuMemGetInfo_v2"};
    DriverCall<DevicePointer*, std::size_t> allocate{m_library, "cuMemAlloc_v2"};
    DriverCall<DevicePointer*, std::size_t, Attach> allocateManaged{m_library, "cuMemAllocManaged"};
    DriverCall<DevicePointer> free{m_library, "cuMemFree_v2"};
    DriverCall<void**, std::size_t, unsigned> allocatePinned{m_library, "cuMemHostAlloc"};
    DriverCall<void*> freePinned{m_library, "cuMemFreeHost"};
    DriverCall<void*, std::size_t, unsigned> registerHost{m_library, "cuMemHostRegister_v2"};
    DriverCall<void*> unregisterHost{m_library, "cuMemHostUnregister"};
    DriverCall<DevicePointer*, void*, unsigned> mappedAddress{m_library, "cuMemHostGetDevicePointer_v2"};
    DriverCall<StreamHandle, DevicePointer, std::size_t, Attach> attach{m_library, "cuStreamAttachMemAsync"};
    DriverCall<DevicePointer, std::size_t, int, StreamHandle> prefetch{m_library, "cuMemPrefetchAsync"};

    DriverCall<DevicePointer, const void*, std::size_t, StreamHandle> upload{m_library, "cuMemcpyHtoDAsync_v2"};
    DriverCall<const StridedCopy*, StreamHandle> copyStrided{m_library, "cuMemcpy2DAsync_v2"};
    DriverCall<void*, DevicePointer, std::size_t, StreamHandle> download{m_library, "cuMemcpyDtoHAsync_v2"};
    DriverCall<DevicePointer, DevicePointer, std::size_t, StreamHandle> copy{m_library, "cuMemcpyDtoDAsync_v2"};
    DriverCall<DevicePointer, unsigned char, std::size_t, StreamHandle> fill{m_library, "cuMemsetD8Async"};
    DriverCall<DevicePointer, std::size_t, unsigned char, std::size_t, std::size_t, StreamHandle> fillRows{
        m_library, "cuMemsetD2D8Async"};

    DriverCall<ArrayHandle*, const ArrayShape*> createArray{m_library, "cuArray3DCreate_v2"};
    DriverCall<ArrayHandle> destroyArray{m_library, "cuArrayDestroy"};
    DriverCall<std::uint64_t*, const TextureResource*, const TextureSampling*, const void*> createTexture{
        m_library, "cuTexObjectCreate"};
    DriverCall<std::uint64_t> destroyTexture{m_library, "cuTexObjectDestroy"};
    DriverCall<std::uint64_t*, const TextureResource*> createSurface{m_library, "cuSurfObjectCreate"};
    DriverCall<std::uint64_t> destroySurface{m_library, "cuSurfObjectDestroy"};

    DriverCall<StreamHandle*, unsigned> createStream{m_library, "cuStreamCreate"};
    DriverCall<StreamHandle> destroyStream{m_library, "cuStreamDestroy_v2"};
    DriverCall<StreamHandle> synchronizeStream{m_library, "cuStreamSynchronize"};
    DriverCall<StreamHandle, EventHandle, unsigned> waitForEvent{m_library, "cuStreamWaitEvent"};
    DriverCall<EventHandle*, unsigned> createEvent{m_library, "cuEventCreate"};
    DriverCall<EventHandle> destroyEvent{m_library, "cuEventDestroy_v2"};
    DriverCall<EventHandle, StreamHandle> recordEvent{m_library, "cuEventRecord"};
    DriverCall<float*, EventHandle, EventHandle> elapsedTime{m_library, "cuEventElapsedTime"};

    DriverCall<StreamHandle, int> beginCapture{m_library, "cuStreamBeginCapture_v2"};
    DriverCall<StreamHandle, GraphHandle*> endCapture{m_library, "cuStreamEndCapture"};
    DriverCall<GraphHandle> destroyGraph{m_library, "cuGraphDestroy"};
    /// CUDA 10.2 has only the first version.
    DriverCall<ExecutableGraphHandle*, GraphHandle, void**, char*, std::size_t> instantiateGraph{
        m_library,
        m_library.find<void()>("cuGraphInstantiate_v2") != nullptr ? "cuGraphInstantiate_v2" : "cuGraphInstantiate"};
    DriverCall<ExecutableGraphHandle, StreamHandle> launchGraph{m_library, "cuGraphLaunch"};
    DriverCall<ExecutableGraphHandle> destroyExecutableGraph{m_library, "cuGraphExecDestroy"};

    DriverCall<unsigned, int*, void**, LinkHandle*> createLink{m_library, "cuLinkCreate_v2"};
    DriverCall<LinkHandle, int, void*, std::size_t, const char*, unsigned, int*, void**> addToLink{m_library,
                                                                                                   "cuLinkAddData_v2"};
    DriverCall<LinkHandle, void**, std::size_t*> completeLink{m_library, "cuLinkComplete"};
    DriverCall<LinkHandle> destroyLink{m_library, "cuLinkDestroy"};
    DriverCall<ModuleHandle*, const void*> loadModule{m_library, "cuModuleLoadData"};
    DriverCall<ModuleHandle> unloadModule{m_library, "cuModuleUnload"};
    DriverCall<FunctionHandle*, ModuleHandle, const char*> findFunction{m_library, "cuModuleGetFunction"};
    DriverCall<DevicePointer*, std::size_t*, ModuleHandle, const char*> findVariable{m_library, "cuModuleGetGlobal_v2"};
    DriverCall<FunctionHandle, FunctionAttribute, int> setFunctionAttribute{m_library, "cuFuncSetAttribute"};
    DriverCall<int*, FunctionAttribute, FunctionHandle> functionAttribute{m_library, "cuFuncGetAttribute"};
    DriverCall<int*, FunctionHandle, int, std::size_t> residentBlocks{m_library,
                                                                      "cuOccupancyMaxActiveBlocksPerMultiprocessor"};
    DriverCall<FunctionHandle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, StreamHandle,
               void**, void**>
        launch{m_library, "cuLaunchKernel"};
};

} // namespace jetdyno::cuda
