#pragma once

class QWidget;

namespace jetdyno {

/// Moves the focus on in the order in which the controls are seen. Qt's own order is that of their making, and controls
/// come and go with each workload and kernel. Returns whether there is any to move to.
bool focusNextAsSeen(QWidget& window, bool forwards);

} // namespace jetdyno
