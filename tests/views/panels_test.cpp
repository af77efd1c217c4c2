#include "tests/views/window_driver.h"
#include "views/panels/chip_view.h"
#include "views/panels/error_chart.h"
#include "views/panels/precision_panel.h"
#include "views/tensor/tensor_viewer.h"

using namespace opscope;

/// The panels, and how they follow each other.
class PanelsTest : public WindowDriver {
    Q_OBJECT

private slots:
    void init() { startOnTheFaultyModel(); }
    void cleanup() { quit(); }

    void greysABackendThatCannotRun()
    {
        auto* picker = child<QComboBox>("backend");
        QTest::keyClick(m_window->windowHandle(), Qt::Key_O, Qt::AltModifier);
        const QModelIndex cuda = picker->model()->index(picker->findData("cuda"), 0);
        const auto found = m_document->environment().backends->get("cuda")->probe();
        QTRY_VERIFY(cuda.data(Qt::ToolTipRole).toString().contains(qs(found ? *found : found.error())));
        QCOMPARE(cuda.flags().testFlag(Qt::ItemIsEnabled), found.has_value());
    }

    void stepsThroughTheSimulatorsInstructions()
    {
        open({.model = m_faulty.reference, .backend = "npu", .reference = "ort"});
        QCOMPARE(child<QComboBox>("backend")->currentText(), "npu (simulated)");
        press(Qt::Key_F11);
        QCOMPARE(next(), "Conv 'conv2'"); // conv1, relu1 and pool were one step.
        QCOMPARE(m_window->graph().overlay().fused.size(), 1);
        press(Qt::Key_0, Qt::AltModifier);
        auto* list = child<QTreeView>("instructionList");
        const QAbstractItemModelTester tester(list->model());
        QStringList opcodes;
        QSet<QString> tiles;
        for (int row = 0; row < list->model()->rowCount(); ++row, QTest::keyClick(list, Qt::Key_Down)) {
            QCOMPARE(list->currentIndex().row(), row);
            opcodes << list->currentIndex().siblingAtColumn(2).data().toString();
            tiles << child<ChipView>()->accessibleDescription();
        }
        QVERIFY(opcodes.contains("MACC") && opcodes.contains("ACT.clip") && opcodes.contains("POOL.max") &&
                tiles.size() > 1);

        const QString fused = child<QLabel>("estimates")->text();
        QTest::mouseClick(child<QCheckBox>("fusion"), Qt::LeftButton, {}, {8, 8});
        settle();
        QVERIFY(m_window->graph().overlay().fused.empty() && next() == "Conv 'conv2'");
        QVERIFY(child<QLabel>("estimates")->text().contains("Estimated") &&
                child<QLabel>("estimates")->text() != fused);

        press(Qt::Key_6, Qt::AltModifier);
        QTRY_VERIFY(child<QCheckBox>("physical")->isVisible());
        QTest::keyClick(child<QCheckBox>("physical"), Qt::Key_Space);
        QVERIFY(child<QCheckBox>("physical")->isChecked());
        const auto* summary = child<QLabel>("tensorSummary");
        QTRY_VERIFY2(summary->text().contains("2x1x6x6x16"), qPrintable(summary->text()));
    }

    void ranksByPrecisionAndAppliesTheProposal()
    {
        open({.model = m_faulty.reference, .backend = "npu:int8", .reference = "ort"});
        press(Qt::Key_Minus, Qt::AltModifier);
        clickLink(child<PrecisionPanel>(), "Rank");
        clickLink(child<PrecisionPanel>(), "Apply");
        settle();
        const auto& layers = m_window->run().results().layers;
        QVERIFY(m_window->run().results().isComplete &&
                std::ranges::contains(layers, "npu", [](const Layer& layer) { return layer.record.device; }));
    }

    void setsTheTargetInTheBackendsDialog()
    {
        press(Qt::Key_B, Qt::ControlModifier);
        QTRY_COMPARE(child<QTreeWidget>("backendList")->topLevelItemCount(),
                     std::ssize(m_document->environment().backends->entries()));
        QTest::keyClick(child<QComboBox>("npuTarget"), Qt::Key_Down);
        QTest::keyClick(child<QComboBox>("npuTarget"), Qt::Key_Return);
        QCOMPARE(m_document->request().simulator.target, "edge");
    }

