// Times each GPU kernel beside a device copy of the same bytes and beside NPP, on resident random pixels.
// usage: jetdyno-bench [WxH [BLOCK...]]
#include "core/image/difference.h"
#include "core/image/random_image.h"
#include "core/measure/ceilings.h"
#include "core/measure/reference_cache.h"
#include "kernels/catalogue.h"
#include "kernels/cuda/frame_buffer.h"
#include "kernels/cuda/gpu_timer.h"
#include "tests/bench/npp_peer.h"

#include <fmt/core.h>

namespace jetdyno::bench {
namespace {

class Bench {
public:
    Bench()
    {
        fmt::print("{}, {}; L2 flushed, median of {}\n\n", m_device.info().limits.name, m_kernels.architecture().name(),
                   rounds);
    }

    /// Returns whether every output of ours was right.
    bool measure(const Workload& workload, const Parameters& parameters, Dim2 size, std::vector<Dim2> blocks)
    {
        Config config;
        config.workload = workload.name;
        config.parameters = workload.completeParameters(parameters);
        const ImageFormat format{size.x, size.y, workload.scenePixel};
        const RunRequest request{randomImages(format, workload.sceneFrames, 1), {config}, {}};
        const auto job = workload.plan(format, workload.sceneFrames, parameters);
        RunObserver unobserved;
        const SharedImage reference = ReferenceCache().get(request, *job, unobserved);

        const FrameLayout& layout = job->layout();
        const cuda::FrameBuffers buffers(m_device, layout, {m_device, config});
        for (int index = 0; index < layout.inputCount; ++index)
            copyPixels(request.inputs.images[index]->view(), layout.inputView(buffers.inputs.host(), index));
        upload(buffers.inputs);
        const DeviceFrame frame{buffers.inputs.address(), buffers.output.address()};

        const double copyMs = timeCopy(layout.bytesMoved() / 2, frame.inputs);
        const auto peer = nppEquivalent(workload.name, layout, frame, m_device, m_stream.get());
        const double peerMs = peer ? time(peer) : 0;
        fmt::print("{} of {}: copy {:.4f} ms", describeWorkload(config), describe(request.inputs.record()), copyMs);
        fmt::print("{}\n", peer ? fmt::format(", NPP {:.4f} ms", peerMs) : "");

        bool allRight = true;
        blocks.insert(blocks.begin(), workload.defaultBlock);
        for (const std::string& variant : workload.variants) {
            const cuda::Kernel kernel = m_kernels.load(job->kernel({variant}));
            for (const Dim2 block : variant == tunedVariant ? blocks : std::vector{workload.defaultBlock}) {
                poison(reference->view(), layout.outputView(buffers.output.host()));
                upload(buffers.output);
                cuda::KernelLaunch launch(kernel, coveringGrid(job->work({variant}, job->allRows()), block), block,
                                          job->arguments(frame, job->allRows()));
                const double ms = time([&] { launch.enqueue(m_driver, m_stream.get()); });
                download(buffers.output);
                const bool isRight =
                    compareImages(layout.outputView(buffers.output.host()), reference->view()).pixels == 0;
                allRight = allRight && isRight;
                fmt::print("  {} {:<7} {:.4f} ms {:5.0f} GB/s {:5.1f}% of the copy{}{}\n", variant, toText(block), ms,
                           gigabytesPerSecond(static_cast<double>(layout.bytesMoved()), ms), 100 * copyMs / ms,
                           peer ? fmt::format(" {:5.2f} x NPP", peerMs / ms) : "", isRight ? "" : "  WRONG OUTPUT");
            }
        }
        return allRight;
    }

private:
    static constexpr int rounds = 101;

    double time(const std::function<void()>& enqueue)
    {
        // A library loads its code at the first call, which must not happen while the timer holds the stream.
        enqueue();
        m_driver.synchronizeContext();
        std::vector<double> times;
        for (int round = -20; round < rounds; ++round) {
            if (const double ms = m_timer.time(m_stream.get(), true, enqueue); round >= 0)
                times.push_back(ms);
        }
        return median(times);
    }

    double timeCopy(std::size_t bytes, cuda::DevicePointer from)
    {
        const cuda::DeviceMemory to = cuda::makeDeviceMemory(m_driver, bytes);
        return time([&] { m_driver.copy(to.get(), from, bytes, m_stream.get()); });
    }

    void upload(const cuda::FrameBuffer& buffer) const
    {
        m_driver.upload(buffer.address(), buffer.host(), buffer.size(), m_stream.get());
        m_driver.synchronizeStream(m_stream.get());
    }

    void download(const cuda::FrameBuffer& buffer) const
    {
        m_driver.download(buffer.host(), buffer.address(), buffer.size(), m_stream.get());
        m_driver.synchronizeStream(m_stream.get());
    }

    cuda::Device m_device{0};
    const cuda::Driver& m_driver = m_device.driver();
    cuda::KernelLibrary m_kernels{m_device};
    cuda::GpuTimer m_timer{m_device, m_kernels};
    cuda::Stream m_stream = cuda::makeStream(m_driver);
};

bool measureAll(const std::vector<std::string>& arguments)
{
    const Dim2 size = arguments.empty() ? Dim2{8000, 6000} : parseDim2(arguments.front(), "size");
    std::vector<Dim2> blocks;
    for (std::size_t index = 1; index < arguments.size(); ++index)
        blocks.push_back(parseDim2(arguments[index], "block"));

    Bench bench;
    bool allRight = true;
    for (const auto& [name, parameters] :
         {std::pair("mean", Parameters{}), std::pair("intensity", Parameters{{"formula", "luma"}}),
          std::pair("median", Parameters{})})
        allRight = bench.measure(findWorkload(builtInWorkloads(), name), parameters, size, blocks) && allRight;
    return allRight;
}

} // namespace
} // namespace jetdyno::bench

int main(int argc, char** argv)
{
    try {
        return jetdyno::bench::measureAll({argv + 1, argv + argc}) ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 2;
    }
}
