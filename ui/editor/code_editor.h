#pragma once

#include <QPlainTextEdit>

#include <set>

namespace jetdyno {

class CudaHighlighter;

/// CUDA source with colours, line numbers, and marks on the lines that do not compile.
class CodeEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit CodeEditor(QWidget* parent = nullptr);

    /// As it was typed, where toPlainText() would change a no-break space.
    QString code() const;
    /// Keeps the place, and can be undone.
    void replaceCode(const QString& code);
    /// Lines count from 1.
    void goToLine(int line);
    void markLines(std::set<int> lines);

signals:
    void saveRequested();

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void layOutGutter();
    void paintGutter();
    void shadeLines();

    QWidget* m_gutter;
    CudaHighlighter* m_highlighter;
    std::set<int> m_marked;
};

QFont codeFont(const QWidget& widget);

} // namespace jetdyno
