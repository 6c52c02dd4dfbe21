// A user's program, for the recorder's tests. A real CUDA runtime does not start on the stand-in driver, so it calls
// the driver itself. Its arguments are NAME=VALUE, and its last line of output is a checksum of all its results.
#include "core/support/files.h"
#include "core/support/text.h"

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <iostream>
#include <optional>
#include <thread>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int cuLaunchKernel(void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void*,
                              void**, void**);

namespace {

using namespace jetdyno;
using Address = std::uint64_t;

constexpr const char* kernels = R"(
struct View { unsigned char* pixels; int width; int height; int pitch; };
#define PIXEL const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y
#define INSIDE if (x >= in.width || y >= in.height) return
#define AT(view) view.pixels[y * view.pitch + x]
extern "C" __global__ void invert(View in, View out) { PIXEL; INSIDE; AT(out) = 255 - AT(in); }
extern "C" __global__ void inPlace(View in, View out) { PIXEL; INSIDE; AT(out) += AT(in) + 1; }
extern "C" __global__ void fill(View in, View out) { PIXEL; INSIDE; AT(out) = 0; }
extern "C" __global__ void nothing(View in, View out) {}
extern "C" __global__ void unchecked(View in, View out) { PIXEL; if (x < in.width) AT(out) = x + y; }
extern "C" __global__ void fixedBlock(View in, View out)
{ const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y; INSIDE; AT(out) = 255 - AT(in); }
extern "C" __global__ void wild(View in, View out)
{ PIXEL; INSIDE; if (blockDim.x == 32) *(volatile int*)8 = 1; AT(out) = 255 - AT(in); }
extern "C" __global__ void firstRow(View in, View out) { PIXEL; if (x < in.width && y == 0) AT(out) = 255 - AT(in); }
extern "C" { __attribute__((visibility("default"))) unsigned launchesSoFar; }
extern "C" __global__ void counting(View in, View out) { PIXEL; INSIDE; AT(out) = x == 0 && y == 0 ? ++launchesSoFar : AT(in); }
extern "C" __global__ void late(View in, View out)
{ PIXEL; INSIDE; for (volatile int step = 0; step < (blockDim.x == 16 ? 500 : 0); ++step) {} AT(out) = blockDim.x != 16 && in.pixels[0] == 3 ? 0 : 255 - AT(in); }
extern "C" __global__ void uneven(View in, View out)
{ PIXEL; INSIDE; static int runs = 0; AT(out) = 255 - AT(in); if (x == 0 && y == 0) AT(out) = ++runs % 2; }
)";

std::map<std::string, std::string> options{{"kernel", "invert"}, {"frames", "6"},    {"size", "64x40"},
                                           {"block", "16x8"},    {"route", "dlsym"}, {"launches", "1"},
                                           {"memory", "device"}};

bool has(const char* name)
{
    return options.count(name) > 0;
}

