#pragma once

#include "core/diagnose/program_findings.h"
#include "core/export/answer.h"

namespace jetdyno {

/// What a report says of one run, diagnosis, try, case or tuning. It points into the trials.
struct ReportSection {
    std::string title;
    Answer answer;
    /// All of them, and those worth a row in a table.
    std::vector<NumberedTrial> trials;
    std::vector<NumberedTrial> listed;
    std::string command;

    /// Only if they were asked for: a user's kernel, and the inputs' names with small PNG files of them.
    std::string source;
    std::vector<std::pair<std::string, std::string>> pictures;
};

/// What a report says of one recorded program.
struct ProgramSection {
    SharedRecording recording;
    Profile profile;
    ProgramExplanation explanation;
    std::string command;
};

struct Report {
    const Machine* machine = nullptr;
    /// The newest first. There is at least one of these or of the programs.
    std::vector<ReportSection> sections;
    int sectionsLeftOut = 0;
    std::vector<ProgramSection> programs = {};
};

/// One page that needs no other file, and has no script.
std::string toHtml(const Report& report);
/// The newest program and the newest section alone, short enough for a forum.
std::string toMarkdown(const Report& report);

/// A heading and then a row for each listed trial, as plain text.
std::vector<std::vector<std::string>> tableOf(const ReportSection& section);

} // namespace jetdyno
