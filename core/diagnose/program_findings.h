#pragma once

#include "core/diagnose/diagnostic.h"
#include "core/machine/machine.h"
#include "core/recording/profile.h"

namespace jetdyno {

/// A fix that can be applied to a program from outside. For `Geometry`, a replay first has to find a better one.
enum class Remedy { Geometry, ReuseAllocations, PinnedCopies, LockClocks };

/// One cause of a recorded program's slowness. It has no trial for a subject, and loses its time in each frame.
struct ProgramFinding : Diagnostic {
    /// Indices into the recording's lists, or -1.
    int site = -1;
    int kernel = -1;
    std::optional<Remedy> remedy = {};
    bool isFailure = false;
    /// Its fix changed what the program computes.
    bool isRefuted = false;
    /// What each try of its fix showed, as sentences. `gain` is that of the last which has times.
    std::vector<std::string> proofs = {};
};

/// "Pageable copies (loses up to 1.20 ms a frame)".
std::string headingOf(const ProgramFinding& finding, const Profile& profile);

/// What the recording alone points to, in no order.
std::vector<ProgramFinding> applyProgramRules(const Recording& recording, const Profile& profile,
                                              const Machine& machine);

struct ProgramExplanation {
    /// Failures, then causes by the time that they lose in each frame, then those that lose it once.
    std::vector<ProgramFinding> findings;
    /// Suspected causes whose fix was measured and gained nothing.
    std::vector<ProgramFinding> ruledOut;
};

/// The proofs of other recordings are passed over.
ProgramExplanation explainProgram(const Recording& recording, const Profile& profile, const Machine& machine,
                                  const std::vector<Proof>& proofs);

/// The measure of a Proof whose times are those of one replayed launch.
constexpr const char* kernelAlone = "for the kernel alone";

/// Unset if it has no times.
std::optional<Gain> gainOf(const Proof& proof);
/// "Tried block 32x8: 1.20 ms → 610 µs a frame, 2.0× as fast."
std::string describe(const Proof& proof);

} // namespace jetdyno
