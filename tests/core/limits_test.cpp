#include "core/graph/model_file.h"
#include "core/job/workspace.h"
#include "core/tensor/spool.h"
#include "tests/support/examples.h"

#include <QTest>

using namespace opscope;

/// Small files that ask for endless work or memory are refused before that work starts.
class LimitsTest : public QObject {
    Q_OBJECT

    static std::string functionsThatDouble(int count)
    {
        std::string text = "g (float[2] x) => (y) { y = local.f0 (x) }";
        for (int index = 0; index <= count; ++index)
            text += formatted(
                R"(<domain: "local", opset_import: ["" : 20, "local" : 1]> f{0} (a) => (b) {{ c = {1} (a)  b = {1} (c) }})",
                index, index == count ? "Neg" : formatted("local.f{}", index + 1));
        return text;
    }

    static std::string loop(const std::string& trips, const std::string& body)
    {
        return formatted("Loop ({0}, , x) <body = b (int64 i{0}, bool c{0}, float[2] v{0}) => (bool d{0}, float[2] "
                         "w{0}) {{ d{0} = Identity (c{0})  w{0} = {1} }}>",
                         trips, body);
    }

private slots:
    void refuses_data()
    {
        QTest::addColumn<QString>("graph");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* name, const std::string& graph, const char* message) {
            QTest::newRow(name) << graph.c_str() << message;
        };
        const std::string head = "g (float[2] x) => (y) <int64 m = {900000}, int64 n = {900000}> ";
        row("endless loop", head + "{ y = " + loop("", "Neg (x)") + "}", "would run endlessly");
        row("nested loops", head + "{ y = " + loop("m", loop("n", "Neg (x)")) + "}", "the limit is 1,000,000");
        row("functions", functionsThatDouble(40), "more than 2,000,000 nodes");
        row("Expand", "g (float[1] x) => (y) <int64[2] s = {1000000, 1000000}> { y = Expand (x, s) }", "needs 4 TB");
        row("Resize",
            R"(g (float[1,1,4,4] x) => (y) <int64[4] s = {1, 1, 9000000, 9000000}> { y = Resize <mode = "cubic"> (x, , , s) })",
            "machine's memory");
        row("OneHot", "g (int64[4000] x) => (y) <int64 d = {260000000}, float[2] v = {0, 1}> { y = OneHot (x, d, v) }",
            "machine's memory");
        row("empty but vast",
            "g (float[1] x) => (y) <int64[3] s = {1000000, 1000000, 0}> { e = ConstantOfShape (s)  y = Softmax (e) }",
            "is empty, yet");
        row("padded to be empty but vast",
            R"(g (float[1,3,4,0] x) => (y) <int64[8] p = {65536, 3840, 1, 0, 15, 2883584, 0, 0}> { y = Pad <mode = "wrap"> (x, p) })",
            "is empty, yet");
        row("resized to be empty but vast",
            R"(g (float[5,0,4,4] x) => (y) <int64[4] s = {5, 0, 16385, 10092547}> { y = Resize <mode = "linear"> (x, , , s) })",
            "is empty, yet");
        row("many axes", "g (int64[1000000] x) => (y) { y = ConstantOfShape (x) }", "the limit is 64");
        row("block size", "g (float[1,4,2,2] x) => (y) { y = DepthToSpace <blocksize = 4294967296> (x) }",
            "DepthToSpace");
        row("unknown mode", R"(g (float[1,4,2,2] x) => (y) { y = DepthToSpace <blocksize = 2, mode = "dcr"> (x) })",
            "it is one of DCR, CRD");
        row("padding",
            "g (float[1,1,4,4] x) => (y) { y = MaxPool <kernel_shape = [16000000, 16000000], pads = [8000000, 8000000, "
            "8000000, 8000000]> (x) }",
            "a window of more than");
    }

    void refuses()
    {
        QFETCH(QString, graph);
        QFETCH(QString, message);
        const QString failure = failureOf([&] {
            const Environment environment = testEnvironment();
            const ModelPtr model = modelOf(graph.toStdString());
            Debugger(prepare({.allowsFallback = false}, model, analyze(*model, {}, environment), environment),
                     environment)
                .runToEnd();
        });
        QVERIFY2(failure.contains(message), qPrintable(failure));
    }

    void aModelCutAnywhereIsRefused()
    {
        const Scratch scratch;
        const std::string whole = modelOf("g (float[2] x) => (y) <$w[2]> { y = Add (x, w) }")->readSource();
        // The file ends with the opset of a domain that it does not use, and is whole without that.
        for (size_t length = 0; length < whole.rfind("local") - 4; ++length) {
            const auto cut = scratch.write("cut.onnx", whole.substr(0, length));
            QVERIFY2(failureOf([&] { resultsOf({.model = cut}); }).contains("cut.onnx"), QByteArray::number(length));
        }
    }

    void aWeightOfNoTypeIsADefect()
    {
        std::string bytes = modelOf("g (float[1] x) => (y) <float[1] w = {2}> { y = Add (x, w) }")->readSource();
        const std::string typeAndValues = "\x10\x01\x22\x04";
        bytes[bytes.find(typeAndValues) + 1] = 0;
        QVERIFY(failureOf([&] { requireRunnable(*decodeModel(bytes)); }).contains("no element type"));
    }

    void deeplyNestedJsonIsRefused()
    {
        const Scratch scratch;
        const auto deep = scratch.write("deep.json", std::string(200000, '[') + std::string(200000, ']'));
        const auto model = scratch.model("model.onnx", classifier);
        for (const auto& read : std::initializer_list<std::function<void()>>{
                 [&] { readPairMap(deep); }, [&] { loadWorkspace(deep); },
                 [&] { resultsOf({.model = model, .reference = deep}); },
                 [&] { resultsOf({.model = model, .backend = "npu", .simulator = {deep}}); }})
            QVERIFY(failureOf(read).contains("nested more than 64 deep"));
    }

    void tensorsPastTheBudgetGoToDisk()
    {
        std::vector<LazyTensor> kept;
        Spool spool(1 << 20);
        for (unsigned seed = 0; seed < 3; ++seed) {
            const Tensor tensor = randomTensor({seed == 0 ? 10 : 700, 1000}, seed);
            kept.push_back(spool.keep(tensor));
            QCOMPARE(kept.back().read().isSame(tensor), seed == 0);
        }
        QVERIFY(kept[1].read() == randomTensor({700, 1000}, 1) && kept[2].read() == randomTensor({700, 1000}, 2));
    }
};

QTEST_GUILESS_MAIN(LimitsTest)
#include "limits_test.moc"
