#pragma once

#include "core/workload/config.h"
#include "core/workload/frame_layout.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace jetdyno {

/// What the compiler needs of a file that is not built in.
struct OwnSource {
    std::string text;
    std::vector<std::string> flags;

    /// As they will be passed, to be held against what the compiler made of the parameters.
    std::vector<std::size_t> argumentBytes = {};
};

/// One `__global__` function of a .cu file, and the macros that specialise it.
struct KernelSource {
    std::string file;
    std::string entry;
    std::map<std::string, std::string> defines;
    std::optional<OwnSource> own = {};
};

/// How a built-in kernel is called, in the terms of a Binding, so that a copy of it runs as a user's kernel.
struct ForkRecipe {
    std::string arguments;
    std::string grid;
    std::string sharedBytes = {};
    /// Whether the workload can check the copy, whose output must have the same shape for that.
    bool hasReference = true;
};

/// The device addresses of the two buffers of a FrameLayout.
struct DeviceFrame {
    std::uint64_t inputs = 0;
    std::uint64_t output = 0;
    /// Job::scratchBytes of device memory.
    std::uint64_t scratch = 0;
};

/// A kernel's arguments, each a pointer or an unsigned integer in the low bytes of its slot.
using KernelArguments = std::vector<std::uint64_t>;

template <class... Number>
KernelArguments slotsOf(Number... numbers)
{
    return {static_cast<std::uint64_t>(numbers)...};
}

/// One kernel of a frame, launched once or over and over.
struct Step {
    /// Another function of the main kernel's file; empty for the main kernel.
    std::string entry;
    Dim2 grid;
    Dim2 block;
    KernelArguments arguments;
    int sharedBytes = 0;
    int times = 1;
};

/// Whatever consumes a frame's output on the CPU.
using OutputReader = std::function<void(const std::byte* output)>;

/// Every workload has these two variants: as a first-time programmer writes it, and as fast as we can make it.
constexpr const char* naiveVariant = "naive";
constexpr const char* tunedVariant = "tuned";
/// The tuned kernel's launches, recorded once and replayed as a CUDA graph.
constexpr const char* graphVariant = "graph";

inline bool runsOnCpu(const std::string& variant)
{
    return variant == naiveVariant || variant == tunedVariant;
}

inline bool hasTunables(const std::string& variant)
{
    return variant == tunedVariant || variant == graphVariant;
}

struct CpuTarget;

/// A workload with its parameters and the format of its inputs settled. It owns no pixels, and any thread may use it.
class Job {
public:
    explicit Job(const FrameLayout& layout) : m_layout(layout) {}
    virtual ~Job() = default;

    const FrameLayout& layout() const { return m_layout; }
    /// The inputs, the output and the scratch memory of the processor that needs more.
    double workingBytes() const
    {
        return static_cast<double>(m_layout.inputBytes() + m_layout.outputBytes() +
                                   std::max(cpuScratchBytes(), scratchBytes({tunedVariant})));
    }
    RowRange allRows() const { return {0, m_layout.output.height}; }

    /// How many input rows above and below its own an output row reads. Unset if the job cannot be split into
    /// bands of rows, which rules out the `streamed` mode.
    virtual std::optional<int> haloRows() const = 0;

    /// The additions, multiplications and comparisons that the textbook method needs, for the roofline.
    virtual double operations() const = 0;
    virtual std::size_t bytesMoved() const { return m_layout.bytesMoved(); }
    /// Of the image that previews show and `--save-output` writes.
    virtual PixelType resultPixel() const { return m_layout.output.pixel; }

    /// The plainest code that gives the right answer. Every other path is checked against it.
    virtual void computeReference(const std::vector<ImageView>& inputs, const MutableImageView& output,
                                  RowRange rows) const = 0;

    /// How many rows one call of that should get.
    virtual int referenceRows() const { return 4; }
    /// For the CPU's read of the result; empty for a plain read of every byte. The job must outlive it.
    virtual OutputReader outputReader() const { return {}; }

    /// The views follow layout().
    virtual void runOnCpu(const std::string& variant, const CpuTarget& cpu, const std::vector<ImageView>& inputs,
                          const MutableImageView& output) const = 0;

    virtual KernelSource kernel(const KernelChoice& choice) const = 0;
    virtual WorkShape work(const KernelChoice& choice, RowRange rows) const = 0;
    /// Beyond what the kernel declares.
    virtual int sharedBytes(const KernelChoice& /*choice*/) const { return 0; }
    virtual std::optional<ForkRecipe> forkRecipe(const KernelChoice& /*choice*/) const { return std::nullopt; }
    /// `rows` starts at a multiple of bandRows.
    virtual KernelArguments arguments(const DeviceFrame& frame, RowRange rows) const = 0;

    /// All the launches of a frame, or of a band, around `main`: the one that kernel(), work() and arguments()
    /// describe, and that has the user's block and grid.
    virtual std::vector<Step> steps(const KernelChoice& /*choice*/, const DeviceFrame& /*frame*/,
                                    const Step& main) const
    {
        return {main};
    }
    /// For what passes from one step to the next.
    virtual std::size_t scratchBytes(const KernelChoice& /*choice*/) const { return 0; }

    /// The same on the CPU, where CpuTarget brings it.
    virtual std::size_t cpuScratchBytes() const { return 0; }
    /// Of a pipeline, in order. A step belongs to the stage whose name its function's starts with.
    virtual std::vector<std::string> stages() const { return {}; }

    /// Bands that start at a multiple of this start on a 16-byte boundary, whatever the width.
    static constexpr int bandRows = 16;

private:
    FrameLayout m_layout;
};

} // namespace jetdyno
