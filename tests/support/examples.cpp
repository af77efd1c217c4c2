#include "tests/support/examples.h"

#include "backends/standard_backends.h"
#include "core/graph/model_file.h"
#include "core/system/output_file.h"

#include <QRegularExpression>

#include <random>

namespace opscope {

const std::string classifier = R"(
    net (float[2,3,12,12] x) => (float[2,10] y) <$w1[6,3,3,3], $b1[6], $w2[6,6,3,3], $w3[10,216], $b3[10]> {
        ["conv1"] c1 = Conv <pads = [1,1,1,1]> (x, w1, b1)
        ["relu1"] r1 = Relu (c1)
        ["pool"] p = MaxPool <kernel_shape = [3,3], strides = [2,2], pads = [1,1,1,1]> (r1)
        ["conv2"] c2 = Conv <pads = [1,1,1,1]> (p, w2)
        ["relu2"] r2 = Relu (c2)
        ["add"] a = Add (p, r2)
        ["flatten"] f = Flatten (a)
        ["fc"] g = Gemm <transB = 1> (f, w3, b3)
        ["softmax"] y = Softmax (g)
    })";

std::string classifierWithWrongPads()
{
    return replaced(classifier, "strides = [2,2], pads = [1,1,1,1]", "strides = [2,2], pads = [0,0,1,1]");
}

Environment testEnvironment()
{
    const Workers workers(2);
    return {standardBackends(workers), workers};
}

Tensor randomTensor(const Shape& shape, unsigned seed, float deviation)
{
    std::mt19937 generator(seed);
    std::normal_distribution<float> normal(0, deviation);
    std::vector<float> values(elementCount(shape));
    std::ranges::generate(values, [&] { return normal(generator); });
    return Tensor::of(shape, values);
}

std::string modelText(const std::string& graph, int opset)
{
    std::string text = graph;
    for (const QRegularExpressionMatch& match :
         QRegularExpression(R"(\$(\w+)\[([\d,]+)\])").globalMatch(QString::fromStdString(graph))) {
        const std::string name = match.captured(1).toStdString();
        const Shape shape = *parseShape(match.captured(2).toStdString());
        const Tensor weight =
            randomTensor(shape, std::hash<std::string>()(name),
                         1 / std::sqrt(static_cast<float>(std::max<int64_t>(splitAt(shape, 0).inner, 4))));
        text = replaced(
            text, match.captured().toStdString(),
            formatted("float[{}] {} = {{{}}}", joined(shape), name,
                      joined(weight.values<float>(), ",", [](float value) { return formatted("{:.7f}", value); })));
    }
    return formatted(R"(<ir_version: 9, opset_import: ["" : {}, "local" : 1]> {})", opset, text);
}

ModelPtr modelOf(const std::string& graph, int opset)
{
    return parseModel(modelText(graph, opset));
}

std::string replaced(std::string text, const std::string& from, const std::string& to)
{
    if (!text.contains(from))
        throw Error("the test's text has no '{}'", from);
    return text.replace(text.find(from), from.size(), to);
}

QString failureOf(const std::function<void()>& work)
{
    try {
        work();
    } catch (const std::exception& failure) {
        return failure.what();
    }
    return "nothing";
}

std::filesystem::path Scratch::write(const std::string& name, std::string_view content) const
{
    std::filesystem::create_directories((*this / name).parent_path());
    writeFile(*this / name, content);
    return *this / name;
}

std::filesystem::path Scratch::model(const std::string& name, const std::string& graph, int opset) const
{
    return write(name, modelOf(graph, opset)->readSource());
}

std::filesystem::path Scratch::npz(const std::string& name, const NamedData& data) const
{
    writeNpz(*this / name, data);
    return *this / name;
}

PlanPtr planOf(const Request& request, const Environment& environment)
{
    return prepare(request, loadModel(request.model), nullptr, environment);
}

Results resultsOf(const Request& request, const Environment& environment)
{
    return Debugger(planOf(request, environment), environment).runToEnd();
}

NamedData tensorsOf(const std::filesystem::path& model, uint64_t seed)
{
    const PlanPtr plan = planOf({.model = model, .inputs = {.seed = seed}, .backend = "ort"});
    NamedData tensors;
    for (const auto& [input, datum] : std::views::zip(plan->model().main().inputs, plan->inputs.samples[0]))
        tensors.emplace_back(plan->model()[input].name(), datum);
    Debugger(plan, testEnvironment()).runToEnd([&](const StepResult& step) {
        for (const Layer& layer : step.layers)
            tensors.emplace_back(plan->model()[layer.value].name(), step.values.ours[layer.slot]);
    });
    return tensors;
}

QString culpritsOf(const Results& results)
{
    return QString::fromStdString(joined(
        results.findings, " ", [&](const Finding& finding) { return results.plan->model()[finding.site.node].label; }));
}

Status statusOf(const Results& results, const std::string& tensor)
{
    const auto layer = std::ranges::find(results.layers, tensor,
                                         [&](const Layer& one) { return results.plan->model()[one.value].name(); });
    return results.layers.at(layer - results.layers.begin()).status;
}

} // namespace opscope
