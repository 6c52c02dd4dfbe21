#include "core/own/expectation.h"

#include "core/diagnose/launch_check.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

/// On the images as the kernel gets them, so that a conversion is no difference.
Expectation fromBuiltIn(const Specimen& specimen, const Catalogue& catalogue)
{
    const auto [workload, parameters] = parseBuiltInReference(specimen.kernel.binding().reference, catalogue);
    ImageSet inputs;
    for (std::size_t index = 0; index < specimen.contents.size(); ++index) {
        const Buffer& buffer = specimen.call.buffers()[index];
        for (const Values& frame : specimen.contents[index]) {
            if (buffer.argument->takesImage() || buffer.role == Role::Frames)
                inputs.images.push_back(imageOf(frame));
        }
    }
    const InputRecord record = inputs.record();
    const std::unique_ptr<Job> job = workload.plan(record.format, record.count, parameters);
    Image output(job->layout().output);
    job->computeReference(inputs.views(), output.mutableView(), job->allRows());
    return {convertImage(output.view(), valueTypeOf(output.format().pixel)), "the built-in " + workload.name};
}

Expectation fromKernel(const UserKernel& earlier, const Specimen& specimen, Backend& backend)
{
    earlier.workload.requireInputCount(static_cast<int>(specimen.inputs.images.size()));
    const Specimen other(earlier, specimen.inputs);
    Inspection result = inspect(other, ownConfigOf(other, backend), backend);
    if (result.fault)
        throw InputError("it is faulty itself: " + result.fault->finding.message);
    return {std::move(result.outputs[&other.call.mainOutput() - other.call.buffers().data()]),
            earlier.workload.name + " " + earlier.workload.variants.front()};
}

} // namespace

std::optional<Expectation> expectationFor(const Specimen& specimen, bool isFullSize, const Catalogue& catalogue,
                                          Backend& backend)
{
    const KernelPackage& package = specimen.kernel.package;
    const SharedImage& image = package.referenceImage;
    const SharedKernel& earlier = package.referenceKernel;
    // An earlier version need not cope with other sizes.
    if (package.binding.reference.empty() ||
        (!isFullSize && (image || (earlier && earlier->binding().sizeMultiple != package.binding.sizeMultiple))))
        return std::nullopt;
    try {
        Expectation expected =
            image ? Expectation{convertImage(image->view(), valueTypeOf(image->format().pixel)), "the reference image"}
            : earlier ? fromKernel(*earlier, specimen, backend)
                      : fromBuiltIn(specimen, catalogue);
        const Values& values = expected.values;
        const Buffer& output = specimen.call.mainOutput();
        if (values.width != output.width || values.height != output.height ||
            values.pixel.lanes != output.pixel.lanes) {
            throw InputError(fmt::format("it is {}x{} {}, but '{}' is {}x{} {}", values.width, values.height,
                                         toText(values.pixel), output.name(), output.width, output.height,
                                         toText(output.pixel)));
        }
        return expected;
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot check against '{}': {}", package.binding.reference, error.what()));
    }
}

std::pair<const Workload&, Parameters> parseBuiltInReference(const std::string& text, const Catalogue& catalogue)
{
    const std::vector<std::string> parts = words(text);
    const Workload& workload = findWorkload(catalogue, parts.empty() ? "" : parts.front());
    Parameters parameters;
    for (const std::string& setting : slice(parts, 1, parts.size()))
        parameters[split(setting, '=').front()] = split(setting, '=').back();
    return {workload, workload.completeParameters(parameters)};
}

Config ownConfigOf(const Specimen& specimen, Backend& backend)
{
    const Workload& workload = specimen.kernel.workload;
    const InputRecord inputs = specimen.inputs.record();
    const UserJob job(specimen.kernel, inputs.format, inputs.count);
    Machine machine;
    backend.describe(machine);
    Config config;
    config.processor = Processor::Gpu;
    config.block = workload.defaultBlock;
    while (
        config.block.count() > 1 && machine.gpu &&
        checkLaunch({Indexing::Flat, 1}, config.block, {}, machine.gpu->limits, backend.compile(job, config).resources)
            .illegalReason)
        (config.block.y > 1 ? config.block.y : config.block.x) /= 2;
    return config;
}

} // namespace jetdyno