/// Reaches a function of the driver in the way that `route` names.
template <class... Arguments>
int call(const std::string& name, Arguments... arguments)
{
    static void* const driver = ::dlopen(environmentValue("JETDYNO_CUDA_DRIVER").c_str(), RTLD_NOW);
    static std::map<std::string, void*> known;
    void*& function = known[name];
    const std::string& route = options["route"];
    if (function == nullptr && startsWith(route, "lookup") && startsWith(name, "cu")) {
        using LookUp = int (*)(const char*, void**, int, std::uint64_t, void*);
        // As a runtime does, it asks the function for itself first.
        void* lookUp = ::dlsym(driver, "cuGetProcAddress_v2");
        reinterpret_cast<LookUp>(lookUp)("cuGetProcAddress", &lookUp, 12000, 0, nullptr);
        reinterpret_cast<LookUp>(lookUp)(split(name, '_').front().c_str(), &function, 12000, route == "lookup" ? 0 : 2,
                                         nullptr);
    } else if (function == nullptr) {
        function = route == "link" && name == "cuLaunchKernel" ? reinterpret_cast<void*>(&cuLaunchKernel)
                                                               : ::dlsym(driver, name.c_str());
    }
    return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

void* loadKernel()
{
    // The name of this variable is then nowhere in the program's files.
    const std::string source = (has("generated") ? "#define launchesSoFar made" + options["generated"] : "") + kernels;
    const std::filesystem::path folder = environmentValue("XDG_CACHE_HOME").empty()
                                             ? std::filesystem::temp_directory_path().string()
                                             : environmentValue("XDG_CACHE_HOME");
    const std::filesystem::path cached = folder / ("sample-program-" + digestOf(source));
    if (!isRegularFile(cached)) {
        void* program = nullptr;
        std::size_t bytes = 0;
        call("nvrtcCreateProgram", &program, source.c_str(), "", 0, nullptr, nullptr);
        call("nvrtcCompileProgram", program, 0, nullptr);
        call("nvrtcGetPTXSize", program, &bytes);
        std::string code(bytes, '\0');
        call("nvrtcGetPTX", program, code.data());
        std::filesystem::create_directories(folder);
        writeFile(cached, code);
    }
    void* module = nullptr;
    void* function = nullptr;
    call("cuModuleLoadData", &module, readFile(cached).c_str());
    call("cuModuleGetFunction", &function, module, options["kernel"].c_str());
    return function;
}

struct View {
    Address pixels = 0;
    int width = 0;
    int height = 0;
    int pitch = 0;
};

View allocate()
{
    const std::vector<int> size = parseDimensions(options["size"]);
    View view{0, size[0], size[1], size[0]};
    std::size_t pitch = view.width;
    const std::string& memory = options["memory"];
    if (memory == "pitched")
        call("cuMemAllocPitch_v2", &view.pixels, &pitch, pitch, std::size_t(view.height), 4);
    else
        call(memory == "managed"  ? "cuMemAllocManaged"
             : memory == "mapped" ? "cuMemHostAlloc"
                                  : "cuMemAlloc_v2",
             &view.pixels, pitch * view.height * (has("queue") ? 2 : 1), memory == "managed" ? 1 : 2);
    view.pitch = static_cast<int>(pitch);
    return view;
}

[[gnu::noinline]] void launch(void* function, View in, View out, void* stream)
{
    const std::vector<int> block = parseDimensions(options["block"]);
    const std::vector<int> grid =
        has("grid") ? parseDimensions(options["grid"])
                    : std::vector{(in.width + block[0] - 1) / block[0], (in.height + block[1] - 1) / block[1]};
    std::array<void*, 2> arguments{&in, &out};
    for (int count = std::stoi(options["launches"]); count > 0; --count) {
        call("cuLaunchKernel", function, grid[0], grid[1], 1, block[0], block[1], 1, 0, stream, arguments.data(),
             nullptr);
        if (has("sync"))
            call("cuCtxSynchronize");
    }
}

void launchAsGraph(void* function, View in, View out)
{
    static void* executable = nullptr;
    if (void* graph = nullptr; executable == nullptr) {
        void* stream = nullptr;
        call("cuStreamCreate", &stream, 0);
        call("cuStreamBeginCapture_v2", stream, 0);
        launch(function, in, out, stream);
        call("cuStreamEndCapture", stream, &graph);
        call("cuGraphInstantiate", &executable, graph, nullptr, nullptr, std::size_t{0});
    }
    call("cuGraphLaunch", executable, nullptr);
}

std::string processFrame(void* function, int frame, const View& in, View& out)
{
    if (has("reallocate")) {
        call("cuMemFree_v2", out.pixels);
        out = allocate();
    }
    static std::string pixels(std::size_t(in.pitch) * in.height, '\0');
    static std::string result = pixels;
    for (std::size_t index = 0; index < pixels.size(); ++index)
        pixels[index] = static_cast<char>(has("warm-up") && frame == 0 ? 255 : index * index / 7 + frame);
    const bool isShared = options["memory"] == "managed" || options["memory"] == "mapped";
    // NOLINTBEGIN(performance-no-int-to-ptr)
    if (isShared)
        std::memcpy(reinterpret_cast<void*>(in.pixels), pixels.data(), pixels.size());
    else
        call("cuMemcpyHtoD_v2", in.pixels, pixels.data(), pixels.size());
    if (has("graph"))
        launchAsGraph(function, in, out);
    else
        launch(function, in, out, nullptr);
    if (has("round-trip")) {
        call("cuMemcpyDtoH_v2", result.data(), out.pixels, result.size());
        call("cuMemcpyHtoD_v2", in.pixels, result.data(), result.size());
        launch(function, in, out, nullptr);
    }
    if (isShared && call("cuCtxSynchronize") == 0)
        std::memcpy(result.data(), reinterpret_cast<void*>(out.pixels), result.size());
    // NOLINTEND(performance-no-int-to-ptr)
    else
        call("cuMemcpyDtoH_v2", result.data(), out.pixels, result.size());
    return digestOf(result);
}

/// A slow one. It writes a mapped buffer that no kernel touches, or with `queue` the slot after the output.
class Camera {
public:
    explicit Camera(const View& out)
    {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        m_ticks = reinterpret_cast<int*>(out.pixels + std::size_t(out.pitch) * out.height);
        if (!has("queue"))
            call("cuMemHostAlloc", &m_ticks, sizeof(int), 2);
        m_thread = std::thread([this] {
            for (; !m_isDone && *m_ticks == m_ticked; std::this_thread::sleep_for(std::chrono::milliseconds(120)))
                *m_ticks = ++m_ticked;
        });
    }

    bool stopsWithLostWrite()
    {
        m_isDone = true;
        m_thread.join();
        return *m_ticks != m_ticked;
    }

private:
    volatile int* m_ticks = nullptr;
    std::atomic<int> m_ticked = 0;
    std::atomic<bool> m_isDone = false;
    std::thread m_thread;
};

} // namespace

