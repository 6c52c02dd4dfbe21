#pragma once

#include "core/trial/recording.h"

class QWidget;

namespace jetdyno {

/// Shows a recording's command and says how it will be run again. Returns whether the user agrees to that.
bool askToRunAgain(const Recording& recording, QWidget* parent);

} // namespace jetdyno
