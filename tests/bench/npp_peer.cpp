#include "tests/bench/npp_peer.h"

#ifdef JETDYNO_HAS_NPP
#include <nppi_color_conversion.h>
#include <nppi_filtering_functions.h>
#endif

namespace jetdyno::bench {

#ifndef JETDYNO_HAS_NPP

std::function<void()> nppEquivalent(const std::string&, const FrameLayout&, const DeviceFrame&, const cuda::Device&,
                                    cuda::StreamHandle)
{
    return {};
}

#else

namespace {

void require(NppStatus status)
{
    if (status != NPP_SUCCESS)
        throw cuda::Error("NPP failed with status " + std::to_string(status));
}

NppStreamContext contextFor(const cuda::Device& device, cuda::StreamHandle stream)
{
    const DeviceLimits& limits = device.info().limits;
    NppStreamContext context{};
    context.hStream = reinterpret_cast<cudaStream_t>(stream);
    context.nCudaDeviceId = device.info().index;
    context.nMultiProcessorCount = limits.multiprocessors;
    context.nMaxThreadsPerMultiProcessor = limits.threadsPerSm;
    context.nMaxThreadsPerBlock = maxBlockThreads;
    context.nSharedMemPerBlock = static_cast<std::size_t>(limits.sharedPerBlock);
    context.nCudaDevAttrComputeCapabilityMajor = limits.computeMajor;
    context.nCudaDevAttrComputeCapabilityMinor = limits.computeMinor;
    context.nStreamFlags = cuda::streamIsNonBlocking;
    return context;
}

} // namespace

std::function<void()> nppEquivalent(const std::string& workload, const FrameLayout& layout, const DeviceFrame& frame,
                                    const cuda::Device& device, cuda::StreamHandle stream)
{
    const NppStreamContext context = contextFor(device, stream);
    const auto* input = reinterpret_cast<const Npp8u*>(frame.inputs); // NOLINT(performance-no-int-to-ptr)
    auto* output = reinterpret_cast<Npp8u*>(frame.output);            // NOLINT(performance-no-int-to-ptr)
    const auto inputPitch = static_cast<int>(layout.inputPitch());
    const auto outputPitch = static_cast<int>(layout.outputPitch());
    const NppiSize size{layout.input.width, layout.input.height};

    if (workload == "intensity")
        return [=] { require(nppiRGBToGray_8u_C3C1R_Ctx(input, inputPitch, output, outputPitch, size, context)); };
    if (workload != "median")
        return {};
    // The plain median reads beyond its region, so it gets the interior only; that is a little less work than ours.
    const NppiSize interior{size.width - 2, size.height - 2};
    Npp32u scratchBytes = 0;
    require(nppiFilterMedianGetBufferSize_8u_C1R_Ctx(interior, {3, 3}, &scratchBytes, context));
    const auto scratch =
        std::make_shared<cuda::DeviceMemory>(cuda::makeDeviceMemory(device.driver(), scratchBytes + 1));
    return [=] {
        auto* buffer = reinterpret_cast<Npp8u*>(scratch->get()); // NOLINT(performance-no-int-to-ptr)
        require(nppiFilterMedian_8u_C1R_Ctx(input + inputPitch + 1, inputPitch, output + outputPitch + 1, outputPitch,
                                            interior, {3, 3}, {1, 1}, buffer, context));
    };
}

#endif

} // namespace jetdyno::bench