int main(int argc, char** argv)
{
    for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc))
        options[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
    if (has("echo"))
        std::cout << options["echo"] << " " << environmentValue("SAMPLE_WORD") << " "
                  << std::filesystem::current_path().filename() << "\n";
    if (has("input"))
        std::cout << std::cin.rdbuf();
    // The first definition after this program's own, whoever else has wrapped dlsym().
    if (has("next"))
        std::cout << (::dlsym(RTLD_NEXT, "dlsym") == ::dlsym(RTLD_DEFAULT, "dlsym") ? "next is right\n"
                                                                                    : "next is wrong\n");
    if (has("fork") && ::fork() != 0)
        ::wait(nullptr);
    void* context = nullptr;
    call("cuInit", 0);
    call("cuCtxCreate_v2", &context, 0, 0);
    void* function = loadKernel();
    if (void* surface = nullptr; has("surface"))
        call("cuSurfObjectCreate", &surface, nullptr);
    if (has("thread"))
        std::thread([] { call("cuCtxSynchronize"); }).join();
    std::string digests;
    const View in = allocate();
    View out = allocate();
    std::optional<Camera> camera;
    if (has("camera"))
        camera.emplace(out);
    for (int frame = 0; options["frames"] == "endless" || frame < std::stoi(options["frames"]); ++frame) {
        digests = digestOf(digests.append(processFrame(function, frame, in, out)));
        if (has("ready") && frame == 5)
            writeFile(options["ready"], "");
    }
    digests += camera && camera->stopsWithLostWrite() ? " with a lost write" : "";
    if (has("expect"))
        writeFile("result", digests);
    std::cout << "checksum " << digests << std::endl;
    if (has("hang"))
        call("cuEventSynchronize", nullptr);
    if (has("crash"))
        std::raise(SIGKILL);
    if (has("expect"))
        return options["expect"] == digests ? 0 : 1;
    return has("status") ? std::stoi(options["status"]) : 0;
}
