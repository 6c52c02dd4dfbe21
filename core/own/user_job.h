#pragma once

#include "core/own/kernel_call.h"

namespace jetdyno {

/// What a frame writes into a layout's inputs, and into its updated rows; the second may be null.
struct PackedFrame {
    ImageSet inputs;
    SharedImage updated;
};

/// A user's kernel as a job. Its layout's two images are only bytes: the buffers that the kernel reads lie in the
/// one, and those that it writes in the other, starting with those that it updates in place.
class UserJob : public Job {
public:
    /// The kernel must outlive it. Throws InputError.
    UserJob(const UserKernel& kernel, const ImageFormat& format, int count)
        : UserJob(kernel, KernelCall(kernel, format, count))
    {
    }

    const UserKernel& userKernel() const { return m_kernel; }
    const KernelCall& call() const { return m_call; }
    /// Within the layout's input or output.
    std::size_t offsetOf(const Buffer& buffer) const;
    PackedFrame pack(const ImageSet& inputs) const;

    std::optional<int> haloRows() const override { return std::nullopt; }
    double operations() const override { return 0; }
    std::size_t bytesMoved() const override;
    PixelType resultPixel() const override { return nearestPixelType(m_call.mainOutput().pixel); }
    /// These two throw InputError, since it has no code for the CPU.
    void computeReference(const std::vector<ImageView>& inputs, const MutableImageView& output,
                          RowRange rows) const override;
    void runOnCpu(const std::string& variant, const CpuTarget& cpu, const std::vector<ImageView>& inputs,
                  const MutableImageView& output) const override;

    KernelSource kernel(const KernelChoice& choice) const override;
    WorkShape work(const KernelChoice& choice, RowRange /*rows*/) const override { return m_call.work(choice); }
    int sharedBytes(const KernelChoice& choice) const override { return m_call.sharedBytes(choice); }
    KernelArguments arguments(const DeviceFrame& frame, RowRange rows) const override;

private:
    UserJob(const UserKernel& kernel, KernelCall call);

    const UserKernel& m_kernel;
    KernelCall m_call;
};

/// What the compiler needs of it, with or without a kernel to pick.
KernelSource sourceOf(const KernelPackage& package, const std::map<std::string, std::string>& defines);

} // namespace jetdyno
