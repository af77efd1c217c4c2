#include "core/system/text_file.h"
#include "tests/views/window_driver.h"
#include "views/common/translation.h"
#include "views/panels/findings_panel.h"
#include "views/window/banner.h"
#include "views/window/welcome_page.h"

using namespace opscope;

/// Getting in and out.
class WindowTest : public WindowDriver {
    Q_OBJECT

private slots:
    void init() { startOnTheFaultyModel(); }
    void cleanup() { quit(); }

    void oneClickOnTheWelcomePageExplainsAFault_data()
    {
        QTest::addColumn<QString>("title");
        QTest::addColumn<QString>("cause");
        for (const auto& [example, cause] :
             std::views::zip(Example::all(), std::array{"layout", "attribute", "overflow"}))
            QTest::newRow(cause) << example.title << cause;
    }

    void oneClickOnTheWelcomePageExplainsAFault()
    {
        QFETCH(QString, title);
        QFETCH(QString, cause);
        start();
        clickLink(child<WelcomePage>(), title);
        QTRY_VERIFY(m_window->run().results().isComplete);
        settle();
        QVERIFY(!child<FindingsPanel>()->viewport()->visibleRegion().isEmpty());
        QVERIFY(child<FindingsPanel>()->toPlainText().contains(cause + ", confirmed by replay"));
    }

    void everyPanelIsReachedByKeyboardAndFitsASmallScreen()
    {
        press(Qt::Key_F5);
        const int graphHeight = m_window->graph().height();
        for (const char key : std::string_view("1234567890-")) {
            press(static_cast<Qt::Key>(key), Qt::AltModifier);
            QTRY_VERIFY(!m_window->graph().hasFocus());
            const QWidget* focused = QApplication::focusWidget();
            QVERIFY(focused->isVisible() && m_window->rect().contains(focused->mapTo(m_window.get(), QPoint())));
            QVERIFY(QRect(0, 0, 1366, 700).contains(QRect({}, m_window->minimumSizeHint())));
            press(Qt::Key_G, Qt::ControlModifier);
            QVERIFY(m_window->graph().hasFocus());
            QCOMPARE(m_window->graph().height(), graphHeight);
        }
        press(Qt::Key_F1);
        QCOMPARE(child<QTreeWidget>("shortcutList")->findItems("F11", Qt::MatchRecursive, 1).size(), 1);
    }

    void anEmptyListSaysHowToFillIt()
    {
        const auto* hint = child<QTreeView>("layerTable")->findChild<QLabel*>("emptyHint");
        QVERIFY(hint->isVisible());
        press(Qt::Key_F11);
        QVERIFY(!hint->isVisible());
    }

    void eachMenuItemHasALetterOfItsOwn()
    {
        for (const QAction* menu : m_window->menuBar()->actions()) {
            QSet<QKeySequence> taken{{}};
            for (const QAction* item : menu->menu()->actions()) {
                QVERIFY2(item->isSeparator() || !taken.contains(QKeySequence::mnemonic(item->text())),
                         qPrintable(item->text()));
                taken << QKeySequence::mnemonic(item->text());
            }
        }
    }

    void speaksSimplifiedChinese()
    {
        QObject owner;
        installTranslation(&owner, QLocale("zh_CN"));
        start();
        open(m_faulty);
        press(Qt::Key_F5);
        QCOMPARE(m_window->menuBar()->actions()[0]->text(), "文件(&F)");
        QVERIFY(child<FindingsPanel>()->toPlainText().contains("滑动窗口，已经重放证实"));
    }

