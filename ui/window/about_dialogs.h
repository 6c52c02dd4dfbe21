#pragma once

#include "core/board/machine.h"
#include "core/measure/ceilings.h"

class QWidget;

namespace jetdyno {

void showMachineDialog(QWidget& window, const Machine& machine, const Ceilings& ceilings);
void showAboutDialog(QWidget& window);

} // namespace jetdyno
