#pragma once

#include "core/user_kernel/inspection.h"

namespace jetdyno {

/// What an output is filled with before the first and the second run.
constexpr std::array poisons{std::byte{0xA5}, std::byte{0x5A}};

/// For an output that two such runs have left as `first` and `second`: what was never written, and why. A border that
/// is left alone has the id finding::untouchedBorder.
std::optional<Fault> findUnwritten(const TestInput& input, const GpuImplementation& frame, const BoundBuffer& buffer,
                                   const Values& first, const Values& second);

/// A buffer that is updated in place cannot be poisoned, so this asks whether its changes end where the grid does.
std::optional<Fault> findNotUpdated(const TestInput& input, const GpuImplementation& frame, const BoundBuffer& buffer,
                                    const Values& before, const Values& after);

/// Whether the value at this offset still holds the poison of each of two runs.
inline bool isUnwritten(const Values& first, const Values& second, std::size_t at)
{
    const auto holds = [at](const Values& values, std::byte poison) {
        const std::byte* start = &values.bytes[at];
        return std::all_of(start, start + bytesOf(values.pixel.scalar), [&](std::byte each) { return each == poison; });
    };
    return holds(first, poisons[0]) && holds(second, poisons[1]);
}

} // namespace jetdyno
