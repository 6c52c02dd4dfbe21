#pragma once

#include <QScrollArea>

namespace jetdyno {

class FormSection;
class ImagePanel;
class ProcessorSection;
class SettingsModel;

/// The controls for everything that decides what is measured, from the images down.
class SideBar : public QScrollArea {
    Q_OBJECT

public:
    explicit SideBar(SettingsModel& settings, QWidget* parent = nullptr);

    ImagePanel& images() const { return *m_images; }
    ProcessorSection& processors() const { return *m_processors; }

    /// Makes a value that is still being typed count.
    void commitTyping();

private:
    void display();

    SettingsModel& m_settings;
    ImagePanel* m_images;
    FormSection* m_launch;
    ProcessorSection* m_processors;
    std::vector<FormSection*> m_sections;
    /// Widgets that show only for a board that has power modes.
    std::vector<QWidget*> m_powerWidgets;
};

} // namespace jetdyno
