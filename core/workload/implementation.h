#pragma once

#include "core/code/kernel_source.h"
#include "core/launch/geometry.h"
#include "core/workload/frame_layout.h"

#include <array>
#include <type_traits>

namespace jetdyno {

/// A place in one of a subject's buffers, wherever that comes to be allocated.
struct BufferAddress {
    /// In place of a buffer's index: the implementation's scratch memory.
    static constexpr std::size_t scratch = ~std::size_t{0};
    /// The handle of one of its textures, whose index is then the offset.
    static constexpr std::size_t texture = scratch - 1;
    /// The first of its variables. The others follow.
    static constexpr std::size_t firstVariable = scratch / 2;

    std::size_t buffer = 0;
    std::size_t offset = 0;

    BufferAddress operator+(std::size_t bytes) const { return {buffer, offset + bytes}; }
    bool isInBuffer() const { return buffer < firstVariable; }
    bool isInVariable() const { return buffer >= firstVariable && buffer < texture; }
};

/// Where a subject's buffers have been allocated on the device.
struct DeviceAddresses {
    std::vector<std::uint64_t> buffers;
    std::uint64_t scratch = 0;
    std::vector<std::uint64_t> variables = {};
    std::vector<std::uint64_t> textures = {};

    std::uint64_t of(BufferAddress address) const;
};

/// For the two allocations of a layout.
DeviceAddresses addressesOf(const FrameLayout& layout, std::uint64_t inputs, std::uint64_t output,
                            std::uint64_t scratch = 0);

/// The value of one kernel parameter of any type, as the driver takes it.
struct KernelArgument {
    std::vector<std::byte> bytes;
    /// The pointers among those bytes, each by its offset. bind() fills them in.
    std::vector<std::pair<std::size_t, BufferAddress>> pointers;

    KernelArgument() = default;
    KernelArgument(const void* value, std::size_t size);
    KernelArgument(BufferAddress address) : bytes(sizeof(std::uint64_t)), pointers{{0, address}} {}
    /// Widened to 8 bytes, of which the driver reads as many of the low ones as the parameter has.
    template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer>>>
    KernelArgument(Integer value)
    {
        const auto wide = static_cast<std::uint64_t>(value);
        *this = KernelArgument(&wide, sizeof(wide));
    }

    void bind(const DeviceAddresses& addresses);
};

using KernelArguments = std::vector<KernelArgument>;

struct Launch {
    KernelSource code;
    Dim3 grid;
    Dim3 block;
    KernelArguments arguments;
    /// Beyond what the kernel declares.
    int sharedBytes = 0;
    /// How often it is launched in a row.
    int times = 1;

    /// A key that is equal for all launches that use the same registers and shared memory.
    std::string resourceKey() const { return code.key() + std::to_string(sharedBytes); }
};

/// A copy or a fill within the device's memory, which goes with a frame's launches.
struct Transfer {
    /// Only those that are `InFrame` count as the kernel's time.
    enum class When { Once, AfterUpload, InFrame, BeforeDownload };

    When when = When::Once;
    BufferAddress to;
    std::size_t rowBytes = 0;
    /// With neither of these, it fills. Contents are uploaded, and only once.
    std::optional<BufferAddress> from = {};
    KernelArgument contents = {};
    unsigned char fill = 0;
    std::size_t rows = 1;
    std::size_t toPitch = 0;
    std::size_t fromPitch = 0;
    /// For one that is `InFrame`: how many launches come before it.
    std::size_t afterLaunches = 0;
};

/// A texture or a surface object over an image in device memory.
struct Texture {
    /// A CUDA array is a copy of the image, which is filled after the upload, and for a surface read back.
    enum class Memory { Array, Pitched, Linear };

    BufferAddress data;
    ValueType pixel;
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t pitch = 0;
    Memory memory = Memory::Array;
    bool isSurface = false;
    /// As cudaTextureAddressMode counts them: wrap, clamp, mirror and border.
    std::array<int, 2> addressModes{1, 1};
    bool interpolates = false;
    bool normalisesValues = false;
    bool normalisesCoordinates = false;
};

/// One frame, or one band of it, on a GPU.
struct GpuImplementation {
    std::vector<Launch> launches;
    /// The index of the launch that has the config's block and grid, and the work that this one covers.
    std::size_t main = 0;
    WorkShape work;
    /// For what passes from one launch to the next.
    std::size_t scratchBytes = 0;
    /// The launches are captured once, and replayed as a CUDA graph.
    bool isGraph = false;
    /// In order.
    std::vector<Transfer> transfers = {};
    std::vector<Texture> textures = {};
    /// The `__constant__` and `__device__` variables that addresses refer to.
    std::vector<std::string> variables = {};
    /// The index of each stage's last launch, where the stages' names do not tell.
    std::vector<std::size_t> stageEnds = {};

    const Launch& mainLaunch() const { return launches.at(main); }
    int launchCount() const;
};

/// The CPU backend defines it: the threads, the instruction set and the scratch memory.
struct CpuTarget;

/// One frame on the CPU.
struct CpuImplementation {
    /// Gets the two allocations of the subject's layout.
    std::function<void(const CpuTarget& cpu, std::byte* inputs, std::byte* output)> run;
    std::size_t scratchBytes = 0;
    /// Whether it uses the widest instruction set, rather than the one that the program is compiled for.
    bool isVectorised = false;
    /// For code with an OpenMP team of its own: called with the trial's threads, once those are on their cores.
    std::function<void(int threads)> useThreads = {};
};

} // namespace jetdyno
