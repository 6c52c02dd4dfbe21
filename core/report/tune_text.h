#pragma once

#include "core/report/verdict.h"
#include "core/tune/podium.h"

namespace jetdyno {

/// The winner and its gain, and then its ties and the other processor.
Verdict judgeTuning(const Podium& podium);

/// From which size the GPU wins, host to host and with the data resident. Empty without two sizes on both processors.
std::string describeCrossovers(const TrialList& trials);

/// "the GPU wins from 1920x1080 on", for one figure.
std::string describeCrossover(const std::vector<SizeStep>& steps, Figure figure);

} // namespace jetdyno
