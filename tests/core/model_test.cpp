#include "core/diagnose/static_warnings.h"
#include "core/graph/model_file.h"
#include "core/semantics/cost.h"
#include "tests/support/examples.h"

#include <QTest>

using namespace opscope;

class ModelTest : public QObject {
    Q_OBJECT

    static TensorDesc descOf(const Model& model, const std::string& name, const Assumptions& assumptions = {})
    {
        return (
            *analyze(model, assumptions, testEnvironment()))[std::ranges::find(model.values, name, &Value::name)->id];
    }

private slots:
    void sortsAndLabelsNodes()
    {
        const ModelPtr model =
            modelOf(R"(g (float[2] x) => (float[2] y) { ["same"] y = Abs (b)  ["same"] b = Neg (a)  a = Relu (x) })");
        QCOMPARE(joined(model->nodes, " ", [](const Node& node) { return node.label; }), "Relu#0 same#1 same#2");
    }

    void namesWhatIsWrongWithAFile()
    {
        const Scratch scratch;
        const std::string bytes = modelOf(classifier)->readSource();
        const auto failure = [&](std::string_view content) {
            return failureOf([&] { loadModel(scratch.write("bad.onnx", content)); });
        };
        QVERIFY(failure(bytes.substr(0, bytes.size() / 2)).contains("bad.onnx: is truncated"));
        QVERIFY(failure("version https://git-lfs.github.com/spec/v1\noid sha256:0\n").contains("Git LFS pointer"));
        QVERIFY(failure("").contains("is empty"));
        QVERIFY(failure("just some text").contains("not an ONNX model"));
        QVERIFY(failureOf([] {
                    modelOf("g (float[2] x) => (float[2] a) { a = Abs (b)  b = Abs (a) }");
                }).contains("cycle"));
    }

    void aModelThatCannotRunStillOpens()
    {
        const ModelPtr model = modelOf("g (float[2] x) => (float[2] y) { y = Add (x, missing) }");
        QCOMPARE(model->nodes.size(), 1);
        QVERIFY(failureOf([&] { requireRunnable(*model); }).contains("'missing' is not defined"));
    }

    void infersShapesThroughShapeArithmetic()
    {
        const ModelPtr model = modelOf(R"(g (float[batch,4,6] x) => (y) <int64[1] zero = {0}, int64[1] rest = {-1}> {
            s = Shape (x)  n = Gather (s, zero)  target = Concat <axis = 0> (n, rest)  y = Reshape (x, target) })");
        QCOMPARE(descOf(*model, "y", {.dimensions = {{"batch", 5}}}).staticShape(), Shape({5, 24}));
    }

    void spreadsFormatsThroughTransposes()
    {
        const ModelPtr model = modelOf(R"(g (float[1,8,8,3] x) => (y) <$w[4,3,1,1]> {
            t = Transpose <perm = [0,3,1,2]> (x)  c = Conv (t, w)  r = Relu (c)  y = Transpose <perm = [0,2,3,1]> (r) })");
        for (const auto& [name, format] : {std::pair{"x", "NHWC"}, {"r", "NCHW"}, {"y", "NHWC"}, {"w", "OIHW"}})
            QCOMPARE(descOf(*model, name).format.name(), format);
        QCOMPARE(costOf(*model, *analyze(*model, {}, testEnvironment())).operations, 2 * 256 * 3 + 256);
    }

    void warns_data()
    {
        QTest::addColumn<QString>("graph");
        QTest::addColumn<int>("opset");
        QTest::addColumn<QString>("kinds");
        QTest::newRow("sound") << QString::fromStdString(classifier) << 20 << "";
        QTest::newRow("conflict") << "g (float[2,3] x, float[4] z) => (y) { y = Add (x, z) }" << 20
                                  << "shape or type conflict";
        QTest::newRow("reshape") << "g (float[1,8,8,3] x) => (y) <int64[4] s = {1,3,8,8}> { y = Reshape (x, s) }" << 20
                                 << "reshape for transpose";
        QTest::newRow("channels") << "g (float[1,8,8,3] x) => (y) <$w[4,3,1,1]> { y = Conv (x, w) }" << 20
                                  << "channel-last input";
        QTest::newRow("old softmax") << "g (float[1,4,5] x) => (y) { y = Softmax (x) }" << 11
                                     << "softmax over several axes";
        QTest::newRow("old softmax, one axis") << "g (float[1,4,1] x) => (y) { y = Softmax (x) }" << 11 << "";
        QTest::newRow("training") << "g (float[4] x) => (y) <float r = {0.5}, bool t = {1}> { y = Dropout (x, r, t) }"
                                  << 20 << "training mode";
        QTest::newRow("dead") << "g (float[4] x) => (y) { a = Abs (x)  b = Neg (a)  y = Relu (x) }" << 20
                              << "dead node";
        QTest::newRow("nan") << "g (float[2] x) => (y) <float[2] w = {1, nan}> { y = Add (x, w) }" << 20
                             << "NaN or inf in a weight";
        QTest::newRow("mask") << "g (float[2] x) => (y) <float[2] w = {0, -inf}> { y = Add (x, w) }" << 20 << "";
    }

    void warns()
    {
        QFETCH(QString, graph);
        QFETCH(int, opset);
        const ModelPtr model = modelOf(graph.toStdString(), opset);
        std::vector<Problem> problems = structuralProblems(*model, *analyze(*model, {}, testEnvironment()));
        problems.append_range(weightProblems(*model, {}));
        QTEST(QString::fromStdString(joined(problems, ", ", [](const Problem& problem) { return problem.kind; })),
              "kinds");
    }

    void savesUnchangedAndNeverOverItself()
    {
        const Scratch scratch;
        const ModelPtr model = loadModel(scratch.model("model.onnx", classifier));
        saveModel(*model, {}, {}, scratch / "copy.onnx");
        QVERIFY(loadModel(scratch / "copy.onnx")->readSource() == model->readSource());
        QVERIFY(failureOf([&] { saveModel(*model, {}, {}, scratch / "model.onnx"); }).contains("never written over"));
    }
};

QTEST_GUILESS_MAIN(ModelTest)
#include "model_test.moc"
