#include "tests/support/examples.h"

#include <QTest>

#include <random>

using namespace opscope;

/// Our kernels beside ONNX Runtime's, over seeded random shapes and attributes.
class AgainstOrtTest : public QObject {
    Q_OBJECT

    int pick(int low, int high) { return std::uniform_int_distribution(low, high)(m_generator); }

    Shape sizes(int count, int low, int high)
    {
        Shape shape(count);
        std::ranges::generate(shape, [&] { return pick(low, high); });
        return shape;
    }

    static std::string graph(const std::vector<Shape>& inputs, const std::string& node, const std::string& weights = {})
    {
        const auto declared = [](const auto& input) {
            return formatted("float[{}] x{}", joined(std::get<1>(input)), std::get<0>(input));
        };
        return formatted("g ({}) => (y) <{}> {{ y = {} }}", joined(inputs | std::views::enumerate, ", ", declared),
                         weights.empty() ? "float unused = {0}" : weights, node);
    }

    static std::string integers(const char* name, const Shape& values)
    {
        return formatted("int64[{}] {} = {{{}}}", values.size(), name, joined(values));
    }

    std::string windowed(const std::string& opType)
    {
        const int rank = pick(1, 3);
        const bool isPool = opType.ends_with("Pool");
        const int64_t groups = pick(1, 3);
        // ONNX Runtime 1.24 miscounts the padding if its two ends differ, or together with ceil_mode.
        const bool countsPadding = opType == "AveragePool" && pick(0, 1) == 0;
        const Shape pads = countsPadding ? Shape(2L * rank, 1) : sizes(2 * rank, 0, 1);
        const Shape kernel = sizes(rank, 2, 3);
        Shape input{pick(1, 2), groups * pick(1, 4)};
        input.append_range(sizes(rank, 5, rank == 1 ? 900 : rank == 2 ? 30 : 8));
        Shape weight = opType == "Conv" ? Shape{groups * pick(1, 6), input[1] / groups} : Shape{input[1], pick(1, 3)};
        weight.append_range(kernel);
        std::string attributes =
            formatted("kernel_shape = [{}], strides = [{}], ", joined(kernel), joined(sizes(rank, 1, 3)));
        attributes += opType == "Conv" && pick(0, 3) == 0
                          ? formatted(R"(auto_pad = "SAME_{}")", pick(0, 1) == 0 ? "UPPER" : "LOWER")
                          : formatted("pads = [{}], dilations = [{}]", joined(pads), joined(sizes(rank, 1, 2)));
        if (!isPool)
            return graph({input, weight}, formatted("{} <{}, group = {}> (x0, x1)", opType, attributes, groups));

        return graph({input}, formatted("{} <{}, {} = {}> (x0)", opType, attributes,
                                        countsPadding ? "count_include_pad" : "ceil_mode", pick(0, 1)));
    }

    std::string caseOf(const std::string& opType)
    {
        if (opType.starts_with("Conv") || opType.ends_with("Pool"))
            return windowed(opType);
        const int rank = pick(1, 4);
        // On empty tensors, ONNX Runtime 1.24 ignores a reduction's negative axes and cannot broadcast a MatMul.
        const Shape shape =
            sizes(rank, pick(0, 5) == 0 && !opType.starts_with("Reduce") && opType != "MatMul" ? 0 : 1, 9);
        const int axis = pick(-rank, rank - 1);
        Shape other(shape.begin() + pick(0, rank - 1), shape.end());
        for (int64_t& size : other)
            size = pick(0, 2) == 0 ? 1 : size;
        if (opType == "Add" || opType == "Div" || opType == "Max")
            return graph({shape, other}, opType + (pick(0, 1) == 0 ? " (x0, x1)" : " (x1, x0)"));
        if (opType == "MatMul") {
            Shape left = shape;
            left.append_range(sizes(2, 1, 40));
            other.append_range(Shape{left.back(), pick(1, 40)});
            return graph({left, other}, "MatMul (x0, x1)");
        }
        if (opType.starts_with("Reduce"))
            return graph({shape}, formatted("{} <keepdims = {}> (x0, axes)", opType, pick(0, 1)),
                         integers("axes", rank > 2 && pick(0, 1) == 0 ? Shape{0, -1} : Shape{axis}));
        if (opType == "Slice")
            return graph({shape}, "Slice (x0, starts, ends, axes, steps)",
                         joined(std::array{integers("starts", sizes(1, -9, 9)), integers("ends", sizes(1, -11, 11)),
                                           integers("axes", {axis}),
                                           integers("steps", {pick(0, 1) == 0 ? pick(1, 3) : -pick(1, 3)})}));
        if (opType == "Transpose") {
            Shape order(std::from_range, std::views::iota(0, rank));
            std::ranges::shuffle(order, m_generator);
            return graph({shape}, formatted("Transpose <perm = [{}]> (x0)", joined(order)));
        }
        if (opType == "Resize") {
            const std::array modes{"half_pixel", "align_corners", "asymmetric", "pytorch_half_pixel"};
            return graph({{1, 2, pick(2, 9), pick(2, 9)}},
                         formatted(R"(Resize <mode = "{}", coordinate_transformation_mode = "{}"> (x0, , , sizes))",
                                   pick(0, 1) == 0 ? "linear" : "cubic", modes[pick(0, 3)]),
                         integers("sizes", {1, 2, pick(2, 20), pick(2, 20)}));
        }
        return graph({shape, shape},
                     formatted("{} <axis = {}> (x0{})", opType, axis, opType == "Concat" ? ", x1" : ""));
    }

    std::mt19937 m_generator{1}; // NOLINT(bugprone-random-generator-seed): the cases must be the same each time.

private slots:
    void agree_data()
    {
        QTest::addColumn<QString>("opType");
        QTest::addColumn<int>("opset");
        for (const char* opType :
             {"Conv", "ConvTranspose", "MaxPool", "AveragePool", "MatMul", "Add", "Div", "Max", "ReduceSum",
              "ReduceMean", "Softmax", "LogSoftmax", "Concat", "Slice", "Transpose", "Resize"})
            QTest::newRow(opType) << opType << 20;
        QTest::newRow("Softmax before 13") << "Softmax" << 11;
    }

    void agree()
    {
        QFETCH(QString, opType);
        QFETCH(int, opset);
        const Environment environment = testEnvironment();
        for (int round = 0; round < 60; ++round) {
            const std::string text = caseOf(opType.toStdString());
            const PlanPtr plan =
                prepare({.allowsFallback = false, .reference = "ort"}, modelOf(text, opset), nullptr, environment);
            QVERIFY2(plan->start(0).step().layers.at(0).status == Status::Match, text.c_str());
        }
    }
};

QTEST_GUILESS_MAIN(AgainstOrtTest)
#include "against_ort_test.moc"
