#include "core/report/model_summary.h"

#include "core/report/text_report.h"
#include "core/semantics/cost.h"

namespace opscope {
namespace {

constexpr size_t mostProblemsShown = 40;

std::string operatorCounts(const Model& model)
{
    std::map<std::string, int64_t> counts;
    for (const Node& node : model.nodes)
        ++counts[node.opType];
    std::vector<std::pair<std::string, int64_t>> sorted(std::from_range, counts);
    std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) { return entry.second; });
    return joined(sorted, ", ", [](const auto& entry) { return formatted("{} {}", entry.first, entry.second); });
}

} // namespace

std::string opsetsOf(const Model& model)
{
    return joined(model.opsets, ", ", [](const auto& opset) {
        return formatted("{} {}", opset.first.empty() ? "ai.onnx" : opset.first, opset.second);
    });
}

std::string modelSummary(const Model& model, const Analysis& analysis, const std::vector<Problem>& problems)
{
    const Cost cost = costOf(model, analysis);
    const int64_t inBodies = std::ssize(model.nodes) - std::ssize(model.main().nodes);
    const auto isShaped = [&](const TensorDesc& desc) { return desc.staticShape().has_value(); };
    std::vector<std::vector<std::string>> rows{
        {"Model", model.path.string()},
        {"Made by", formatted("{}, IR {}, opsets {}", model.producer.empty() ? "an unnamed producer" : model.producer,
                              model.irVersion, opsetsOf(model))},
        {"Nodes", withSeparators(std::ssize(model.nodes)) +
                      (inBodies > 0 ? formatted(", {} of them in bodies", withSeparators(inBodies)) : "") +
                      (model.constantNodeCount > 0 ? ", besides " + counted(model.constantNodeCount, "Constant") : "")},
        {"Operators", operatorCounts(model)},
        {"Weights",
         formatted("{} parameters in {}", withMagnitude(cost.parameters), withMagnitude(cost.weightBytes, "B"))},
        {"Work", withMagnitude(cost.operations, "FLOP") + (cost.isPartial ? ", counting unknown sizes as 1" : "")},
        {"Shapes",
         formatted("fully known for {} of {}", withSeparators(std::ranges::count_if(analysis.descs, isShaped)),
                   counted(std::ssize(model.values), "tensor"))},
    };
    for (const auto& [title, values] : {std::pair{"Input", &model.main().inputs}, {"Output", &model.main().outputs}}) {
        for (const ValueId value : *values)
            rows.push_back({title, formatted("{}: {} {}", analysis[value].name, toString(analysis[value]),
                                             analysis[value].format.name())});
    }
    std::string text =
        alignColumns(rows) + "\n" + (problems.empty() ? "No warning" : counted(std::ssize(problems), "warning")) + "\n";
    for (const Problem& problem : problems | std::views::take(mostProblemsShown))
        text += formatted("  {}: {}\n", problem.severity == Severity::Error ? "error" : "warning", problem.message);
    return problems.size() > mostProblemsShown ? text + "  … --json has them all.\n" : text;
}

} // namespace opscope
