#pragma once

#include "core/recording/frames.h"
#include "core/trial/statistics.h"

namespace jetdyno {

/// What the thread that begins each frame spends its time on. `Own` is all that is no call to the driver, sleep
/// included.
enum class HostPart { Launching, Copying, Allocating, Waiting, OtherCalls, Recording, Own };

template <>
struct Names<HostPart> {
    static constexpr const char* kind = "part of a frame";
    static constexpr std::array all{"launching", "copying", "allocating", "waiting", "other_calls", "recording", "own"};
};

/// The GPU's time. The parts overlap where streams do.
enum class GpuPart { Kernels, Graphs, Copies, Memsets, Idle };

template <>
struct Names<GpuPart> {
    static constexpr const char* kind = "part of a frame";
    static constexpr std::array all{"kernels", "graphs", "copies", "memsets", "idle"};
};

std::string titleOf(HostPart part);
std::string titleOf(GpuPart part);

/// One operation's calls and times, in a mean frame.
struct OperationCost {
    double calls = 0;
    double hostMs = 0;
    /// The part of that in which it only waited for earlier work.
    double waitingMs = 0;
    double gpuMs = 0;
};

struct KernelProfile {
    /// Among the recording's.
    int kernel = 0;
    /// The operation that launches it in the geometry which takes the most time, and how many geometries there are.
    int operation = 0;
    int geometries = 1;
    /// Of its launches in that geometry: within the frames, or if it has none there, wherever they are.
    Distribution times = {};
    /// Of all its launches, in a mean frame.
    double launchesPerFrame = 0;
    double frameMs = 0;
    /// In the whole recording.
    double totalMs = 0;
};

/// Where a recorded program's time goes. If nothing repeats, all its work after start-up counts as one frame.
struct Profile {
    Frames frames;
    Distribution frameTimes;
    /// The mean frame, which the parts add up to.
    double frameMs = 0;
    std::map<HostPart, double> hostMs;
    std::map<GpuPart, double> gpuMs;
    /// By operation.
    std::vector<OperationCost> costs;
    /// The costliest first.
    std::vector<KernelProfile> kernels;
    /// The calls that those are about.
    std::size_t firstCall = 0;
    std::size_t endCall = 0;

    /// Until the first of those calls; and of that, making contexts, and loading code with each kernel's first launch.
    double startUpMs = 0;
    double contextMs = 0;
    double loadMs = 0;

    bool repeats() const { return frames.count() > 0; }
    /// What a sum over those calls is divided by, for a mean frame.
    double frameCount() const { return repeats() ? static_cast<double>(frames.count()) : 1; }
};

Profile profileOf(const Recording& recording);

/// Each list is one burst, whose times agree better than bursts do.
Distribution distributionOf(const std::vector<std::vector<double>>& bursts);

} // namespace jetdyno
