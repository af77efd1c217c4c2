#include "core/dumps/npy.h"
#include "core/tensor/convert.h"
#include "core/tensor/statistics.h"
#include "tests/support/examples.h"

#include <QTest>

using namespace opscope;

class PairingTest : public QObject {
    Q_OBJECT

    /// The classifier's tensors as a framework would give them: under other names, changed, and some left out.
    std::filesystem::path dumpOf(const std::filesystem::path& model, const std::function<Tensor(const Tensor&)>& change,
                                 const std::set<std::string>& omitted = {})
    {
        NamedData dump;
        for (const auto& [name, datum] : tensorsOf(model)) {
            if (name == "x")
                dump.emplace_back(name, datum);
            else if (!omitted.contains(name))
                dump.emplace_back(formatted("module{}", dump.size()), change(datum.tensor()));
        }
        return m_scratch.npz("dump.npz", dump);
    }

    static Tensor channelsLast(const Tensor& tensor)
    {
        return tensor.rank() == 4 ? toLayout(tensor, Layout::ChannelLast) : tensor;
    }

    static Tensor quantized(const Tensor& tensor)
    {
        const Statistics range = statisticsOf(tensor);
        const double scale = (range.max - range.min) / 250;
        std::vector<double> values = toVector<double>(tensor);
        for (double& value : values)
            value = std::round(value / scale) - std::round(range.min / scale);
        return convert(Tensor::of(tensor.shape(), values), DType::UInt8);
    }

    Scratch m_scratch;
    std::filesystem::path m_right = m_scratch.model("right.onnx", classifier);
    std::filesystem::path m_wrong = m_scratch.model("wrong.onnx", classifierWithWrongPads());

private slots:
    // The pool's output has as many channels as rows and columns, so no shape gives the layout away.
    void aConsistentLayoutIsNoFault()
    {
        const Results results = resultsOf({.model = m_right, .reference = dumpOf(m_right, channelsLast)});
        QCOMPARE(results.count(Status::Match), 9);
        QVERIFY(std::ranges::contains(results.plan->notices, "The reference is NHWC."));
    }

    void oneTensorAgainstTheLayoutIsAFault()
    {
        const auto scrambled = m_scratch.model(
            "scrambled.onnx", replaced(classifier, R"(["relu2"] r2 = Relu (c2))",
                                       R"(t = Relu (c2) ["relu2"] r2 = Transpose <perm = [0,2,3,1]> (t))"));
        QCOMPARE(resultsOf({.model = scrambled, .reference = dumpOf(m_right, channelsLast)}).findings.size(), 1);
    }

    void aFaultThatChangesASizeIsFoundThoughTheModelCannotRun()
    {
        const auto unpadded = m_scratch.model("unpadded.onnx", replaced(classifier, "<pads = [1,1,1,1]> (p,", "(p,"));
        const std::function<Tensor(const Tensor&)> plain = std::identity();
        for (const auto& layout : {plain, {channelsLast}}) {
            const Results results = resultsOf({.model = unpadded, .reference = dumpOf(m_right, layout)});
            QCOMPARE(culpritsOf(results), "conv2");
            QVERIFY(results.findings[0].isConfirmed);
        }
    }

    void everyFaultIsFoundInOneRun()
    {
        const auto twice = m_scratch.model(
            "twice.onnx", replaced(classifierWithWrongPads(), "<transB = 1>", "<transB = 1, alpha = 0.5>"));
        QCOMPARE(culpritsOf(resultsOf({.model = twice, .reference = dumpOf(m_right, channelsLast)})), "pool fc");
    }

