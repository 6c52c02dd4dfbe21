#pragma once

#include "core/commands/export.h"

namespace jetdyno {

/// Each function throws InputError.

/// Settles which images to load, and refuses what the workload cannot take before any is loaded.
ImageSource chooseImages(const ImageSource& asked, const Selection& selection, const Catalogue& catalogue,
                         const ExportFiles& files, CommandObserver& observer);

/// Also refuses whatever is wrong with the selection or the files, so that no password is asked for in vain. A
/// user's kernel becomes the version that settleSource() gives.
ImageSet loadInputs(const CommandContext& context, const ImageSource& images, Selection& selection,
                    const ExportFiles& files);

/// Throws what measuring would, as far as that is known before the board is in the selection's power profile.
void requireRunnable(const RunSettings& settings, const ImageSet& inputs, const Catalogue& catalogue,
                     const Machine& machine);

/// The files that a run of this selection reads.
std::vector<std::string> filesRead(const ImageSource& images, const Selection& selection);
/// The files that these trials ran on.
std::vector<std::string> filesRead(const std::vector<Trial>& trials);

} // namespace jetdyno
