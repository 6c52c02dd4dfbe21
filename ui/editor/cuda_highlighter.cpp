#include "ui/editor/cuda_highlighter.h"

#include "ui/common/colours.h"

#include <QRegularExpression>

namespace jetdyno {

void CudaHighlighter::setPalette(const QPalette& palette)
{
    const Colours colours(palette);
    const auto pick = [&](QRgb onLight, QRgb onDark) { return QColor(colours.isDark ? onDark : onLight); };
    m_colours = {colours.mutedText,        pick(0x0B7261, 0x7FD6B8), pick(0x8A5A00, 0xF0C05A),
                 pick(0x8A35B0, 0xD8A6F5), pick(0x1459A8, 0x79B8F8), pick(0xA8480F, 0xF5A873)};
    rehighlight();
}

void CudaHighlighter::highlightBlock(const QString& line)
{
    static const QRegularExpression pattern(
        R"((//.*|/\*.*?(?:\*/|$))|("(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])')|(^\s*#\s*\w+))"
        R"(|\b(__\w+|threadIdx|blockIdx|blockDim|gridDim|warpSize|dim3|atomic[A-Z]\w+)\b)"
        R"(|\b(auto|bool|break|case|class|const|constexpr|continue|default|do|else|enum|extern|false|for|if|inline|namespace|)"
        R"(nullptr|return|signed|sizeof|static|struct|switch|template|true|typedef|typename|unsigned|using|void|volatile|)"
        R"(while|size_t|u?int\d+_t|(?:u?char|u?short|u?int|u?long|float|double)[1-4]?)\b|(\.?\b\d[\w.]*))");
    constexpr int withinComment = 1;
    qsizetype start = 0;
    setCurrentBlockState(0);
    if (previousBlockState() == withinComment) {
        const qsizetype end = line.indexOf("*/");
        start = end < 0 ? line.size() : end + 2;
        setFormat(0, static_cast<int>(start), m_colours[Comment]);
        setCurrentBlockState(end < 0 ? withinComment : 0);
    }
    for (QRegularExpressionMatchIterator matches = pattern.globalMatch(line, start); matches.hasNext();) {
        const QRegularExpressionMatch match = matches.next();
        setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                  m_colours.at(match.lastCapturedIndex() - 1));
        if (match.captured().startsWith("/*") && !match.captured().mid(2).endsWith("*/"))
            setCurrentBlockState(withinComment);
    }
}

} // namespace jetdyno