    void twoFaultsWithOnlyASqueezeBetweenAreBothFound()
    {
        const std::string right = R"(g (float[4,1,6,6] x) => (y) <$w[6,6], int64[1] one = {1}> {
            ["first"] a = Softmax (x)  b = Squeeze (a, one)  ["second"] c = Tanh (b)  y = MatMul (c, w) })";
        const auto wrong =
            m_scratch.model("both.onnx", replaced(replaced(right, "Softmax", "LogSoftmax"), "Tanh", "Sigmoid"));
        QCOMPARE(culpritsOf(resultsOf(
                     {.model = wrong, .reference = dumpOf(m_scratch.model("neither.onnx", right), std::identity())})),
                 "first second");
    }

    void faultsInTwoHeadsOnOneUnpairedTrunkAreBothFound()
    {
        const std::string right = R"(g (float[8,16] x) => (a, b) { t = Tanh (x)
            ["one"] a = LeakyRelu <alpha = 0.1> (t)  ["two"] b = Softmax <axis = 1> (t) })";
        const auto wrong =
            m_scratch.model("heads.onnx", replaced(replaced(right, "0.1", "0.3"), "axis = 1", "axis = 0"));
        NamedData dump = tensorsOf(m_scratch.model("right_heads.onnx", right));
        dump.erase(dump.begin() + 1);
        QCOMPARE(culpritsOf(resultsOf({.model = wrong, .reference = m_scratch.npz("heads.npz", dump)})), "one two");
    }

    void anImagesLevelsDoNotMakeTheReferenceCoarse()
    {
        std::vector<float> pixels(1024);
        for (auto [index, pixel] : pixels | std::views::enumerate)
            pixel = static_cast<float>(index * 7 % 256) / 255;
        const Tensor image = Tensor::of({1, 1024}, pixels);
        const std::string right =
            R"(g (float[1,1024] x) => (y) <$w[1024,10]> { ["fc"] y = Gemm <alpha = 1.0> (x, w) })";
        const Data logits = runToEnd(planOf({.model = m_scratch.model("fc.onnx", right)})->program, {image});
        QCOMPARE(culpritsOf(resultsOf({.model = m_scratch.model("scaled.onnx", replaced(right, "1.0>", "1.03>")),
                                       .reference = m_scratch.npz("logits.npz", {{"x", image}, {"y", logits[0]}})})),
                 "fc");
    }

    void aFaultIsTracedIntoAGap()
    {
        const Results results =
            resultsOf({.model = m_wrong, .reference = dumpOf(m_right, std::identity(), {"p", "c2"})});
        QCOMPARE(culpritsOf(results), "pool");
        QCOMPARE(statusOf(results, "p"), Status::Origin);
    }

    void aDevicesDumpIsBlamedAndNotRepaired()
    {
        const Results results =
            resultsOf({.model = m_right, .dump = dumpOf(m_wrong, channelsLast), .reference = "ort"});
        QCOMPARE(culpritsOf(results), "pool");
        QVERIFY(results.findings[0].explanation.starts_with("the device computed it with pads=[0, 0,") &&
                !results.findings[0].isRepair);
    }

    void coarseDumpsPairAndStillShowFaults_data()
    {
        QTest::addColumn<bool>("isQuantized");
        QTest::newRow("float16 saved as float32") << false;
        QTest::newRow("uint8 with no scale") << true;
    }

    void coarseDumpsPairAndStillShowFaults()
    {
        QFETCH(bool, isQuantized);
        const auto dump = dumpOf(m_right, [&](const Tensor& tensor) {
            return isQuantized ? quantized(tensor) : convert(convert(tensor, DType::Float16), DType::Float32);
        });
        const Results right = resultsOf({.model = m_right, .reference = dump});
        QCOMPARE(culpritsOf(right), "");
        QCOMPARE(right.count(Status::Unchecked), 0);
        QCOMPARE(culpritsOf(resultsOf({.model = m_wrong, .reference = dump})), "pool");
    }

    void aFusedNodesNameRaisesNoAlarm()
    {
        const Scratch folder;
        const std::map<std::string, std::string> nodes{
            {"r1", "conv1"}, {"p", "pool"}, {"r2", "conv2"}, {"a", "add"}, {"g", "fc"}};
        int64_t time = 1700000000000000;
        const NamedData tensors = tensorsOf(m_right);
        for (const auto& [name, datum] : tensors) {
            if (nodes.contains(name))
                folder.write(
                    formatted("Op.{}.1.1.{}.output.0.npy", nodes.at(name), ++time),
                    encodeNpy(datum.tensor().rank() == 4 ? toLayout(datum.tensor(), Layout::NC1HWC0) : datum.tensor()));
        }
        const Results results = resultsOf({.model = m_right,
                                           .inputs = {{m_scratch.npz("input.npz", {tensors[0]})}},
                                           .dump = folder / "",
                                           .reference = "ort"});
        QCOMPARE(culpritsOf(results), "");
        QCOMPARE(statusOf(results, "c1"), Status::Unchecked);
        QCOMPARE(results.count(Status::Match), 5);
    }

    void anotherModelOrOtherInputsNeverPass()
    {
        const auto other =
            m_scratch.model("other.onnx", "g (float[2,3,12,12] x) => (y) { a = Sin (x)  b = Cos (a)  y = Tanh (b) }");
        QVERIFY(failureOf([&] {
                    resultsOf({.model = m_right, .reference = dumpOf(other, std::identity())});
                }).contains("another model or other inputs"));

        const auto otherInput = m_scratch.npz("input.npz", {tensorsOf(m_right, 1)[0]});
        NamedData layers = tensorsOf(m_right);
        QVERIFY(failureOf([&] {
                    resultsOf(
                        {.model = m_right, .inputs = {{otherInput}}, .reference = m_scratch.npz("with.npz", layers)});
                }).contains("computed from other inputs"));
        layers.erase(layers.begin());
        QVERIFY(
            resultsOf({.model = m_right, .inputs = {{otherInput}}, .reference = m_scratch.npz("without.npz", layers)})
                .findings.at(0)
                .hint.contains("other inputs"));
    }

    void theUserHasTheLastWord()
    {
        const auto map =
            m_scratch.write("map.json", "\xef\xbb\xbf{\r\n\"pairs\": {\"c1\": null, \"r2\": \"module4\"}\r\n}");
        const Results results =
            resultsOf({.model = m_right, .reference = dumpOf(m_right, std::identity()), .pairs = readPairMap(map)});
        QCOMPARE(statusOf(results, "c1"), Status::Unchecked);
        QCOMPARE(results.pairOf(results.layers[4])->how, PairedBy::User);
        QVERIFY(!results.findings.empty());
        QVERIFY(parsePairMap(toJson(readPairMap(map))) == readPairMap(map));
    }
};

QTEST_GUILESS_MAIN(PairingTest)
#include "pairing_test.moc"
