#include "core/graph/model_file.h"
#include "core/job/reproducer.h"
#include "core/job/workspace.h"
#include "core/report/csv_report.h"
#include "core/report/html_report.h"
#include "core/system/text_file.h"
#include "core/tensor/convert.h"
#include "tests/support/examples.h"

#include <QJsonDocument>
#include <QTest>

using namespace opscope;

namespace {

/// ONNX Runtime with a planted fault: in single Softmax nodes, or only where a Conv and an Add are in one graph.
class FaultyBackend final : public Backend {
public:
    FaultyBackend(BackendPtr real, bool whenFused) : m_real(std::move(real)), m_whenFused(whenFused) {}

    std::string name() const override { return "faulty"; }
    std::optional<std::string> whyNot(const Node& node) const override { return m_real->whyNot(node); }
    bool rewritesGraphs() const override { return m_whenFused; }

    Outcome run(const Model& model, const Node& node, const Data& inputs) const override
    {
        Node misread = node;
        if (node.is("Softmax") && !m_whenFused)
            misread.setAttribute("axis", int64_t{0});
        return m_real->run(model, misread, inputs);
    }

    Data runGraph(const std::string& onnx, const Data& inputs) const override
    {
        const bool fuses = onnx.contains("conv2") && onnx.contains("Add");
        return m_real->runGraph(fuses ? replaced(onnx, "Add", "Sub") : onnx, inputs);
    }

private:
    BackendPtr m_real;
    bool m_whenFused;
};

Environment withFaultyBackend(bool whenFused)
{
    Environment environment = testEnvironment();
    std::vector<BackendCatalog::Entry> entries = environment.backends->entries();
    entries.push_back({"faulty", "", [real = environment.backends->get("ort"), whenFused] {
                           return std::make_shared<FaultyBackend>(real, whenFused);
                       }});
    environment.backends = std::make_shared<BackendCatalog>(entries);
    return environment;
}

} // namespace

class DebuggerTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    Request m_faulty{.model = m_scratch.model("wrong.onnx", classifierWithWrongPads()),
                     .reference = m_scratch.model("right.onnx", classifier)};

