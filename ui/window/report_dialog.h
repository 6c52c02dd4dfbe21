#pragma once

#include "core/export/session_report.h"
#include "ui/common/dialog.h"

class QCheckBox;

namespace jetdyno {

/// Asks what a report may give away, and whether it goes to a file or to the clipboard.
class ReportDialog : public Dialog {
    Q_OBJECT

public:
    ReportDialog(bool hasSource, bool hasProgram, QWidget* parent);

    std::set<Private> included() const;
    bool wantsClipboard() const { return m_wantsClipboard; }

private:
    std::map<Private, QCheckBox*> m_boxes;
    bool m_wantsClipboard = false;
};

} // namespace jetdyno
