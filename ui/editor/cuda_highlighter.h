#pragma once

#include <QPalette>
#include <QSyntaxHighlighter>

#include <array>

namespace jetdyno {

class CudaHighlighter : public QSyntaxHighlighter {
    Q_OBJECT

public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

    void setPalette(const QPalette& palette);

protected:
    void highlightBlock(const QString& line) override;

private:
    /// In the order of the pattern's groups.
    enum Kind { Comment, Text, Directive, Cuda, Keyword, Number, KindCount };

    std::array<QColor, KindCount> m_colours;
};

} // namespace jetdyno