private slots:
    void goesBackWithinItsBudget()
    {
        constexpr int64_t budget = 20000;
        Debugger debugger(planOf(m_faulty), testEnvironment(), budget);
        const StepValues first = debugger.step().values;
        debugger.runToEnd();
        QVERIFY(debugger.historyBytes() <= budget);
        const StepValues again = debugger.valuesOf(0);
        QVERIFY(!again.ours[0].isSame(first.ours[0]) && again.ours[0].tensor() == first.ours[0].tensor());

        debugger.rewind(2);
        QVERIFY(debugger.results().findings.empty() && debugger.results().layers.size() == 2);
        QCOMPARE(culpritsOf(debugger.runToEnd()), "pool");
    }

    void stopsAtBreakpoints()
    {
        const auto stopOf = [&](const Request& request, const Breakpoints& breakpoints) {
            return Debugger(planOf(request), testEnvironment()).run({}, breakpoints, {}).value_or("no stop");
        };
        QCOMPARE(stopOf(m_faulty, {.opTypes = {"Gemm"}}), "Breakpoint at Gemm 'fc'");
        QCOMPARE(stopOf(m_faulty, {.onDivergence = true}),
                 "Stopped after MaxPool 'pool': it diverges from the reference");
        const Request masked{
            m_scratch.model("masked.onnx", R"(g (float[2] x) => (y) <float[2] mask = {0, -inf}, float big = {10000.0}> {
            r = Mul (x, big)  ["scale"] s = Mul (r, big)  m = Add (s, mask)  ["spoil"] y = Sub (m, m) })")};
        QCOMPARE(stopOf(masked, {.onNonFinite = true}), "Stopped after Sub 'spoil': it makes 1 NaN and 0 inf");
        QVERIFY(stopOf(masked, {.bound = 65504}).starts_with("Stopped after Mul 'scale': max |x|"));
    }

    void saysWhatAFaultyBackendDid()
    {
        const Finding finding =
            resultsOf({.model = m_faulty.reference, .backend = "faulty", .reference = "ort"}, withFaultyBackend(false))
                .findings.at(0);
        QVERIFY(finding.explanation.starts_with("faulty computed it with axis=0") && !finding.isRepair);
        QVERIFY(finding.details.back().contains("double precision"));
    }

    void bisectsAFaultOfFusion()
    {
        const Results results =
            resultsOf({.model = m_faulty.reference, .backend = "faulty", .reference = "cpu"}, withFaultyBackend(true));
        QCOMPARE(culpritsOf(results), "add");
        QVERIFY(results.findings[0].explanation.contains("the 3 nodes from Conv 'conv2' to here"));
    }

    void aReproducerShowsTheFaultAgain()
    {
        const PlanPtr plan = planOf(m_faulty);
        QCOMPARE(writeReproducer(*plan, findNode(plan->model(), "relu1"), findNode(plan->model(), "add"),
                                 m_scratch / "case"),
                 5);
        QCOMPARE(culpritsOf(resultsOf(
                     {.model = m_scratch / "case/model.onnx", .reference = m_scratch / "case/test_data_set_0"})),
                 "pool");
    }

    void aReproducerFromADumpHoldsWhatIsRightAndWhatTheDeviceGave()
    {
        const PlanPtr plan = planOf({.model = m_scratch.model("sound.onnx", classifier),
                                     .dump = m_scratch.npz("device.npz", tensorsOf(m_faulty.model))});
        writeReproducer(*plan, findNode(plan->model(), "relu1"), findNode(plan->model(), "add"), m_scratch / "bug");
        const auto model = m_scratch / "bug/model.onnx";
        QCOMPARE(culpritsOf(resultsOf({.model = model, .dump = m_scratch / "bug/test_data_set_0"})), "");
        QCOMPARE(culpritsOf(resultsOf({.model = model, .dump = m_scratch / "bug/device"})), "pool");
    }

    void aWorkspaceMovesWithItsFolder()
    {
        const Results results = resultsOf(m_faulty);
        Workspace saved{
            m_faulty, {{results.findings[0].site.node}, {"Relu"}, true, false, 9.5}, results.plan->program->model};
        const Node& fc = findNode(*saved.model, "fc");
        saved.request.changes = {
            {"repair", results.findings[0].edits},
            {"nothing", {{fc.id, Edit(fc).after("Mul", {Tensor::scalar(1.0F)})}}, {{fc.id, "cpu:f64"}}}};
        saveWorkspace(saved, m_scratch / "work.opscope");

        const Scratch elsewhere;
        for (const char* name : {"work.opscope", "wrong.onnx", "right.onnx"})
            std::filesystem::copy(m_scratch / name, elsewhere / name);
        const Workspace loaded = loadWorkspace(elsewhere / "work.opscope");
        QCOMPARE(loaded.request.reference, (elsewhere / "right.onnx").string());
        QVERIFY(loaded.breakpoints == saved.breakpoints);
        QCOMPARE(serializeWorkspace(loaded, elsewhere / ""), readText(m_scratch / "work.opscope"));
        QCOMPARE(culpritsOf(resultsOf(loaded.request)), "");
    }

    void aWorkspaceOfVersionOneOpensWhole()
    {
        const Scratch folder;
        folder.model("model.onnx", R"(g (float[1,2,4,4] x) => (y) { [relu] r = Relu (x)
            [pool] y = MaxPool <kernel_shape = [2, 2], strides = [2, 2]> (r) })");
        const std::string stored = readText("core/stored/workspace_1.opscope");
        const QString asWindowsSavesIt = u"\ufeff" + QString::fromStdString(stored).replace("\n", "\r\n");
        const Workspace workspace = loadWorkspace(folder.write("模型.opscope", asWindowsSavesIt.toStdString()));
        QVERIFY(workspace.lost.empty());
        QCOMPARE(QJsonDocument::fromJson(serializeWorkspace(workspace, folder / "").c_str()),
                 QJsonDocument::fromJson(stored.c_str()));
        QVERIFY(failureOf([&] {
                    parseWorkspace(replaced(stored, R"("input": 0)", R"("input": -1)"), folder / "");
                }).contains("something that it does not have"));
    }

    void namesStayTextInReports()
    {
        const Results results =
            resultsOf({.model = m_scratch.model("odd.onnx",
                                                replaced(replaced(classifier, "conv1", "<script>"), "relu1", "=cmd()")),
                       .reference = "ort"});
        QVERIFY(!htmlReport(results).contains("<script>") && htmlReport(results).contains("&lt;script&gt;"));
        QVERIFY(csvReport(results).contains("\r\n\"'=cmd()\",\"Relu\""));
    }
};

QTEST_GUILESS_MAIN(DebuggerTest)
#include "debugger_test.moc"
