#include "core/user_kernel/user_subject.h"

#include "core/user_kernel/kernel_files.h"
#include "core/user_kernel/user_validator.h"

namespace jetdyno {

FrameLayout layoutFor(const KernelCall& call)
{
    const std::vector<BoundBuffer>& buffers = call.buffers();
    // Each is aligned as an allocation of its own would be.
    FrameLayout layout = layOut({buffers.begin(), buffers.end()}, &call.mainOutput() - buffers.data(), 512);
    if (std::max(layout.inputBytes, layout.outputBytes) > std::size_t{1} << 41U)
        throw InputError("its buffers would need terabytes");
    return layout;
}

UserSubject::UserSubject(const UserKernel& kernel, KernelCall call)
    : Subject(layoutFor(call)), m_kernel(kernel), m_call(std::move(call))
{
}

CpuImplementation UserSubject::onCpu(const std::string& /*variant*/) const
{
    const CpuCall call = m_call.onCpu(frameLayout());
    return {[run = call.run](const CpuTarget& /*cpu*/, std::byte* inputs, std::byte* output) { run(inputs, output); },
            0, false, call.useThreads};
}

GpuImplementation UserSubject::bandOnGpu(const Config& config, RowRange /*rows*/) const
{
    return m_call.onGpu(config);
}

std::vector<std::string> UserSubject::stages() const
{
    std::vector<std::string> names;
    if (!m_kernel.hasLauncher())
        return names;
    const GpuImplementation frame = onGpu(ownConfigOf(m_kernel));
    for (const std::size_t end : frame.stageEnds) {
        const std::string name = plainNameOf(frame.launches[end].code.entry);
        names.push_back(isAmong(name, names) ? fmt::format("{} ({})", name, names.size() + 1) : name);
    }
    return names;
}

std::vector<std::string> UserSubject::stagesOn(Processor processor) const
{
    return processor == Processor::Gpu ? stages() : std::vector<std::string>{};
}

FrameContents UserSubject::contentsFor(const ImageSet& inputs) const
{
    FrameContents contents;
    for (std::size_t index = 0; index < m_call.buffers().size(); ++index) {
        const BoundBuffer& buffer = m_call.buffers()[index];
        if (buffer.role == BufferRole::Output)
            continue;
        std::size_t frame = 0;
        for (const Values& values : m_call.contentsOf(buffer, inputs)) {
            const auto bytes = std::make_shared<std::vector<std::byte>>(buffer.pitch * buffer.height);
            values.copyTo(bytes->data(), buffer.pitch);
            contents.push_back({index, frame++, bytes->data(), buffer.pitch, bytes});
        }
    }
    return contents;
}

std::unique_ptr<OutputValidator> UserSubject::makeValidator(const ValidationContext& context) const
{
    if (context.launcher == nullptr && !m_kernel.reading.cpu)
        throw InputError(m_kernel.workload.name + " runs only on a GPU");
    return std::make_unique<UserValidator>(*this, context.inputs, context.catalogue, context.launcher);
}

double UserSubject::validationBytes() const
{
    // The inputs as converted and as padded, the guarded copy, and the outputs of three runs.
    return 4.0 * static_cast<double>(frameLayout().inputBytes) + 6.0 * static_cast<double>(frameLayout().outputBytes);
}

} // namespace jetdyno
