#pragma once

#include "core/workload/config.h"
#include "core/workload/frame_layout.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace jetdyno {

/// One `__global__` function of a built-in .cu file, and the macros that specialise it.
struct KernelSource {
    std::string file;
    std::string entry;
    std::map<std::string, std::string> defines;
};

/// The device addresses of the two buffers of a FrameLayout.
struct DeviceFrame {
    std::uint64_t inputs = 0;
    std::uint64_t output = 0;
};

/// A kernel's arguments, each a pointer or an unsigned integer in the low bytes of its slot.
using KernelArguments = std::vector<std::uint64_t>;

/// Every workload has these two variants: as a first-time programmer writes it, and as fast as we can make it.
constexpr const char* naiveVariant = "naive";
constexpr const char* tunedVariant = "tuned";

struct CpuTarget;

/// A workload with its parameters and the format of its inputs settled. It owns no pixels, and any thread may use it.
class Job {
public:
    explicit Job(const FrameLayout& layout) : m_layout(layout) {}
    virtual ~Job() = default;

    const FrameLayout& layout() const { return m_layout; }
    RowRange allRows() const { return {0, m_layout.output.height}; }

    /// How many input rows above and below its own an output row reads. Unset if the job cannot be split into
    /// bands of rows, which rules out the `streamed` mode.
    virtual std::optional<int> haloRows() const = 0;

    /// The additions, multiplications and comparisons that the textbook method needs, for the roofline.
    virtual double operations() const = 0;

    /// The plainest code that gives the right answer. Every other path is checked against it.
    virtual void computeReference(const std::vector<ImageView>& inputs, const MutableImageView& output,
                                  RowRange rows) const = 0;

    /// The views follow layout().
    virtual void runOnCpu(const std::string& variant, const CpuTarget& cpu, const std::vector<ImageView>& inputs,
                          const MutableImageView& output) const = 0;

    virtual KernelSource kernel(const KernelChoice& choice) const = 0;
    virtual WorkShape work(const KernelChoice& choice, RowRange rows) const = 0;
    /// `rows` starts at a multiple of bandRows.
    virtual KernelArguments arguments(const DeviceFrame& frame, RowRange rows) const = 0;

    /// Bands that start at a multiple of this start on a 16-byte boundary, whatever the width.
    static constexpr int bandRows = 16;

private:
    FrameLayout m_layout;
};

} // namespace jetdyno
