#include "tests/views/window_driver.h"
#include "views/panels/findings_panel.h"
#include "views/panels/inspector.h"

using namespace opscope;

/// Running, stopping and changing a run.
class SteppingTest : public WindowDriver {
    Q_OBJECT

private slots:
    void init() { startOnTheFaultyModel(); }
    void cleanup() { quit(); }

    void steppingByKeyboardMarksTheFaultyNode()
    {
        press(Qt::Key_F11);
        press(Qt::Key_F10);
        QCOMPARE(marksOf("relu1").status, Status::Match);
        QVERIFY(!marksOf("pool").status);
        QCOMPARE(m_window->graph().overlay().current, m_window->graph().boxOf(node("pool")));

        press(Qt::Key_F11);
        QCOMPARE(marksOf("pool").status, Status::Origin);
        const Rect box = m_window->graph().boxOf(node("pool"))->rect;
        const QPoint header = m_window->graph().toView({box.x + 4, box.y + 11}).toPoint();
        QCOMPARE(m_window->graph().grab().toImage().pixelColor(header), Theme(m_window->palette()).of(Status::Origin));

        press(Qt::Key_F10, Qt::ShiftModifier);
        QVERIFY(!marksOf("pool").status && culprits().isEmpty());
        press(Qt::Key_F5);
        QCOMPARE(marksOf("softmax").status, Status::Inherited);
        press(Qt::Key_F5, Qt::ShiftModifier);
        QVERIFY(!marksOf("conv1").status);
    }

    void stopsAtBreakpoints()
    {
        click("add");
        press(Qt::Key_F9);
        QVERIFY(marksOf("add").hasBreakpoint);
        press(Qt::Key_9, Qt::AltModifier);
        QTest::mouseClick(child<QCheckBox>("breakOnDivergence"), Qt::LeftButton, {}, {8, 8});
        QTest::keyClicks(child<QLineEdit>("breakOnTypes"), "Softmax");
        for (const char* stop : {"Conv 'conv2'", "Add 'add'", "Softmax 'softmax'", "nothing"}) {
            press(Qt::Key_F5);
            QCOMPARE(next(), stop);
        }
        click("relu1");
        press(Qt::Key_F10, Qt::ControlModifier);
        QCOMPARE(next(), "Relu 'relu1'");
    }

    void stepsIntoOutOfAndOverBodiesAndPauses()
    {
        const std::string loop = R"(g (float[4] x) => (y) <int64 trips = {TRIPS}> { ["first"] a = Neg (x)
            b = Loop (trips, , a) <body = body (int64 i, bool go, float[4] v) => (bool go, float[4] w) { ["inner"] w = Sin (v) }>  ["last"] y = Abs (b) })";
        open({.model = m_scratch.model("loop.onnx", replaced(loop, "TRIPS", "3")), .reference = "ort"});
        press(Qt::Key_F11);
        press(Qt::Key_F11);
        QCOMPARE(next(), "Sin 'inner', iteration 1");
        QVERIFY(child<QLabel>("status")->text().contains("iteration 1"));
        press(Qt::Key_F11, Qt::ShiftModifier);
        QCOMPARE(next(), "Abs 'last'");
        press(Qt::Key_F5, Qt::ShiftModifier);
        press(Qt::Key_F10);
        press(Qt::Key_F10);
        QCOMPARE(next(), "Abs 'last'");

        open({.model = m_scratch.model("long.onnx", replaced(loop, "TRIPS", "900000")), .reference = "ort"});
        delete child<QTreeView>("layerTable")->findChild<QAbstractItemModelTester*>(); // It would walk every row.
        QTest::keyClick(m_window->windowHandle(), Qt::Key_F5);
        QTRY_VERIFY(m_window->run().position() > 0);
        bool hasArrived = false; // What waits behind the run must outlive the pause.
        m_window->run().fetch(0, this, [&](const StepValues&) { hasArrived = true; });
        press(Qt::Key_F6);
        QVERIFY(hasArrived);
        QVERIFY(next().starts_with("Sin 'inner'"));
    }

    void whatIfsCanBeUndoneAndRedone()
    {
        click("pool");
        answerWith("1, 1, 1, 1");
        clickLink(child<Inspector>(), "pads");
        activate();
        settle();
        QCOMPARE(next(), "MaxPool 'pool'");
        const auto culpritsAfter = [&](Qt::Key key, Qt::KeyboardModifiers modifiers) {
            press(key, modifiers);
            press(Qt::Key_F5);
            return culprits();
        };
        QCOMPARE(culpritsAfter(Qt::Key_Z, Qt::ControlModifier), "pool");
        QCOMPARE(culpritsAfter(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier), "");
        QCOMPARE(culpritsAfter(Qt::Key_Z, Qt::ControlModifier), "pool");
        QCOMPARE(culpritsAfter(Qt::Key_F3, {}), "");

        click("fc");
        pressAndAnswer(Qt::Key_F4, {}, "cpu:");
        press(Qt::Key_F5);
        QCOMPARE(m_window->run().results().layers[7].record.device, "cpu:f64");
    }

    void takesAValueFromAFile()
    {
        click("pool");
        chooseAndAnswer(Qt::Key_N, Qt::Key_F, m_scratch.npz("right.npz", tensorsOf(m_faulty.reference)));
        press(Qt::Key_F5);
        QVERIFY(m_window->run().results().isComplete && culprits().isEmpty() && marksOf("pool").isEdited);
    }

    void aVendorsNodeCanTakeTheReferencesValue()
    {
        open({.model = m_scratch.model("vendor.onnx", replaced(classifier, "Relu (c2)", "local.Secret (c2)")),
              .reference = m_scratch.npz("right.npz", tensorsOf(m_faulty.reference))});
        press(Qt::Key_F5);
        click("relu2");
        press(Qt::Key_F3);
        QVERIFY(marksOf("relu2").isEdited);
    }

    void appliesAFindingsRepair()
    {
        press(Qt::Key_F5);
        QTRY_VERIFY(child<FindingsPanel>()->toHtml().contains("<img"));
        clickLink(child<FindingsPanel>(), "Apply");
        settle();
        QVERIFY(m_window->run().results().isComplete && culprits().isEmpty() && marksOf("pool").isEdited);
    }
};

QTEST_MAIN(SteppingTest)
#include "stepping_test.moc"
