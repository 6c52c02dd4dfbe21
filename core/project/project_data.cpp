#include "core/project/project_data.h"

#include "core/own/user_job.h"
#include "core/workload/reference.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

Values shapeOf(ValueType pixel, std::size_t width, std::size_t height)
{
    Values shape(pixel, width, 0);
    shape.height = height;
    return shape;
}

ProjectData ofUserKernel(const UserJob& job, const Trial& trial, const ImageSet& inputs)
{
    ProjectData data;
    data.digest = trial.outputDigest;
    for (const Buffer& buffer : job.call().buffers()) {
        std::vector<Values> frames = buffer.role == Role::Zeroed || buffer.role == Role::Partial
                                         ? std::vector<Values>{}
                                         : job.call().contentsOf(buffer, inputs);
        for (std::size_t frame = 0; frame < frames.size(); ++frame) {
            (isWritten(buffer.role) ? data.updated : data.inputs)
                .push_back(
                    {buffer.role == Role::Frames ? fmt::format("{}-{}", buffer.name(), frame + 1) : buffer.name(),
                     job.offsetOf(buffer) + frame * buffer.frameStride, buffer.pitch, std::move(frames[frame])});
        }
        if (isWritten(buffer.role)) {
            data.outputs.insert(&buffer == &job.call().mainOutput() ? data.outputs.begin() : data.outputs.end(),
                                {"result-" + buffer.name(), job.offsetOf(buffer), buffer.pitch,
                                 shapeOf(buffer.pixel, buffer.width, buffer.height)});
        }
    }
    return data;
}

} // namespace

ProjectData projectDataFor(const Job& job, const Trial& trial, const ImageSet& inputs)
{
    if (const auto* userJob = dynamic_cast<const UserJob*>(&job))
        return ofUserKernel(*userJob, trial, inputs);
    const FrameLayout& layout = job.layout();
    const std::vector<ImageView> views = inputs.views();
    ProjectData data;
    for (std::size_t index = 0; index < views.size(); ++index) {
        data.inputs.push_back({fmt::format("input-{}", index + 1), index * layout.inputStride(), layout.inputPitch(),
                               convertImage(views[index], valueTypeOf(layout.input.pixel))});
    }
    data.outputs.push_back({"result", 0, layout.outputPitch(),
                            shapeOf(valueTypeOf(layout.output.pixel), layout.output.width, layout.output.height)});
    // The trial's output was equal to the reference.
    const SharedImage reference = computeReference(job, views);
    data.digest = digestOf(reference->bytes());
    return data;
}

} // namespace jetdyno