    void viewsTensors()
    {
        press(Qt::Key_F5);
        QTest::mouseDClick(&m_window->graph(), Qt::LeftButton, {}, pointOn("pool"));
        settle();
        auto* viewer = child<TensorViewer>();
        QVERIFY(viewer && !viewer->visibleRegion().isEmpty());
        QTRY_VERIFY(viewer->tensors() && viewer->tensors()->hasReference());
        const Metrics metrics = viewer->tensors()->deviation().metrics;
        QTest::mouseClick(child<QPushButton>("worstElement"), Qt::LeftButton);
        QVERIFY(child<QLabel>("tensorSummary")
                    ->text()
                    .contains(qs(formatted("[{}]", joined(coordinatesOf(metrics.worstElement, {2, 6, 6, 6}))))));

        answerWith(qs((m_scratch / "pool.npy").native()));
        QTest::mouseClick(child<QPushButton>("saveTensor"), Qt::LeftButton);
        QTRY_VERIFY(exists(m_scratch / "pool.npy"));
        QVERIFY(readDump(m_scratch / "pool.npy", m_document->model()).samples[0][0].tensor.read() ==
                viewer->tensors()->exact(Side::Ours));

        auto* mode = child<QComboBox>("tensorMode");
        QAbstractItemModel* values = viewer->findChild<QTableView*>()->model();
        const QAbstractItemModelTester tester(values);
        for (const int expected : {TensorViewer::Channels, TensorViewer::Values, TensorViewer::Histogram,
                                   TensorViewer::ChannelErrors, TensorViewer::Scatter}) {
            QTest::keyClick(mode, Qt::Key_Down);
            QCOMPARE(mode->currentIndex(), expected);
            QCOMPARE(values->rowCount(), expected == TensorViewer::Values ? 6 : 0);
            viewer->repaint();
        }
        QTest::keyClick(child<QComboBox>("readAs"), Qt::Key_Down);
        QTRY_VERIFY(viewer->tensors()->deviation().metrics.relativeL2 > metrics.relativeL2);
    }

    void linksSearchTableAndGraph()
    {
        press(Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(child<QLineEdit>("search"), "^con.$ 2x6x6x6");
        QTRY_COMPARE(child<QTreeView>("outline")->model()->rowCount(), 1);
        press(Qt::Key_Return);
        QCOMPARE(m_document->selection().node, node("conv2"));

        m_window->graph().setFocus();
        press(Qt::Key_Up);
        QCOMPARE(m_document->selection().node, node("pool"));
        press(Qt::Key_U, Qt::ControlModifier);
        QVERIFY(marksOf("add").isDimmed && !marksOf("conv1").isDimmed);
        press(Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(m_document->selection().node, node("conv2"));

        press(Qt::Key_F5);
        QTest::keyClicks(child<QLineEdit>("layerFilter"), "gemm");
        auto* table = child<QTreeView>("layerTable");
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(table->model()->index(0, 1)).center());
        QCOMPARE(m_document->selection().node, node("fc"));
        press(Qt::Key_T, Qt::ControlModifier);
        QVERIFY(marksOf("fc").heat > 0);
    }

    void theChartAndTheStatusFilterLeadToTheFault()
    {
        press(Qt::Key_F5);
        click("conv1");
        auto* chart = child<ErrorChart>();
        QTest::mouseClick(chart, Qt::LeftButton, {}, {chart->width() - 12, 40});
        QCOMPARE(m_document->selection().node, node("softmax"));
        QTest::keyClicks(child<QComboBox>("statusFilter"), "origin");
        QCOMPARE(child<QTreeView>("layerTable")->model()->rowCount(), 1);
    }

    void aFoldedBlockShowsItsWorstStatus()
    {
        const std::string scoped =
            replaced(replaced(classifierWithWrongPads(), "relu1", "/stem/Relu"), "\"pool", "\"/stem/MaxPool");
        open({.model = m_scratch.model("scoped.onnx", scoped), .reference = m_faulty.reference});
        press(Qt::Key_F5);
        press(Qt::Key_BracketLeft, Qt::ControlModifier);
        QCOMPARE(m_window->graph().boxOf(node("/stem/Relu"))->kind, Box::Kind::Folded);
        QCOMPARE(marksOf("/stem/Relu").status, Status::Origin);
        QTest::mouseDClick(&m_window->graph(), Qt::LeftButton, {}, pointOn("/stem/Relu"));
        settle();
        QCOMPARE(marksOf("/stem/Relu").status, Status::Match);
    }
};

QTEST_MAIN(PanelsTest)
#include "panels_test.moc"
