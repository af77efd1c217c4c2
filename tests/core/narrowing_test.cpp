#include "core/tensor/convert.h"
#include "tests/support/examples.h"

#include <QTest>

using namespace opscope;

namespace {

constexpr int64_t width = 32;

/// Whole numbers, so that int8 holds them exactly unless a test's scale spoils them.
std::string weightValues(double scale)
{
    std::vector<std::string> values;
    for (const float value : toVector<float>(randomTensor({width, width}, 1, 30)))
        values.push_back(formatted("{}", std::clamp(std::round(std::round(value) / scale), -127.0, 127.0) + 0.0));
    return joined(values, ", ");
}

const std::string original = formatted(R"(g (float[16,32] x) => (y) <float[32,32] w = {{{}}}, $bias[32]> {{
    product = MatMul (x, w)  active = Relu (product)  shifted = Add (active, bias)  y = Mul (shifted, shifted) }})",
                                       weightValues(1));

/// As ONNX Runtime's quantizer writes it: the Relu is gone, and the MatMul has its name.
std::string quantized(double activationScale = 2.5, double weightScale = 1)
{
    return formatted(R"(g (float[16,32] x) => (y)
        <int8[32,32] w_quantized = {{{}}}, float w_scale = {{{}}}, float scale = {{{}}}, uint8 zero = {{0}}, $bias[32]> {{
        ["weight"] w_restored = DequantizeLinear (w_quantized, w_scale)
        active = MatMul (x, w_restored)
        steps = QuantizeLinear (active, scale, zero)
        ["activation"] restored = DequantizeLinear (steps, scale, zero)
        ["shift"] shifted = Add (restored, bias)  y = Mul (shifted, shifted) }})",
                     weightValues(weightScale), weightScale, activationScale);
}

} // namespace

class NarrowingTest : public QObject {
    Q_OBJECT

    Results against(const std::string& reference, const std::string& graph, bool asDump = false)
    {
        const auto theirs = m_scratch.model("original.onnx", reference);
        return resultsOf({.model = m_scratch.model("narrowed.onnx", graph),
                          .reference = asDump ? m_scratch.npz("layers.npz", tensorsOf(theirs)) : theirs});
    }

    Scratch m_scratch;

private slots:
    void aWellQuantizedModelHasNoFinding()
    {
        for (const bool asDump : {false, true}) {
            const Results results = against(original, quantized(), asDump);
            QCOMPARE(culpritsOf(results), "");
            QCOMPARE(statusOf(results, "active"), Status::Unchecked);
            QCOMPARE(statusOf(results, "restored"), Status::Drift);
        }
        QCOMPARE(culpritsOf(against(quantized(), original)), "");
    }

    void namesWhatQuantizingSpoiled_data()
    {
        QTest::addColumn<QString>("graph");
        QTest::addColumn<QString>("culprit");
        QTest::addColumn<QString>("words");
        QTest::newRow("saturated") << quantized(0.4).c_str() << "activation" << "too small";
        QTest::newRow("few levels") << quantized(120).c_str() << "activation" << "too large";
        QTest::newRow("weights") << quantized(2.5, 40).c_str() << "weight" << "too much of its weight";
        QTest::newRow("both") << quantized(100, 24).c_str() << "activation" << "lose too much together";
    }

    void namesWhatQuantizingSpoiled()
    {
        QFETCH(QString, graph);
        QFETCH(QString, culprit);
        QFETCH(QString, words);
        const Results results = against(original, graph.toStdString());
        QCOMPARE(culpritsOf(results), culprit);
        const Finding& finding = results.findings[0];
        QVERIFY2(finding.isConfirmed && finding.explanation.contains(words.toStdString()), finding.explanation.c_str());
    }

    void aFloatStepIsStillHeldToRounding()
    {
        QCOMPARE(culpritsOf(against(original, replaced(quantized(), "Add (restored", "Sub (restored"))), "shift");
    }

    void aReferenceThatQuantizesTooIsHeldToRounding()
    {
        QVERIFY(!against(quantized(), quantized(2.51), true).findings.empty());
    }

    void oneScaleOverBoxesAndScoresIsAFinding()
    {
        const std::string scores = "small = Sigmoid (x)  joined = Concat <axis = 0> (small, shifted) ";
        const std::string last = "y = Mul (shifted, shifted)";
        const Results results = against(
            replaced(original, last, scores + "y = Identity (joined)"),
            replaced(quantized(), last,
                     scores +
                         "all = QuantizeLinear (joined, scale, zero)  [last] y = DequantizeLinear (all, scale, zero)"));
        QCOMPARE(culpritsOf(results), "last");
        QCOMPARE(results.findings[0].cause, "quantization");
    }

    void aFloat16ModelAnswersInItsOwnPrecision()
    {
        const std::string halved = R"(g (float[16,32] x) => (y) <float16[2,1,1] w = {15360, 16384}> {
            narrow = Cast <to = 10> (x)  product = Mul (narrow, w)  y = Cast <to = 1> (product) })";
        QCOMPARE(culpritsOf(against("g (float[16,32] x) => (y) <float[2,1,1] w = {1, 2}> { y = Mul (x, w) }", halved)),
                 "");
    }
};

QTEST_GUILESS_MAIN(NarrowingTest)
#include "narrowing_test.moc"