    void takesInputsFromTheDialog()
    {
        QImage red(12, 12, QImage::Format_RGB32);
        red.fill(Qt::red);
        const QString path = qs((m_scratch / "red.png").native());
        red.save(path);
        open({m_scratch.model("image.onnx", "g (float[1,3,4,4] x) => (y) { y = Neg (x) }")});
        press(Qt::Key_I, Qt::ControlModifier);
        QTest::keyClicks(child<QLineEdit>("allInputs"), path);
        child<QLineEdit>("seed")->selectAll();
        QTest::keyClicks(child<QLineEdit>("seed"), "42");
        auto* order = child<QComboBox>("channelOrder");
        QTest::keyClick(order, Qt::Key_Down);
        order->setFocus();
        for (const char* text : {"1", "5", "2, 2, 10"}) { // The scale, the mean and the deviation.
            QTest::keyClick(order->window()->focusWidget(), Qt::Key_Tab);
            QTest::keyClicks(order->window()->focusWidget(), text);
        }
        QTest::keyClick(order->window()->focusWidget(), Qt::Key_Return);
        activate();
        press(Qt::Key_F5);
        QCOMPARE(m_document->request().inputs.seed, 42);
        const auto pixels = m_window->run().results().plan->inputs.samples[0][0].tensor().values<float>();
        QCOMPARE(std::pair(pixels.front(), pixels.back()), std::pair(-2.5F, 25.0F));
    }

    void savesAndReopensAWorkspace()
    {
        click("fc");
        press(Qt::Key_F9);
        const QString path = qs((m_scratch / "saved.opscope").native());
        pressAndAnswer(Qt::Key_S, Qt::ControlModifier, path);
        QTRY_VERIFY(m_window->banner().message().startsWith("Wrote"));
        open({m_faulty.reference});

        QMimeData dropped;
        dropped.setUrls({QUrl::fromLocalFile(path)});
        QDragEnterEvent enter(QPointF(200, 200), Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QDropEvent drop({200, 200}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QApplication::sendEvent(m_window.get(), &enter);
        QApplication::sendEvent(m_window.get(), &drop);
        settle();
        press(Qt::Key_F5);
        QCOMPARE(next(), "Gemm 'fc'");
        QCOMPARE(culprits(), "pool");
    }

    void aLargerModelWithABreakpointReplacesASmallOne()
    {
        click("softmax");
        press(Qt::Key_F9);
        saveWorkspace(m_document->workspace(), m_scratch / "larger.opscope");
        open({m_scratch.model("small.onnx", "g (float[2] x) => (y) { y = Neg (x) }")});
        open({m_scratch / "larger.opscope"});
        QVERIFY(marksOf("softmax").hasBreakpoint);
    }

    void offersToReloadANewExport()
    {
        click("fc");
        press(Qt::Key_F9);
        m_scratch.model("wrong.onnx", replaced(classifier, R"(["flatten"] f = Flatten (a))",
                                               R"(same = Identity (a) ["flatten"] f = Flatten (same))"));
        QTRY_VERIFY(m_window->banner().message().contains("has changed"));
        QTest::mouseClick(child<QPushButton>("bannerAction"), Qt::LeftButton);
        settle();
        press(Qt::Key_F5);
        QCOMPARE(next(), "Gemm 'fc'");
        QCOMPARE(culprits(), "");
    }

    void aBadFileLeavesTheWindowUsable()
    {
        open({m_scratch.write("bad.onnx", "not a model")});
        QVERIFY(m_window->banner().isError() &&
                m_window->banner().message().contains("bad.onnx: is not an ONNX model"));
        press(Qt::Key_F5);
        QCOMPARE(culprits(), "pool");
    }

    void extractsAReproducerThatShowsTheFault()
    {
        const auto folder = m_scratch / "reproducer";
        create_directory(folder);
        click("pool");
        chooseAndAnswer(Qt::Key_N, Qt::Key_X, folder);
        QVERIFY2(m_window->banner().message().startsWith("Wrote 1 node"), qPrintable(m_window->banner().message()));
        QCOMPARE(culpritsOf(resultsOf({.model = folder / "model.onnx", .reference = folder / "test_data_set_0"})),
                 "pool");
    }

    void savesEachKindOfReport()
    {
        press(Qt::Key_F5);
        for (const auto& [name, content] :
             {std::pair{"report.html", "<svg"}, {"report.csv", "origin"}, {"report.json", "\"window\""}}) {
            chooseAndAnswer(Qt::Key_F, Qt::Key_P, m_scratch / name);
            QTRY_VERIFY(m_window->banner().message().contains(name));
            QVERIFY(joined(readLines(m_scratch / name)).contains(content));
        }
    }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
