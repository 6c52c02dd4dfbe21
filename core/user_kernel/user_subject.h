#pragma once

#include "core/user_kernel/kernel_call.h"

namespace jetdyno {

/// Throws InputError.
FrameLayout layoutFor(const KernelCall& call);

/// A user's kernel as a subject: one buffer for each pointer, its launches, and perhaps the user's code for the CPU.
class UserSubject : public Subject {
public:
    /// The kernel must outlive it. Throws InputError.
    UserSubject(const UserKernel& kernel, const ImageFormat& format, int count)
        : UserSubject(kernel, KernelCall(kernel, format, count))
    {
    }

    const UserKernel& kernel() const { return m_kernel; }
    /// The call's buffers are in the same order as the layout's.
    const KernelCall& call() const { return m_call; }

    CpuImplementation onCpu(const std::string& variant) const override;
    GpuImplementation bandOnGpu(const Config& config, RowRange rows) const override;
    std::vector<std::string> stages() const override;
    std::vector<std::string> stagesOn(Processor processor) const override;
    FrameContents contentsFor(const ImageSet& inputs) const override;
    std::unique_ptr<OutputValidator> makeValidator(const ValidationContext& context) const override;
    double validationBytes() const override;

private:
    UserSubject(const UserKernel& kernel, KernelCall call);

    const UserKernel& m_kernel;
    KernelCall m_call;
};

} // namespace jetdyno
