#include "core/image/image_file.h"
#include "core/session/session.h"
#include "core/support/files.h"
#include "tests/ui/window_driver.h"
#include "ui/common/colours.h"
#include "ui/common/qt_text.h"
#include "ui/controls/side_bar.h"
#include "ui/images/image_panel.h"
#include "ui/plots/charts_panel.h"
#include "ui/preview/preview_pane.h"
#include "ui/preview/preview_panel.h"
#include "ui/preview/preview_render.h"
#include "ui/trials/trial_table.h"
#include "ui/window/results_view.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QListWidget>
#include <QMenu>
#include <QSpinBox>
#include <QTest>
#include <QXmlStreamReader>

#include <sched.h>

namespace jetdyno::test {

class WindowTest : public QObject {
    Q_OBJECT

    /// Each test gets its own settings, sessions and files.
    struct Home {
        TemporaryFolder folder;
        ScopedVariable data{"XDG_DATA_HOME", folder / "data"};
        StandIn standIn{"orin"};
    };
    std::unique_ptr<Home> m_home;

    std::string path(const std::string& name) const { return m_home->folder / name; }

    QString writeBurst(int frames)
    {
        std::filesystem::create_directory(path("burst"));
        for (int frame = 0; frame < frames; ++frame)
            writeImage(path("burst/" + std::to_string(frame) + ".png"), renderScene({90, 60, rgb8}, frame)->view());
        return toQt(path("burst"));
    }

    static int pixelsNear(const QImage& image, const QColor& colour)
    {
        int count = 0;
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                const QRgb pixel = image.pixel(x, y);
                count += std::abs(qRed(pixel) - colour.red()) + std::abs(qBlue(pixel) - colour.blue()) < 30 ? 1 : 0;
            }
        }
        return count;
    }

