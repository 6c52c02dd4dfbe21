#include "app/window/script.h"
#include "kernels/catalogue.h"
#include "kernels/local_machine.h"

#include <QApplication>

#include <clocale>

namespace jetdyno {
namespace {

int runWindow(int argc, char** argv)
{
    const std::optional<WindowOptions> parsed = parseWindowOptions(argc, argv);
    if (!parsed)
        return 0;
    const WindowOptions& options = *parsed;

    const bool hasDisplay =
        !(environmentValue("DISPLAY") + environmentValue("WAYLAND_DISPLAY") + environmentValue("QT_QPA_PLATFORM"))
             .empty();
    if (!hasDisplay && options.run.files.screenshot.empty())
        throw InputError("there is no display to open a window on; jetdyno-cli runs in a terminal");
    if (!hasDisplay)
        qputenv("QT_QPA_PLATFORM", "offscreen");

    int qtArgumentCount = 1;
    const QApplication application(qtArgumentCount, argv);
    // Qt has taken the user's locale, in which the C library and NVRTC might write and expect decimal commas.
    std::setlocale(LC_NUMERIC, "C"); // NOLINT(concurrency-mt-unsafe): no thread of ours has started
    QApplication::setApplicationName("jetdyno");
    QApplication::setDesktopFileName("jetdyno");
    MainWindow window(builtInWorkloads(), openLocalRunner, options.startup);
    if (options.size || !options.run.files.screenshot.empty())
        window.resize(options.size.value_or(QSize(1280, 720)));
    Script script(window, options);
    window.show();
    return QApplication::exec();
}

} // namespace
} // namespace jetdyno

int main(int argc, char** argv)
{
    try {
        return jetdyno::runWindow(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", jetdyno::messageOf(error).c_str());
        return 2;
    }
}
