#pragma once

#include "core/trial/recording.h"

class QString;
class QWidget;

namespace jetdyno {

/// Opens a dialog that sets the times of two recordings side by side. Throws InputError if they cannot be compared.
void showRecordingComparison(const Recording& before, const QString& beforeName, const Recording& after,
                             const QString& afterName, QWidget* parent);

} // namespace jetdyno
