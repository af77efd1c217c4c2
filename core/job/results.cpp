#include "core/job/results.h"

namespace opscope {
namespace {

constexpr double leastCosine = 0.99;
constexpr int mostContributors = 5;

double errorOf(const Layer& layer)
{
    return layer.accumulated ? layer.accumulated->relativeL2 : 0;
}

/// The layers upstream of an output at which the accumulated error grows most.
std::vector<std::string> largestContributors(const Results& results, const Layer& output)
{
    const Model& model = results.plan->model();
    const IdVector<NodeId, bool> upstream = upstreamOf(model, {output.value});
    IdVector<ValueId, double> errors(model.values.size());
    std::multimap<double, const Layer*, std::greater<>> byGrowth;
    for (const Layer& layer : results.layers) {
        double inherited = 0;
        model[layer.site.node].forEachRead([&](ValueId input) { inherited = std::max(inherited, errors[input]); });
        errors[layer.value] = layer.accumulated ? errorOf(layer) : inherited;
        if (upstream[layer.site.node] && layer.site.sample == output.site.sample && errors[layer.value] > inherited)
            byGrowth.emplace(errors[layer.value] - inherited, &layer);
    }
    std::vector<std::string> lines;
    for (const auto& [growth, layer] : byGrowth | std::views::take(mostContributors))
        lines.push_back(formatted("{} adds {:.2g}.", describe(model, layer->site), growth));
    return lines;
}

/// Where a model's own narrow numbers cause the drift, it is their steps that can be changed.
std::vector<std::string> lossiestSteps(const Results& results, const Layer& output)
{
    const Model& model = results.plan->model();
    const IdVector<NodeId, bool> upstream = upstreamOf(model, {output.value});
    std::multimap<double, const Layer*, std::greater<>> byLoss;
    for (const Layer& layer : results.layers) {
        if (upstream[layer.site.node] && layer.site.sample == output.site.sample && layer.isolated)
            byLoss.emplace(layer.isolated->relativeL2, &layer);
    }
    std::vector<std::string> lines;
    for (const auto& [loss, layer] : byLoss | std::views::take(mostContributors))
        lines.push_back(formatted("{} loses {:.2g} on right inputs.", describe(model, layer->site), loss));
    return lines;
}

} // namespace

std::vector<const Layer*> Results::outputs() const
{
    std::vector<const Layer*> found;
    for (const Layer& layer : layers) {
        if (const Value& value = plan->model()[layer.value]; value.isGraphOutput && value.graph == GraphId::Main)
            found.push_back(&layer);
    }
    return found;
}

const Pair* Results::pairOf(const Layer& layer) const
{
    const auto found = plan->rules->pairs->find(layer.value);
    return found == plan->rules->pairs->end() ? nullptr : &found->second;
}

std::string Results::ranOn(const Layer& layer) const
{
    if (plan->subject == Subject::Dump)
        return pairOf(layer) ? "dump" : "";
    return layer.record.device;
}

std::string Results::labelledDevice(const Layer& layer) const
{
    return ranOn(layer) + (layer.record.simulation && plan->subject != Subject::Dump ? " (simulated)" : "");
}

void Results::requireComparison() const
{
    if (count(Status::Unchecked) < std::ssize(layers) || !findings.empty())
        return;
    const auto explained = std::ranges::find_if(layers, [&](const Layer& layer) { return pairOf(layer) != nullptr; });
    throw Error("nothing was compared{}",
                explained == layers.end() ? ": no layer has a counterpart" : ": " + explained->note);
}

std::vector<Finding> driftFindings(const Results& results)
{
    if (!results.findings.empty())
        return {};
    for (const Layer* output : results.outputs()) {
        if (!output->accumulated)
            continue;
        const Metrics& metrics = *output->accumulated;
        const bool breaksTolerance = results.plan->request.tolerance.isFixed() && metrics.outOfTolerance > 0;
        if (!breaksTolerance && metrics.cosine >= leastCosine && metrics.unequalSpecials == 0)
            continue;
        if (output->status == Status::Match)
            continue; // An output of next to nothing has no direction to keep.
        Finding finding{output->site, output->value, output->step, "drift"};
        finding.explanation =
            formatted("every step is within {}, but together they leave this output {}",
                      results.plan->request.tolerance.isFixed() ? "the tolerance" : "rounding",
                      !metrics.incomparable.empty() ? "as " + metrics.incomparable
                      : breaksTolerance ? formatted("with {} out of it", counted(metrics.outOfTolerance, "element"))
                                        : formatted("with a cosine of {:.4g}", metrics.cosine));
        finding.details = results.plan->rules->narrowing == Narrowing::None ? largestContributors(results, *output)
                                                                            : lossiestSteps(results, *output);
        return {finding};
    }
    return {};
}

} // namespace opscope
