#pragma once

#include "core/diagnose/program_findings.h"

/// What there is to say of a recorded program, for the terminal, the window and reports.
namespace jetdyno {

using TextTable = std::vector<std::vector<std::string>>;

/// "A frame of blur_app takes 2.31 ms, and the GPU stands idle for 62% of it."
std::string headlineOf(const Recording& recording, const Profile& profile);
/// How many frames there were, their spread, and what came before them.
std::string describeFrames(const Profile& profile);

/// Each table begins with its headings, and leaves out what takes no time.
/// Where a mean frame goes, on the CPU and on the GPU.
TextTable partsTable(const Profile& profile);
/// A row for each of Profile::kernels.
TextTable kernelsTable(const Recording& recording, const Profile& profile);

/// "Called from main (blur.cu:40)."; empty for no site.
std::string describeSite(const Recording& recording, int site);

/// One time of two recordings. A side that lacks it has 0.
struct ComparedTime {
    std::string name;
    double beforeMs = 0;
    double afterMs = 0;
    /// Only for the medians: a frame's, and a launch's.
    std::optional<Comparison> comparison = {};
};

/// The median frame first, then the parts of a mean frame, and then each kernel's median launch.
std::vector<ComparedTime> compareRecordings(const Recording& before, const Recording& after);
TextTable comparisonTable(const std::vector<ComparedTime>& times);

} // namespace jetdyno
