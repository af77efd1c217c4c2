#include "core/job/repair.h"
#include "core/tensor/convert.h"
#include "tests/support/examples.h"

#include <QTest>

using namespace opscope;

class DiagnosisTest : public QObject {
    Q_OBJECT

    static std::string graphWith(const QString& nodes)
    {
        return R"(g (float[2,4,6,6] x) => (y) <$w[4,4,3,3], $bias[4], $vector[6], $column[4,1,1], $square[6,6], $gates[1,24,6], $memory[1,24,6],
                  float half = {0.5}, float third = {0.3333333}, int64[4] same = {2,4,6,6}, int64[3] steps = {8,6,6}, int64[4] backwards = {3,2,1,0},
                  int64[4] shuffled = {2,0,3,1}, int64[8] left = {0,0,0,2,0,0,0,0}, int64[8] right = {0,0,0,0,0,0,0,2}, int64[3] upright = {6,1,1},
                  int64[24] order = {0,1,2,3,4,5,12,13,14,15,16,17,18,19,20,21,22,23,6,7,8,9,10,11}, float big = {100000.0}>
                  { a = Sin (x)  )" +
               nodes.toStdString() + "  y = Cos (z) }";
    }

    /// Of the right model, with only the tensors that both models have.
    std::filesystem::path referenceFor(const std::filesystem::path& right) const
    {
        NamedData tensors = tensorsOf(right);
        std::erase_if(tensors, [](const auto& tensor) { return tensor.first.starts_with('t'); });
        return m_scratch.npz("reference.npz", tensors);
    }

    Scratch m_scratch;

private slots:
    void repairs_data()
    {
        QTest::addColumn<QString>("right");
        QTest::addColumn<QString>("wrong");
        QTest::addColumn<QString>("cause");
        const auto add = [](const char* name, const char* right, const char* wrong, const char* cause) {
            QTest::newRow(name) << right << wrong << cause;
        };
        add("axis", "z = Softmax <axis = 1> (a)", "z = Softmax (a)", "attribute");
        add("flag", "z = AveragePool <kernel_shape = [3,3], pads = [1,1,1,1], count_include_pad = 1> (a)",
            "z = AveragePool <kernel_shape = [3,3], pads = [1,1,1,1]> (a)", "attribute");
        add("other shape", R"(z = DepthToSpace <blocksize = 2> (a))", R"(z = SpaceToDepth <blocksize = 2> (a))",
            "operator");
        add("word", R"(z = Gelu (a))", R"(z = Gelu <approximate = "tanh"> (a))", "attribute");
        add("number", "z = Elu <alpha = 0.37> (a)", "z = Elu (a)", "attribute");
        add("two numbers", "z = HardSigmoid <alpha = 0.3, beta = 0.4> (a)", "z = HardSigmoid (a)", "attribute");
        add("constant", "z = Mul (a, third)", "z = Mul (a, half)", "constant");
        add("integers", "z = Pad (a, left)", "z = Pad (a, right)", "constant");
        add("old opset's softmax", "t = Flatten (a)  t2 = Softmax (t)  z = Reshape (t2, same)",
            "z = Softmax <axis = 1> (a)", "opset");
        add("padding", "z = Conv <pads = [0,0,1,1], strides = [2,2]> (a, w)",
            "z = Conv <pads = [1,1,1,1], strides = [2,2]> (a, w)", "window");
        add("dilation", "z = Conv <pads = [2,2,2,2], dilations = [2,2]> (a, w)", "z = Conv <pads = [1,1,1,1]> (a, w)",
            "window");
        add("operands", "z = Sub (a, x)", "z = Sub (x, a)", "operands");
        add("broadcast", "t = Reshape (vector, upright)  t2 = Transpose <perm = [1,0,2]> (t)  z = Mul (a, t2)",
            "z = Mul (a, vector)", "broadcast");
        add("look-alike", "z = MaxPool <kernel_shape = [2,2]> (a)", "z = AveragePool <kernel_shape = [2,2]> (a)",
            "operator");
        add("composed look-alike", "t = Sigmoid (a)  z = Mul (a, t)", "z = Relu (a)", "operator");
        add("reshape for transpose", "z = Transpose <perm = [0,1,3,2]> (a)", "z = Reshape (a, same)", "layout");
        add("transposed weight", "t = Transpose (square)  z = MatMul (a, t)", "z = MatMul (a, square)", "layout");
        add("reversed channels", "t = Gather <axis = 1> (a, backwards)  z = Conv (t, w)", "z = Conv (a, w)", "layout");
        add("shuffled outputs", "t = Conv (a, w)  z = Gather <axis = 1> (t, shuffled)", "z = Conv (a, w)", "layout");
        add("gates",
            "s = Reshape (a, steps)  t = Gather <axis = 1> (gates, order)  t2 = Gather <axis = 1> (memory, order)  z = "
            "LSTM <hidden_size = 6> (s, t, t2)",
            "s = Reshape (a, steps)  z = LSTM <hidden_size = 6> (s, gates, memory)", "layout");
        add("added step", "z = Identity (a)", "z = Mul (a, column)", "added step");
        add("lost scale", "t = Mul (a, third)  z = Softmax (t)", "z = Softmax (a)", "lost step");
        add("lost bias", "z = Conv (a, w, bias)", "z = Conv (a, w)", "lost step");
        add("lost activation", "t = Relu (a)  z = Conv (t, w)", "z = Conv (a, w)", "lost step");
        add("overflow", "b = Mul (a, big)  z = Div (b, big)",
            "b = Mul (a, big)  t = Cast <to = 10> (b)  t2 = Cast <to = 1> (t)  z = Div (t2, big)", "numerics");
    }

