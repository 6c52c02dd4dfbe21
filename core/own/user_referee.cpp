#include "core/own/user_referee.h"

#include "core/support/arithmetic.h"

#include <fmt/core.h>

#include <cstring>

namespace jetdyno {
namespace {

constexpr const char* wrongPitch = "wrong-pitch";

/// The user's own pixels, from the middle and repeated if need be, since a kernel may index by them.
ImageSet resized(const ImageSet& inputs, int width, int height)
{
    ImageSet result;
    for (const SharedImage& source : inputs.images) {
        const ImageFormat& format = source->format();
        const std::size_t pixel = format.pixel.bytes();
        auto image = std::make_shared<Image>(ImageFormat{width, height, format.pixel});
        for (int y = 0; y < height; ++y) {
            const std::byte* row = source->view().row((y + format.height / 3) % format.height);
            for (int x = 0; x < width; ++x)
                std::memcpy(image->mutableView().row(y) + x * pixel,
                            row + (x + format.width / 3) % format.width * pixel, pixel);
        }
        result.images.push_back(image);
    }
    return result;
}

std::string launchKeyOf(const Config& config)
{
    return fmt::format("{} {} {}", toText(config.block), gridText(config.grid), describeParameters(config.tuning));
}

/// Names the circumstances of a launch that takes the GPU down.
template <class Step>
auto explaining(const std::string& circumstances, Step step)
{
    try {
        return step();
    } catch (const DeviceError& error) {
        if (!error.fault())
            throw;
        throw DeviceError(error.what(), Finding{error.fault()->id, circumstances + error.fault()->message});
    }
}

} // namespace

UserReferee::UserReferee(SharedKernel kernel, const ImageSet& inputs, const Catalogue& catalogue, Backend& backend)
    : m_kernel(std::move(kernel)), m_catalogue(catalogue), m_backend(backend),
      m_job(*m_kernel, inputs.record().format, inputs.record().count), m_full{{*m_kernel, inputs}},
      m_frame(m_job.pack(inputs))
{
    const int multiple = m_kernel->binding().sizeMultiple;
    const bool canResize = multiple > 0 && m_job.call().takesSize();
    const auto odd = [&](int near) { return (divideRoundingUp(near, multiple) | 1) * multiple; };
    try {
        if (canResize)
            m_odd.emplace(Case{{*m_kernel, resized(inputs, odd(333), odd(77))}});
        if (m_job.call().takesPitch()) {
            const ImageSet even = canResize ? resized(inputs, roundUp(256, multiple), roundUp(128, multiple)) : inputs;
            m_packedAndPadded.emplace(Specimen(*m_kernel, even), Specimen(*m_kernel, even, 128));
        }
    } catch (const InputError&) {
        // Its formulas hold only at the user's size, such as an array of width / 1000 elements.
    }
}

void UserReferee::prepare(Case& known)
{
    if (known.isPrepared)
        return;
    known.reference = explaining("in the reference, ", [&] {
        return expectationFor(known.specimen, &known == &m_full, m_catalogue, m_backend);
    });
    known.ownConfig = ownConfigOf(known.specimen, m_backend);
    known.own = explaining(fmt::format("with its own block {}, ", toText(known.ownConfig.block)),
                           [&] { return inspect(known.specimen, known.ownConfig, m_backend); });
    known.isPrepared = true;
}

std::optional<Fault> UserReferee::examinePitch(const Config& config)
{
    if (!m_packedAndPadded)
        return std::nullopt;
    const auto& [packedRows, paddedRows] = *m_packedAndPadded;
    Inspection packed = inspect(packedRows, config, m_backend);
    if (packed.fault) {
        packed.fault->finding.message = "with no padding between rows, " + packed.fault->finding.message;
        return packed.fault;
    }
    const Inspection padded =
        explaining("with padded rows, ", [&, &rows = paddedRows] { return inspect(rows, config, m_backend); });
    for (std::size_t index = 0; index < packed.outputs.size(); ++index) {
        std::optional<Fault> fault = faultIfDifferent(padded.outputs[index], packed.outputs[index], m_kernel->tolerance,
                                                      packedRows.call.buffers()[index].name(), "that with packed rows");
        if (fault) {
            fault->finding = {wrongPitch, "the kernel is right with packed rows and wrong with padded ones, so it "
                                          "ignores or misreads a pitch: " +
                                              fault->finding.message};
            return fault;
        }
    }
    return std::nullopt;
}

std::optional<Fault> UserReferee::compareOutputs(const Case& known, const Config& config,
                                                 const std::vector<Values>& outputs) const
{
    const KernelCall& call = known.specimen.call;
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        const Buffer& buffer = call.buffers()[index];
        std::optional<Fault> fault;
        if (known.reference && &buffer == &call.mainOutput()) {
            fault = faultIfDifferent(outputs[index], known.reference->values, m_kernel->tolerance, buffer.name(),
                                     known.reference->name);
        } else if (!known.own.fault) {
            fault = faultIfDifferent(outputs[index], known.own.outputs[index], m_kernel->tolerance, buffer.name(),
                                     "that of block " + toText(known.ownConfig.block));
            if (fault)
                fault->finding = {unstableOutput,
                                  "the output changes with the geometry or the defines: " + fault->finding.message};
        } else if (&known == &m_full) {
            fault = faultIfDifferent(outputs[index], m_inspected.at(launchKeyOf(config))[index], m_kernel->tolerance,
                                     buffer.name(), "an earlier run");
        }
        if (fault)
            return fault;
    }
    return std::nullopt;
}

