#pragma once

#include "core/diagnose/lab.h"

namespace jetdyno {

struct DiagnosisTask {
    ImageSet inputs;
    Config present;
    /// Its rival, if the work has one and the user wants it.
    std::optional<Config> cpu;
    /// Its time limit is replaced.
    Sampling sampling;
};

/// Takes the GPU's first configuration as the present one, or without any the first. There must be one.
DiagnosisTask diagnosisOf(ImageSet inputs, const std::vector<Config>& configs, const Sampling& sampling);

/// Measures the present configuration, then each suspect's fix on its own, and then the fixes together, for at most
/// 30 s. It switches no power setting. explain() tells the outcome from the lab's trials. Throws InputError.
void diagnose(const DiagnosisTask& task, Figure figure, Lab& lab);

/// Measures the changes of one piece of advice, in turns with the present configuration where they can share a run.
void tryFix(const DiagnosisTask& task, const std::string& id, const std::vector<Change>& changes, Lab& lab);
/// The same for the suspect with this id, after a first look at the present configuration. Throws InputError if
/// that shows no such suspect, or if it has no fix to try.
void tryFix(const DiagnosisTask& task, const std::string& id, Lab& lab);

} // namespace jetdyno