    void repairs()
    {
        QFETCH(QString, right);
        QFETCH(QString, wrong);
        const auto truth = m_scratch.model("right.onnx", graphWith(right));
        const Results results =
            resultsOf({.model = m_scratch.model("wrong.onnx", graphWith(wrong)), .reference = referenceFor(truth)});
        QCOMPARE(results.findings.size(), 1);
        QVERIFY2(results.findings[0].isConfirmed, results.findings[0].explanation.c_str());
        QTEST(QString::fromStdString(results.findings[0].cause), "cause");
        QCOMPARE(writeRepair(results, m_scratch / "fixed.onnx", testEnvironment())->findingsLeft, 0);
        // On ONNX Runtime, and on an input that the diagnosis never saw.
        QVERIFY(measure(tensorsOf(m_scratch / "fixed.onnx", 7).back().second, tensorsOf(truth, 7).back().second)
                    .metrics.distance < 1e-5);
    }

    void confirmsNothingThatDoesNotMatch()
    {
        const std::string graph = graphWith("z = Conv (a, w)");
        const auto wrong = m_scratch.model("wrong.onnx", graph);
        const auto truth =
            m_scratch.model("right.onnx", replaced(replaced(graph, "$w[", "$other["), "(a, w)", "(a, other)"));
        const Results fromDump = resultsOf({.model = wrong, .reference = referenceFor(truth)});
        QVERIFY(!fromDump.findings.at(0).isConfirmed);
        QVERIFY(!writeRepair(fromDump, m_scratch / "none.onnx", testEnvironment()));
        // A reference model has the weight itself.
        const Finding fromModel = resultsOf({.model = wrong, .reference = truth}).findings.at(0);
        QVERIFY(fromModel.isConfirmed &&
                fromModel.explanation.starts_with("weight 'w' differs in 144 of 144 elements, most at ["));
    }

    void neverFitsANumberToEachElement()
    {
        const std::string graph = "g (float[1,16] x) => (y) <$w[16,16], $b[16]> { y = Gemm (x, w, b) }";
        const auto reference = referenceFor(m_scratch.model("right.onnx", graph));
        QVERIFY(
            !resultsOf({.model = m_scratch.model("wrong.onnx", replaced(graph, ", b)", ")")), .reference = reference})
                 .findings.at(0)
                 .isConfirmed);
    }

    void describesAnErrorThatItCannotExplain()
    {
        const auto model = m_scratch.model("model.onnx", classifier);
        NamedData tensors = tensorsOf(model);
        std::vector<float> spoiled = toVector<float>(tensors[1].second.tensor());
        std::ranges::copy(toVector<float>(randomTensor({144}, 3)), spoiled.begin() + 2L * 144);
        const Finding finding =
            resultsOf(
                {.model = model,
                 .reference = m_scratch.npz("spoiled.npz", {tensors[0], {"c1", Tensor::of({2, 6, 12, 12}, spoiled)}})})
                .findings.at(0);
        QVERIFY2(finding.explanation.contains("only at index [2] of axis 1 (C)"), finding.explanation.c_str());
    }

    void namesAQuantizersRounding()
    {
        const std::string graph = "g (float[64] x) => (y) <float s = {0.05}, int8 zero = {0}> { t = Div (x, s)  t2 = "
                                  "Floor (t)  t3 = Mul (t2, s)  y = QuantizeLinear (t3, s, zero) }";
        const auto dump = referenceFor(m_scratch.model("device.onnx", graph));
        const auto model = m_scratch.model(
            "model.onnx",
            "g (float[64] x) => (y) <float s = {0.05}, int8 zero = {0}> { y = QuantizeLinear (x, s, zero) }");
        QVERIFY(resultsOf({.model = model, .dump = dump, .reference = "ort"})
                    .findings.at(0)
                    .explanation.starts_with("the device computed it with rounding down"));
    }
};

QTEST_GUILESS_MAIN(DiagnosisTest)
#include "diagnosis_test.moc"
