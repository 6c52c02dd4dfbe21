#pragma once

#include <QFrame>

class QLabel;

namespace jetdyno {

/// A strip that says what went wrong without blocking the window. Hidden while it has nothing to say.
class Notice : public QFrame {
    Q_OBJECT

public:
    explicit Notice(QWidget* parent = nullptr);

    void report(const std::string& problem);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_text;
};

} // namespace jetdyno