std::optional<Fault> UserReferee::examineCase(Case& known, const Config& config, bool isTuning)
{
    Inspection result = inspect(known.specimen, config, m_backend);
    if (result.fault)
        return result.fault;
    prepare(known);
    // In a sweep, some geometry of a faulty kernel is bound to be lucky.
    if (std::optional<Fault> fault = isTuning ? known.own.fault : std::nullopt) {
        fault->finding.message = fmt::format("with its own block {}, which the others are checked against, {}",
                                             toText(known.ownConfig.block), fault->finding.message);
        return fault;
    }
    if (known.own.fault && &known == &m_full)
        m_inspected[launchKeyOf(config)] = result.outputs;
    return compareOutputs(known, config, result.outputs);
}

std::optional<Fault> UserReferee::examine(const Trial& trial)
{
    Config anySize = trial.config;
    anySize.grid.reset();
    // A misread pitch explains what else goes wrong. Any other fault is better shown on the user's own images.
    std::optional<Fault> fault = examinePitch(anySize);
    if (!fault || fault->finding.id != wrongPitch) {
        if (std::optional<Fault> onOwnImages = examineCase(m_full, trial.config, trial.tune.has_value()))
            fault = std::move(onOwnImages);
    }
    if (fault || !m_odd)
        return fault;
    const ImageFormat& format = m_odd->specimen.inputs.images.front()->format();
    const std::string circumstances = fmt::format("at the odd size {}x{}, ", format.width, format.height);
    fault = explaining(circumstances, [&] { return examineCase(*m_odd, anySize, trial.tune.has_value()); });
    if (fault)
        fault->finding.message =
            circumstances + fault->finding.message + " (if it is meant for even sizes only, set a size multiple)";
    return fault;
}

void UserReferee::admit(Trial& trial, RunObserver& observer)
{
    const std::vector<Buffer>& buffers = m_job.call().buffers();
    if (trial.config.allocatePerFrame &&
        std::any_of(buffers.begin(), buffers.end(), [](const Buffer& each) { return each.role == Role::Partial; }))
        throw InputError("a partial output would hold anything at all if it were allocated in every frame");
    const std::pair key(launchKeyOf(trial.config), trial.tune.has_value());
    if (const std::optional<Fault> fault = m_admitted.count(key) > 0 ? std::nullopt : examine(trial))
        return reject(trial, *fault, observer);
    m_admitted.insert(key);
}

void UserReferee::poison(const MutableImageView& output) const
{
    std::memset(output.data, 0xA5, output.format.bytes());
    for (const Buffer& buffer : m_job.call().buffers()) {
        if (buffer.role == Role::Partial)
            std::memset(output.data + m_job.offsetOf(buffer), 0, buffer.bytes());
    }
}

void UserReferee::check(Trial& trial, const ImageView& output, RunObserver& observer)
{
    std::vector<Values> outputs;
    for (const Buffer& buffer : m_job.call().buffers()) {
        outputs.push_back(isWritten(buffer.role) ? Values(buffer.pixel, buffer.width, buffer.height) : Values{});
        if (isWritten(buffer.role))
            outputs.back().copyFrom(output.data + m_job.offsetOf(buffer), buffer.pitch);
    }
    if (std::optional<Fault> fault = compareOutputs(m_full, trial.config, outputs)) {
        fault->finding = {unstableOutput,
                          "the output was right at first, and wrong while it was timed: " + fault->finding.message};
        return reject(trial, *fault, observer);
    }
    if (std::exchange(trial.outputCheck, Difference{}))
        return;
    const Values& main = outputs[&m_job.call().mainOutput() - m_job.call().buffers().data()];
    trial.outputDigest = digestOf({reinterpret_cast<const char*>(main.bytes.data()), main.bytes.size()});
    if (m_shown.first != trial.outputDigest)
        m_shown = {trial.outputDigest, imageOf(main)};
    if (m_full.reference && !m_shownReference)
        m_shownReference = imageOf(m_full.reference->values);
    observer.outputChecked(trial, m_shown.second);
    observer.outputCompared(trial, m_shownReference, m_full.reference ? m_full.reference->name : "");
}

void UserReferee::reject(Trial& trial, const Fault& fault, RunObserver& observer)
{
    trial.failure = fault.finding;
    trial.findings.push_back(fault.finding);
    if (fault.difference.pixels > 0)
        trial.outputCheck = fault.difference;
    if (fault.output) {
        observer.outputChecked(trial, fault.output);
        observer.outputCompared(trial, fault.other, fault.otherName);
    }
}

} // namespace jetdyno
