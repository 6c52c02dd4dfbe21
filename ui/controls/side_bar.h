#pragma once

#include "core/measure/sampling.h"
#include "core/workload/selection.h"

#include <QScrollArea>

namespace jetdyno {

class ImagePanel;
class MeasuringSection;
class PowerSection;
class ProcessorSection;
class WorkloadSection;

/// Everything that decides what is measured, from the images down.
class SideBar : public QScrollArea {
    Q_OBJECT

public:
    explicit SideBar(const Catalogue& catalogue, QWidget* parent = nullptr);

    ImagePanel& images() const { return *m_images; }
    ProcessorSection& processors() const { return *m_processors; }
    const Workload& workload() const;

    Selection selection() const;
    Sampling sampling() const;
    /// Does not count as a change by the user.
    void display(const Selection& selection, const Sampling& sampling);
    /// The controls are disabled until there is one. They keep their settings as far as it allows.
    /// `ownState` is unset while the board is in a profile of ours, which is not what "as it is" stands for.
    void setMachine(const Machine& machine, const PowerModes& modes, const std::optional<PowerState>& ownState);

    /// Makes a value that is still being typed count.
    void commitTyping();

signals:
    void changed();

private:
    /// Offers the memory modes and the inputs that the workload and its parameters allow.
    void followWorkload();

    ImagePanel* m_images;
    WorkloadSection* m_workload;
    ProcessorSection* m_processors;
    PowerSection* m_power;
    MeasuringSection* m_measuring;
    QWidget* m_powerRule = nullptr;
    /// What was asked for before the machine was known, and so before defaults could be filled in.
    std::optional<Selection> m_awaitingMachine = Selection{};
};

} // namespace jetdyno
