#pragma once

#include "ui/bridge/run_update.h"

#include <QWidget>

namespace jetdyno {

class PreviewPane;

/// The input, each processor's output and their difference, with one zoom and pan for all four.
class PreviewPanel : public QWidget {
    Q_OBJECT

public:
    explicit PreviewPanel(QWidget* parent = nullptr);

    /// Features are drawn over the `first` of the set.
    void setInput(const SharedImage& image, const QString& name, const SharedImage& first = {});
    void setOutputs(const Outputs& outputs);
    /// A program's launch has no input to show, and an output only if its layout is known.
    void setReplayed(bool isReplayed);
    void setHasGpu(bool hasGpu);
    void resetZoom();

    const Outputs& outputs() const { return m_outputs; }

protected:
    void changeEvent(QEvent* event) override;

private:
    void showOutput(Processor processor, const Outputs& previous);
    void showDifference();
    void colourTitles();

    PreviewPane* m_input;
    std::map<Processor, PreviewPane*> m_outputPanes;
    PreviewPane* m_difference;
    SharedImage m_firstInput;
    Outputs m_outputs;
    QSize m_inputSize;
    bool m_isReplayed = false;
    bool m_hasGpu = true;
};

} // namespace jetdyno