private slots:
    void initTestCase() { QApplication::setAttribute(Qt::AA_DontUseNativeDialogs); }

    void init()
    {
        m_home = std::make_unique<Home>();
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, toQt(path("config")));
    }

    void cleanup() { m_home.reset(); }

    void racesFivePhotographsAndExportsTheResults()
    {
        WindowDriver user;
        const QAbstractItemModelTester modelRules(&user.window().session().model());
        user.answerDialog("openFolder", writeBurst(5).toStdString());
        user.waitUntilIdle();
        QCOMPARE(user.text("imageSummary"), "5 × 90x60 8-bit RGB");
        user.type("blockX", 32);
        user.type("blockY", 4);
        user.click("autoGrid");
        user.type("gridX", 3);
        user.click("zero-copy");
        user.click("pinned");
        user.run();

        QCOMPARE(user.trials().size(), 2U);
        QCOMPARE(describe(user.trials()[1].config), "GPU tuned, zero-copy, 32x4, grid 3x1");
        QCOMPARE(user.trials()[1].status(), "ok");
        QVERIFY(user.text("headline").contains("host to host"));
        QCOMPARE(user.window().results().previews().outputs().difference->pixels, 0U);
        QCOMPARE(readSession(user.window().session().path().toStdString()).trials.size(), 2U);

        user.answerDialog("exportTrials", path("trials"));
        QVERIFY(toQt(readFile(path("trials.csv"))).contains("gpu,tuned,zero-copy,32x4,3x1"));
        user.answerDialog("exportSamples", path("samples.csv"));
        QCOMPARE(split(readFile(path("samples.csv")), '\n').size(),
                 user.trials()[0].samples.size() + user.trials()[1].samples.size() + 2);
        user.answerDialog("export-gpu", path("output.png"));
        QTRY_VERIFY(QFile::exists(toQt(path("output.png"))));
        QCOMPARE(describe(readImage(path("output.png"))->format()), "90x60 8-bit RGB");
    }

    void exportsEveryChartInEveryFormatEvenIfNeverShown()
    {
        WindowDriver user;
        user.run();
        for (const ChartKind kind : allValues<ChartKind>()) {
            const std::string stem = path(nameOf(kind));
            for (const char* extension : {".png", ".svg", ".pdf"})
                user.answerDialog("export-" + toQt(nameOf(kind)), stem + extension);
            const QImage picture(toQt(stem + ".png"));
            QCOMPARE(picture.size(), QSize(1920, 1080));
            const QImage plotArea = picture.copy(0, 160, 1920, 900);
            for (const Processor processor : allValues<Processor>())
                QVERIFY2(pixelsNear(plotArea, Colours(lightPalette()).of(processor)) > 20, stem.c_str());
            QXmlStreamReader svg(QByteArray::fromStdString(readFile(stem + ".svg")));
            QVERIFY(svg.readNextStartElement());
            QVERIFY(svg.readElementText(QXmlStreamReader::IncludeChildElements).contains("GPU"));
            QVERIFY(!svg.hasError());
            QCOMPARE(readFile(stem + ".pdf").substr(0, 5), "%PDF-");
        }
    }

    void checksGeometryAgainstPresetsWithoutAGpu()
    {
        const NoGpu noGpu;
        WindowDriver user;
        QVERIFY(!user.find<QCheckBox>("onGpu").isEnabled());
        QVERIFY(user.text("unavailable").contains("no NVIDIA driver"));
        user.type("blockX", 1024);
        QVERIFY(user.text("geometryFigures").contains("67% occupancy, limited by threads per SM"));
        user.choose("device", "Jetson Nano");
        QVERIFY(user.text("geometryFigures")
                    .contains("3,072 threads for 2,700 items\n100% covered, assuming 32 registers\n100% occupancy"));
        user.type("blockY", 2);
        QVERIFY(user.text("geometryFinding").contains("2048 threads"));
        user.type("blockY", 1);
        user.run();
        QVERIFY(user.text("headline").startsWith("CPU takes"));
    }

    void showsWhyAMemoryModeIsUnavailable()
    {
        const StandIn nano("nano");
        WindowDriver user;
        QVERIFY(!user.find<QCheckBox>("registered").isEnabled());
        QVERIFY(user.text("unavailable").contains("Xavier and later"));
        QTRY_VERIFY(user.text("geometryFigures").contains("40 registers"));
    }

    void buildsControlsFromTheWorkloadsDeclaration()
    {
        WindowDriver user;
        user.choose("workload", "intensity");
        user.choose("formula", "sum");
        user.click("naive");
        user.click("onCpu");
        user.press(Qt::Key_R, Qt::ControlModifier);
        user.waitUntilIdle();
        QCOMPARE(user.trials().size(), 2U);
        QCOMPARE(describeWorkload(user.trials()[1].config), "intensity formula=sum");
        QCOMPARE(user.trials()[1].config.variant, "naive");
    }

    void placesThreadsOnTypedCores()
    {
        WindowDriver user;
        const int core = ::sched_getcpu();
        auto& box = user.find<QComboBox>("cores");
        QTest::keyClick(&box, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(&box, QString::number(core));
        user.run();
        QCOMPARE(describeSetup(user.trials().at(0).config), "1 thread on " + std::to_string(core));
        QCOMPARE(user.trials()[0].conditions.coresUsed, CoreSet{core});
        QTest::keyClicks(&box, "x");
        user.run();
        QVERIFY(user.text("noticeText").contains("Unknown core set"));
    }

    void badInputIsNamedAndLosesNothing()
    {
        WindowDriver user;
        user.run();
        user.drop({toQt(m_home->folder.write("<b>notes.png", "not a picture"))});
        QVERIFY(user.text("noticeText").contains("<b>notes.png': it is not an image"));
        QVERIFY(user.text("imageSummary").contains("5 × 160x90"));
        user.drop({toQt(m_home->folder.write("x.jetdyno", "{}"))});
        QVERIFY(user.text("noticeText").contains("not a jetdyno session"));

        const QString burst = writeBurst(2);
        m_home->folder.write("burst/odd.pgm", "P2 1 1 255\n1\n");
        user.drop({burst});
        user.run();
        QVERIFY(user.text("noticeText").contains("'odd.pgm' is 1x1"));
        QCOMPARE(user.trials().size(), 2U);

        auto& list = user.find<QListWidget>("images");
        list.setFocus();
        QTest::keyClick(&list, Qt::Key_End);
        QTest::keyClick(&list, Qt::Key_Delete);
        user.click("naive");
        user.click("autoGrid");
        user.type("gridX", 1);
        QVERIFY(user.text("geometryFinding").contains("without a thread"));
        user.run();
        QCOMPARE(user.trials().size(), 6U);
        QCOMPARE(user.trials().back().failure->id, "grid-undersized");
        QVERIFY(user.text("detail").contains("failed: grid 1x1 leaves"));
    }

    void drawsWhileRunningAndStopKeepsWhatWasMeasured()
    {
        for (const bool quiet : {true, false}) {
            Startup endless = WindowDriver::quickStartup();
            endless.sampling.samples = mostSamples;
            endless.sampling.quiet = quiet;
            WindowDriver user(endless);
            user.click("run");
            user.waitUntil([&] {
                return user.window().results().charts().view(ChartKind::Histogram).shownChart().curves.size() == 2;
            });
            QVERIFY(user.text("headline").startsWith("So far"));
            user.press(Qt::Key_Escape);
            user.waitUntilIdle();
            const Session saved = readSession(user.window().session().path().toStdString());
            QCOMPARE(saved.trials.size(), 2U);
            QCOMPARE(saved.trials[1].stopReason, StopReason::Stopped);
            QCOMPARE(saved.trials[1].conditions.quiet, quiet);
            QCOMPARE(saved.trials[1].samples.size(), user.trials()[1].samples.size());
        }
    }

    void liveModeMeasuresWhatChangedAndTheNewestRequestWins()
    {
        WindowDriver user;
        user.click("live");
        user.waitUntilIdle();
        QCOMPARE(user.trials().size(), 2U);
        for (int width = 32; width <= 128; width += 32)
            user.type("blockX", width);
        user.waitUntilIdle();
        QCOMPARE(user.trials().back().config.block.x, 128);
        const std::vector<NumberedTrial> shown = user.window().results().shownTrials();
        QCOMPARE(shown.size(), 2U);
        QVERIFY(shown[0].number <= 2 && shown[0].trial->config.processor == Processor::Cpu);
        QCOMPARE(shown[1].trial, &user.trials().back());
        QCOMPARE(readSession(user.window().session().path().toStdString()).trials.size(), user.trials().size());
    }

    void rowsSortOverlayAndRestoreTheirSettings()
    {
        WindowDriver user;
        user.type("blockX", 64);
        user.run();
        user.choose("workload", "median");
        user.click("streamed");
        user.run();
        QCOMPARE(user.trials().size(), 5U);

        user.clickRow(0);
        user.clickRow(1, Qt::ControlModifier);
        user.clickRow(4, Qt::ControlModifier);
        QTRY_COMPARE(user.window().results().charts().view(ChartKind::Histogram).shownChart().legend.size(), 3U);

        QHeaderView& header = *user.window().results().table().horizontalHeader();
        QTest::mouseClick(header.viewport(), Qt::LeftButton, {},
                          {header.sectionViewportPosition(TrialModel::Number) + 12, 8});
        user.doubleClickRow(3);
        const Selection restored = user.window().sideBar().selection();
        QCOMPARE(restored.workload, "mean");
        QCOMPARE(toText(*restored.block), "64x1");
        QCOMPARE(restored.memoryModes, std::vector{MemoryMode::Pinned});
    }

    void chartsZoomExplainAndSwitchToLog()
    {
        WindowDriver user;
        user.run();
        user.press(Qt::Key_2, Qt::ControlModifier);
        ChartView& view = user.window().results().charts().view(ChartKind::BoxPlot);
        QTRY_VERIFY(view.tooltipAt({view.width() / 2, view.height() / 4}).contains("median"));
        const auto span = [&] { return view.shownChart().x.range.high - view.shownChart().x.range.low; };
        const double whole = span();
        QTest::keyClick(&view, Qt::Key_Plus);
        QCOMPARE(span(), whole / 2);
        QTest::mouseDClick(view.viewport(), Qt::LeftButton);
        QCOMPARE(span(), whole);
        user.click("logTime");
        user.choose("figure", "Kernel");
        QCOMPARE(view.shownChart().x.scale, Scale::LogTime);
        QCOMPARE(view.shownChart().x.title, "Kernel alone");
    }

    void previewsAreLinkedAndShowPixelValues()
    {
        WindowDriver user;
        user.run();
        const QList<PreviewPane*> panes = user.window().findChildren<PreviewPane*>();
        QTest::keyClick(panes[0], Qt::Key_Plus);
        QTest::keyClick(panes[0], Qt::Key_Right);
        QCOMPARE(panes[3]->viewport().zoom, 2.0);
        QVERIFY(panes[2]->viewport().centre.x() > 0.5);

        emit panes[0]->probeRequested(QPoint(3, 4));
        const ImageView output = user.window().results().previews().outputs().sides.at(Processor::Gpu).image->view();
        QVERIFY(panes[2]->caption().startsWith(QString("(3, 4)  %1 ").arg(valueAt(output, 3, 4, 0))));
    }

    void oneWrongPixelShowsInAReducedDifference()
    {
        const SharedImage right = renderScene({2000, 1000, gray8}, 0);
        auto wrong = std::make_shared<Image>(right->format());
        copyPixels(right->view(), wrong->mutableView());
        wrong->mutableView().row<std::uint8_t>(777)[1234] ^= 1U;
        const Outputs outputs{{{Processor::Cpu, {right, {}}}, {Processor::Gpu, {wrong, {}}}},
                              compareImages(right->view(), wrong->view()),
                              differenceMap(right->view(), wrong->view(), Outputs::differenceTile)};
        const QImage reduced = renderDifference(outputs, {0, 0, 2000, 1000}, {200, 100});
        QCOMPARE(qRed(reduced.pixel(123, 77)), 255);
        QCOMPARE(qRed(reduced.pixel(20, 20)), 0);
    }

    void sessionsAndSettingsComeBack()
    {
        {
            WindowDriver user;
            user.drop({writeBurst(3)});
            user.click("unified");
            user.type("blockX", 96);
            user.run();
            user.answerDialog("saveSession", path("kept"));
            user.find<QAction>("theme-dark").trigger();
            user.window().close();
        }
        WindowDriver user(Startup{});
        QVERIFY(Colours(user.window().palette()).isDark);
        QCOMPARE(user.find<QSpinBox>("blockX").value(), 96);
        auto& recent = user.find<QMenu>("recent");
        emit recent.aboutToShow();
        QCOMPARE(recent.actions().first()->text(), "kept.jetdyno");
        recent.actions().first()->trigger();
        user.waitUntilIdle();
        QCOMPARE(user.trials().size(), 3U);
        QCOMPARE(user.text("imageSummary"), "3 × 90x60 8-bit RGB");
        user.run();
        QCOMPARE(readSession(path("kept.jetdyno")).trials.size(), 6U);
    }

    void trialsThatCouldNotBeSavedAreSavedLater()
    {
        WindowDriver user;
        user.run();
        const std::string file = user.window().session().path().toStdString();
        std::filesystem::rename(file, path("aside"));
        std::filesystem::create_directory(file);
        user.run();
        QVERIFY(user.text("noticeText").contains("Save Session As"));
        QCOMPARE(user.text("sessionState"), "Not saved");
        std::filesystem::remove(file);
        std::filesystem::rename(path("aside"), file);
        user.window().session().saveAs(toQt(file));
        QCOMPARE(readSession(file).trials.size(), 4U);
    }

    void theNewestTrialsStayInView()
    {
        WindowDriver user;
        for (int run = 0; run < 6; ++run)
            user.run();
        const TrialTable& table = user.window().results().table();
        QVERIFY(table.viewport()->rect().contains(table.visualRect(table.model()->index(11, 0))));
        user.press(Qt::Key_N, Qt::ControlModifier);
        QVERIFY(user.trials().empty() && user.window().results().previews().outputs().sides.empty());
    }

    void anotherMachinesSessionIsShownButNeverAddedTo()
    {
        Machine other;
        other.hostName = "field-robot";
        const Trial trial = constructedTrial(Processor::Gpu, 1, 2, 3);
        writeSession(path("theirs.jetdyno"), other, {&trial});
        WindowDriver user;
        user.drop({toQt(path("theirs.jetdyno"))});
        QVERIFY(user.text("sessionState").contains("Recorded on field-robot"));
        user.click("onGpu");
        user.run();
        QCOMPARE(user.trials().size(), 1U);
        QCOMPARE(user.trials()[0].config.processor, Processor::Cpu);
        QCOMPARE(readSession(path("theirs.jetdyno")).trials.size(), 1U);
    }

    void theProgramRunsAndTakesAScreenshotFromItsCommandLine()
    {
        const ScopedVariable config("XDG_CONFIG_HOME", path("config"));
        const ProcessResult result =
            runProcess({siblingProgram("jetdyno"), "median", "--synthetic", "64x48", "--samples", "6", "--run", "--csv",
                        path("out.csv"), "--screenshot", path("shot.png")});
        QCOMPARE(result.status, 0);
        QCOMPARE(QImage(toQt(path("shot.png"))).size(), QSize(1280, 720));
        QVERIFY(toQt(readFile(path("out.csv"))).contains("median,size=3,gpu"));
        const NoGpu noGpu;
        QCOMPARE(
            runProcess({siblingProgram("jetdyno"), "--on", "gpu", "--run", "--screenshot", path("shot.png")}).status,
            2);
    }
};

} // namespace jetdyno::test

QTEST_MAIN(jetdyno::test::WindowTest)
#include "window_test.moc"
