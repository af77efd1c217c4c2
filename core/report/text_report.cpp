#include "core/report/text_report.h"

namespace opscope {
namespace {

constexpr size_t mostFindingsShown = 10;
constexpr size_t mostOutputsShown = 6;

std::string findingText(const Model& model, const Finding& finding, size_t number)
{
    std::string text = formatted("{}. {} ({}{})\n   {}.\n", number, describe(model, finding.site),
                                 finding.cause == "unknown" ? "cause unknown" : finding.cause,
                                 finding.isConfirmed ? ", confirmed by replay" : "", finding.explanation);
    for (const std::string& detail : finding.details)
        text += formatted("   {}\n", detail);
    return finding.hint.empty() ? text : text + formatted("   Hint: {}\n", finding.hint);
}

/// The whole run's estimates, if any of it was simulated.
std::vector<std::string> simulationNotice(const Results& results)
{
    Estimate total;
    double memoryBoundCycles = 0;
    double elsewhere = 0;
    for (const Layer& layer : results.layers) {
        const Category category = traitsOf(results.plan->model()[layer.site.node]).category;
        if (!layer.record.simulation &&
            (category == Category::Convolution || category == Category::Linear || category == Category::Recurrent))
            elsewhere += layer.operations / 2;
        if (!layer.record.simulation || layer.record.isDeferred || layer.slot > 0)
            continue;
        const Estimate& step = layer.record.simulation->estimate;
        total.cycles += step.cycles;
        total.trafficBytes += step.trafficBytes;
        total.multiplyAdds += step.multiplyAdds;
        total.matrixUse += step.matrixUse * step.cycles;
        memoryBoundCycles += step.isMemoryBound ? step.cycles : 0;
    }
    if (total.cycles == 0)
        return {};
    total.matrixUse /= total.cycles;
    total.isMemoryBound = memoryBoundCycles > total.cycles / 2;
    const double all = total.multiplyAdds + elsewhere;
    return {formatted("{:.1f}% of the multiply-adds were simulated. Estimated: {}.",
                      all > 0 ? 100 * total.multiplyAdds / all : 100, summaryOf(total))};
}

size_t widthOf(std::string_view text)
{
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

} // namespace

std::string verdictOf(const Results& results)
{
    return results.findings.empty() ? "No finding" : counted(std::ssize(results.findings), "finding");
}

std::string statusCounts(const Results& results)
{
    return joined(
        std::vector(std::from_range,
                    allStatuses | std::views::filter([&](Status status) { return results.count(status) > 0; })),
        ", ", [&](Status status) { return formatted("{} {}", withSeparators(results.count(status)), nameOf(status)); });
}

std::string deviceCounts(const Results& results)
{
    struct Use {
        int64_t layers = 0;
        int64_t shapeArithmetic = 0;
        std::set<std::string> fallenBack;
    };
    std::map<std::string, Use> uses;
    for (const Layer& layer : results.layers) {
        if (const std::string device = results.labelledDevice(layer); !device.empty()) {
            ++uses[device].layers;
            uses[device].shapeArithmetic += layer.record.isShapeArithmetic ? 1 : 0;
            if (!layer.record.fallbackReason.empty() && device != "dump")
                uses[device].fallenBack.insert(results.plan->model()[layer.site.node].opType);
        }
    }
    return joined(uses, ", ", [](const auto& item) {
        const auto& [device, use] = item;
        std::vector<std::string> reasons;
        if (use.shapeArithmetic > 0)
            reasons.emplace_back("shape arithmetic");
        if (!use.fallenBack.empty())
            reasons.push_back("as the fallback for " + joined(use.fallenBack));
        return formatted("{} {}{}", device, withSeparators(use.layers),
                         reasons.empty() ? "" : formatted(" ({})", joined(reasons, ", and ")));
    });
}

std::vector<std::string> allNotices(const Results& results)
{
    const Plan& plan = *results.plan;
    std::vector<std::string> notices = plan.notices;
    notices.append_range(simulationNotice(results));
    notices.append_range(results.notices);
    if (!plan.unpaired.empty())
        notices.push_back(formatted("{} of the {} on the other side pair with nothing here: {}{}.",
                                    plan.unpaired.size(), counted(std::ssize(plan.theirNames), "tensor"),
                                    joined(plan.unpaired | std::views::take(3)),
                                    plan.unpaired.size() > 3 ? " and more" : ""));
    return notices;
}

std::string summaryOf(const std::optional<Metrics>& metrics)
{
    if (!metrics || !metrics->incomparable.empty())
        return metrics ? metrics->incomparable : "not compared";
    const std::string figures = formatted("relative error {:.2g}, cosine {:.6f}", metrics->relativeL2, metrics->cosine);
    return metrics->unequalSpecials > 0
               ? formatted("{} unequal NaN or inf; elsewhere {}", withSeparators(metrics->unequalSpecials), figures)
               : figures;
}

std::string textReport(const Results& results)
{
    const Plan& plan = *results.plan;
    const Model& model = plan.model();
    std::string text = plan.subject == Subject::Dump
                           ? formatted("{}: {} against {} on {}\n", verdictOf(results), plan.sideUnderTest(),
                                       model.path.string(), plan.referenceSide())
                           : formatted("{}: {} on {} against {}\n", verdictOf(results), model.path.string(),
                                       plan.sideUnderTest(), plan.referenceSide());
    for (const auto& [index, finding] : results.findings | std::views::take(mostFindingsShown) | std::views::enumerate)
        text += "\n" + findingText(model, finding, index + 1);
    if (results.findings.size() > mostFindingsShown)
        text += formatted("\n… and {} more; --json and --html have them all.\n",
                          results.findings.size() - mostFindingsShown);

    const int64_t layers = std::ssize(results.layers);
    const int64_t samples = std::ssize(plan.inputs.samples);
    std::vector<std::vector<std::string>> rows{
        {"Checked", formatted("{} of {}{}: {}", withSeparators(layers - results.count(Status::Unchecked)),
                              counted(layers, "layer"), samples > 1 ? " in " + counted(samples, "sample") : "",
                              statusCounts(results))},
        {"Ran on", deviceCounts(results)}};
    for (const Layer* output : results.outputs() | std::views::take(mostOutputsShown))
        rows.push_back({"Output", formatted("{}{}: {}", model[output->value].name(),
                                            samples > 1 ? formatted(", sample {}", output->site.sample) : "",
                                            summaryOf(output->accumulated))});
    for (const std::string& notice : allNotices(results))
        rows.push_back({"Note", notice});
    return text + "\n" + alignColumns(rows);
}

std::string textReport(const Repair& repair)
{
    std::string text =
        formatted("Wrote {} with {}. Run again, it has {}.\n", repair.path.string(), counted(repair.mended, "repair"),
                  repair.findingsLeft == 0 ? "no finding" : counted(repair.findingsLeft, "finding"));
    for (const Repair::Output& output : repair.outputs | std::views::take(mostOutputsShown))
        text += formatted("  {}\n    before: {}\n    after:  {}\n", output.name, summaryOf(output.before),
                          summaryOf(output.after));
    return text;
}

std::string proposalOf(const PrecisionRanking& ranking)
{
    const std::string before = formatted("The outputs on {} differ from those on {} by {:.2g}", ranking.coarse,
                                         ranking.finer, ranking.errorBefore);
    if (ranking.kept == 0)
        return before + (ranking.errorBefore <= ranking.goal
                             ? formatted(", which meets the goal of {:.2g}.", ranking.goal)
                             : ".");
    return formatted("{}. With the {} costliest of {} on {}, a rerun differs by {:.2g}, which {} the goal of {:.2g}.",
                     before, ranking.kept, counted(std::ssize(ranking.steps), "step"), ranking.finer,
                     ranking.errorAfter, ranking.errorAfter <= ranking.goal ? "meets" : "still misses", ranking.goal);
}

std::string textReport(const Model& model, const PrecisionRanking& ranking)
{
    std::vector<std::vector<std::string>> rows{{"Cost alone", "Keep on " + ranking.finer, "Step"}};
    for (const auto& [rank, step] :
         ranking.steps | std::views::take(ranking.kept + mostFindingsShown) | std::views::enumerate)
        rows.push_back({formatted("{:.2g}", step.cost), std::cmp_less(rank, ranking.kept) ? "yes" : "",
                        joined(step.nodes, " + ", [&](NodeId node) {
                            return node == step.nodes[0] ? model[node].title() : model[node].opType;
                        })});
    return proposalOf(ranking) + "\n\n" + alignColumns(rows);
}

std::string summaryOf(const Estimate& estimate)
{
    return formatted("{} cycles, {} of memory traffic, {:.0f}% of the matrix units, bound by {}",
                     withMagnitude(estimate.cycles), withMagnitude(estimate.trafficBytes, "B"),
                     100 * estimate.matrixUse, estimate.isMemoryBound ? "memory" : "compute");
}

std::string layerTable(const Results& results)
{
    const auto errorText = [](const std::optional<Metrics>& metrics) {
        return !metrics ? "" : metrics->incomparable.empty() ? formatted("{:.2g}", metrics->relativeL2) : "shape";
    };
    std::vector<std::vector<std::string>> rows{
        {"Status", "Accumulated", "Isolated", "Ran on", "Shape", "Node", "Reference"}};
    for (const Layer& layer : results.layers) {
        const Pair* pair = results.pairOf(layer);
        rows.push_back(
            {std::string(nameOf(layer.status)), errorText(layer.accumulated), errorText(layer.isolated),
             results.labelledDevice(layer), layer.shape ? toString(*layer.shape) : "",
             describe(results.plan->model(), layer.site),
             pair && pair->how != PairedBy::Name ? formatted("{} (by {})", pair->name, nameOf(pair->how)) : ""});
    }
    return alignColumns(rows);
}

std::string alignColumns(const std::vector<std::vector<std::string>>& rows)
{
    std::vector<size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], widthOf(row[column]));
    }
    std::string text;
    for (const auto& row : rows) {
        std::string line;
        for (const auto& [cell, width] : std::views::zip(row, widths))
            line += cell + std::string(width + 2 - widthOf(cell), ' ');
        text += line.erase(line.find_last_not_of(' ') + 1) + "\n";
    }
    return text;
}

} // namespace opscope
