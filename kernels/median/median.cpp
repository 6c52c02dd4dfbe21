#include "kernels/median/median.h"

#include "kernels/cuda/device_sources.h"
#include "kernels/median/median_cpu.h"

#include <limits>

#include <fmt/core.h>

namespace jetdyno {
namespace {

/// The tuned kernel's tile: this many bytes of this many rows for each thread. Rows are padded to whole tiles.
constexpr std::int64_t tileBytes = 16;
const Parameter tileRows{"tile_rows", "The rows that each thread of the tuned kernel computes", {"4", "1", "2", "8"}};

class MedianJob : public Job {
public:
    explicit MedianJob(const ImageFormat& format) : Job({format, 1, format, tileBytes})
    {
        if (format.pixel.depth == Depth::F32)
            throw InputError("median takes 8-bit and 16-bit images, but this one is " + describe(format));
        if (format.rowBytes() > std::numeric_limits<int>::max() / 2)
            throw InputError("median takes rows of up to 1 GB, but this image is " + describe(format));
    }

    std::optional<int> haloRows() const override { return 1; }
    /// The smallest network for the median of nine has 19 exchanges, each a minimum and a maximum.
    double operations() const override
    {
        return 38.0 * static_cast<double>(layout().output.rowElements()) * layout().output.height;
    }

    void computeReference(const std::vector<ImageView>& inputs, const MutableImageView& output,
                          RowRange rows) const override
    {
        if (output.format.pixel.depth == Depth::U8)
            selectMedians<std::uint8_t>(inputs.front(), output, rows);
        else
            selectMedians<std::uint16_t>(inputs.front(), output, rows);
    }

    void runOnCpu(const std::string& variant, const CpuTarget& cpu, const std::vector<ImageView>& inputs,
                  const MutableImageView& output) const override
    {
        (variant == naiveVariant ? medianNaive : medianTuned)(cpu, inputs.front(), output);
    }

    KernelSource kernel(const KernelChoice& choice) const override
    {
        const PixelType pixel = layout().input.pixel;
        return {"median/median.cu",
                choice.variant == naiveVariant ? "medianNaive" : "medianTuned",
                {{"ELEMENT", cuda::deviceTypeName(pixel.depth)},
                 {"CHANNELS", std::to_string(pixel.channels)},
                 {"TILE_ROWS", std::to_string(tileRows.valueIn(choice.tuning))}}};
    }

    WorkShape work(const KernelChoice& choice, RowRange rows) const override
    {
        if (choice.variant == naiveVariant)
            return {Indexing::Rows, layout().input.width, rows.count()};
        return {Indexing::Rows, static_cast<std::int64_t>(layout().inputPitch()) / tileBytes,
                divideRoundingUp<std::int64_t>(rows.count(), tileRows.valueIn(choice.tuning))};
    }

    KernelArguments arguments(const DeviceFrame& frame, RowRange rows) const override
    {
        const auto slot = [](int value) { return static_cast<std::uint64_t>(value); };
        return {frame.inputs,
                frame.output,
                layout().inputPitch(),
                slot(layout().input.width),
                slot(layout().input.height),
                slot(rows.begin),
                slot(rows.end)};
    }

    std::optional<ForkRecipe> forkRecipe(const KernelChoice& choice) const override
    {
        const PixelType pixel = layout().input.pixel;
        const std::string tiles = fmt::format(
            "ceil_div(width * {}, {} * block.x), ceil_div(height, TILE_ROWS * block.y)", pixel.bytes(), tileBytes);
        return ForkRecipe{fmt::format("in:{0}, out:{0}, input.pitch, width, height, 0, height", toText(pixel)),
                          choice.variant == naiveVariant ? "" : tiles};
    }

private:
    /// The median of nine is the smallest value that is no less than five of them.
    template <class Element>
    static void selectMedians(const ImageView& input, const MutableImageView& output, RowRange rows)
    {
        const int channels = input.format.pixel.channels;
        for (int y = rows.begin; y < rows.end; ++y) {
            for (int x = 0; x < input.format.width; ++x) {
                for (int channel = 0; channel < channels; ++channel) {
                    const std::array<Element, 9> window = windowAround<Element>(input, x, y, channel);
                    Element median = std::numeric_limits<Element>::max();
                    for (const Element candidate : window) {
                        int atMost = 0;
                        for (const Element other : window)
                            atMost += other <= candidate ? 1 : 0;
                        median = std::min(median, atMost >= 5 ? candidate : median);
                    }
                    output.row<Element>(y)[x * channels + channel] = median;
                }
            }
        }
    }
};

} // namespace

Workload medianWorkload()
{
    Workload workload;
    workload.name = "median";
    workload.summary = "The median around each pixel, channel by channel, with the border replicated";
    workload.parameters = {{"size", "The window's width and height in pixels", {"3"}}};
    workload.tunables = {tileRows};
    workload.defaultBlock = {32, 4};
    workload.deviceText = cuda::flattenedDeviceSource;
    workload.makeJob = [](const ImageFormat& format, int, const Parameters&) {
        return std::make_unique<MedianJob>(format);
    };
    return workload;
}

} // namespace jetdyno
