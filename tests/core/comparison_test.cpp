#include "core/tensor/convert.h"
#include "tests/support/examples.h"

#include <QTest>

using namespace opscope;

namespace {

const std::string looping = R"(
    g (float[4] x) => (float[4] y, float[3,4] all) <int64 trips = {3}, bool yes = {1}, $w[4]> {
        ["loop"] last, all = Loop (trips, yes, x) <body = body (int64 i, bool go, float[4] carried) => (bool on, float[4] next, float[4] each) {
            on = Identity (go)
            ["scale"] next = Mul (carried, w)
            ["inner"] each = LeakyRelu <alpha = 0.5> (next)
        }>
        ["call"] twice = local.Twice (last)
        ["if"] y = If (yes) <then_branch = then () => (float[4] t) { ["taken"] t = Neg (twice) }, else_branch = else () => (float[4] e) { e = Abs (twice) }>
    }
    <domain: "local", opset_import: ["" : 20]> Twice (a) => (b) { ["sum"] b = Add (a, a) })";

} // namespace

class ComparisonTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

private slots:
    void measuresWhatItSays()
    {
        const Metrics metrics =
            measure(Tensor::of<float>({2, 2}, {3, 0, 0, 6}), Tensor::of<float>({2, 2}, {3, 0, 0, 4}), 1).metrics;
        QCOMPARE(metrics.maxAbs, 2.0);
        QCOMPARE(metrics.meanAbs, 0.5);
        QCOMPARE(metrics.relativeL2, 0.4);
        QCOMPARE(metrics.cosine, 33 / (5 * std::sqrt(45.0)));
        QCOMPARE(metrics.worstElement, 3);
        QCOMPARE(metrics.worstChannel, 1);
    }

    void specialValuesAndIntegersCompareExactly()
    {
        const Tensor specials = Tensor::of<float>({3}, {NAN, -INFINITY, 1});
        QCOMPARE(measure(specials, specials).metrics.differing, 0);
        QCOMPARE(measure(specials, Tensor::of<float>({3}, {0, INFINITY, 1})).metrics.unequalSpecials, 2);
        QVERIFY(!assess(Tensor::scalar((1L << 60) + 1), {Tensor::scalar(1L << 60)}, Rounding::None, {}, {}).isWithin);
    }

    void aMaskHidesNoError()
    {
        std::vector<float> right = toVector<float>(randomTensor({2, 64}, 1));
        std::vector<float> wrong = right;
        right[0] = wrong[0] = -3e38F;
        wrong[5] += 0.01F;
        QVERIFY(!assess(Tensor::of({2, 64}, wrong), {Tensor::of({2, 64}, right)}, Rounding::Summed, {}, {}).isWithin);
    }

    void stepsThroughBodiesOnEveryBackend()
    {
        for (const char* backend : {"cpu", "cpu:f64", "ort:optimized"}) {
            const Results results =
                resultsOf({.model = m_scratch.model("loop.onnx", looping), .backend = backend, .reference = "ort"});
            QCOMPARE(culpritsOf(results), "");
            QCOMPARE(joined(results.layers | std::views::drop(7), "; ",
                            [&](const Layer& layer) { return describe(results.plan->model(), layer.site); }),
                     "Mul 'scale', iteration 2; LeakyRelu 'inner', iteration 2; Loop 'loop'; Loop 'loop'; Add 'sum'; "
                     "Twice 'call'; Neg 'taken'; If 'if'");
        }
    }

    void aFaultInALoopIsOneFinding()
    {
        QCOMPARE(culpritsOf(
                     resultsOf({.model = m_scratch.model("wrong.onnx", replaced(looping, "alpha = 0.5", "alpha = 0.1")),
                                .reference = m_scratch.model("right.onnx", looping)})),
                 "inner");
    }

    void tellsTheOriginFromWhatInheritsIt()
    {
        const Results results = resultsOf({.model = m_scratch.model("wrong.onnx", classifierWithWrongPads()),
                                           .reference = m_scratch.model("right.onnx", classifier)});
        QCOMPARE(culpritsOf(results), "pool");
        QCOMPARE(statusOf(results, "r1"), Status::Match);
        QCOMPARE(statusOf(results, "p"), Status::Origin);
        QCOMPARE(statusOf(results, "y"), Status::Inherited);
        QVERIFY(results.layers.back().accumulated->relativeL2 > 0.01 &&
                results.layers.back().isolated->relativeL2 < 1e-6);
    }

    void outputsAnswerToOutputs_data()
    {
        QTest::addColumn<QString>("ours");
        QTest::addColumn<QString>("theirs");
        QTest::addColumn<QString>("culprits");
        QTest::newRow("added last step") << "(y) { t = Tanh (x) [last] y = Softmax (t) }" << "(y) { y = Tanh (x) }"
                                         << "last";
        QTest::newRow("lost last step") << "(a) { [last] a = Tanh (x) }" << "(b) { t = Tanh (x) b = Softmax (t) }"
                                        << "last";
        QTest::newRow("swapped") << "(a, b) { [one] a = Relu (x) [two] b = Tanh (x) }"
                                 << "(a, b) { a = Tanh (x) b = Relu (x) }" << "one two";
        QTest::newRow("renamed and reordered")
            << "(a, b) { a = Relu (x) b = Tanh (x) }" << "(c, d) { c = Tanh (x) d = Relu (x) }" << "";
    }

    void outputsAnswerToOutputs()
    {
        QFETCH(QString, ours);
        QFETCH(QString, theirs);
        const std::string head = "g (float[4,16] x) => ";
        QTEST(culpritsOf(resultsOf({.model = m_scratch.model("ours.onnx", head + ours.toStdString()),
                                    .reference = m_scratch.model("theirs.onnx", head + theirs.toStdString())})),
              "culprits");
    }

    void theOrderOfLikeNodesIsNoFault()
    {
        std::vector<std::string> nodes;
        std::vector<std::string> weights;
        for (int index = 0; index < 12; ++index) {
            nodes.push_back(formatted("NAME{0} = Mul (x, w{0})", index));
            weights.push_back(formatted("$w{}[16]", index));
        }
        const auto modelWith = [&](const std::string& name) {
            const QString graph =
                formatted("g (float[4,16] x) => (y) <{}> {{ {} y = Neg (NAME0) }}", joined(weights), joined(nodes, " "))
                    .c_str();
            return m_scratch.model(name + ".onnx", QString(graph).replace("NAME", name.c_str()).toStdString());
        };
        const auto ours = modelWith("forward");
        std::ranges::reverse(nodes);
        QCOMPARE(culpritsOf(resultsOf({.model = ours, .reference = modelWith("backward")})), "");
    }

    void oneImplementationOnBothSidesChecksNothing()
    {
        const Results results =
            resultsOf({.model = m_scratch.model("model.onnx", classifier), .backend = "ort", .reference = "ort"});
        QVERIFY(failureOf([&] { results.requireComparison(); }).contains("ort ran it on both sides"));
    }

    void aMissingKernelFallsBackVisibly()
    {
        Request request{.model = m_scratch.model("random.onnx",
                                                 "g (float[8] x) => (y) { r = RandomNormalLike (x)  y = Add (x, r) }"),
                        .reference = "ort"};
        const Results results = resultsOf(request);
        QCOMPARE(results.layers[0].record.device, "ort");
        QCOMPARE(statusOf(results, "r"), Status::Unchecked);
        QCOMPARE(statusOf(results, "y"), Status::Match);
        request.reference.clear();
        request.allowsFallback = false;
        QVERIFY(failureOf([&] { resultsOf(request); }).contains("cpu cannot run it: no kernel for RandomNormalLike"));
    }

    void aNodeThatNothingRunsTakesTheReferencesValue()
    {
        const auto dump = m_scratch.npz("dump.npz", tensorsOf(m_scratch.model("known.onnx", classifier)));
        const Results results =
            resultsOf({.model = m_scratch.model("vendor.onnx", replaced(classifier, "Relu (c2)", "local.Secret (c2)")),
                       .reference = dump});
        QCOMPARE(culpritsOf(results), "");
        QCOMPARE(statusOf(results, "r2"), Status::Unchecked);
        QCOMPARE(statusOf(results, "y"), Status::Match);
    }

    void aFixedToleranceReplacesRounding()
    {
        Request request{.model = m_scratch.model("wrong.onnx", classifierWithWrongPads()),
                        .reference = m_scratch.model("right.onnx", classifier),
                        .tolerance = {100, 0}};
        QCOMPARE(culpritsOf(resultsOf(request)), "");
        request.model = request.reference;
        request.tolerance = {0, 0};
        QVERIFY(!resultsOf(request).findings.empty());
    }

    void driftThatBreaksTheToleranceIsOneFinding()
    {
        const std::string chain =
            "g (float[64] x) => (y) <float k = {K}> { a = Add (x, k)  b = Add (a, k)  y = Add (b, k) }";
        const Results results = resultsOf({.model = m_scratch.model("a.onnx", replaced(chain, "K", "1.0")),
                                           .reference = m_scratch.model("b.onnx", replaced(chain, "K", "1.004")),
                                           .tolerance = {0.01, 0}});
        QCOMPARE(results.findings.size(), 1);
        QCOMPARE(results.findings[0].cause, "drift");
        QCOMPARE(results.findings[0].details.size(), 3);
    }

    void aFailureNamesItsNode()
    {
        const auto model =
            m_scratch.model("gather.onnx", R"(g (float[4] x) => (y) <int64 i = {9}> { ["embed"] y = Gather (x, i) })");
        QVERIFY(
            failureOf([&] { resultsOf({.model = model}); }).startsWith("Gather 'embed': index 9 is outside [-4, 3]"));
    }
};

QTEST_GUILESS_MAIN(ComparisonTest)
#include "comparison_test.moc"
