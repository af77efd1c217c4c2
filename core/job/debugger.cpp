#include "core/job/debugger.h"

#include "core/diagnose/diagnosis.h"
#include "core/job/whole_graph.h"
#include "core/system/cancellation.h"
#include "core/tensor/convert.h"

namespace opscope {
namespace {

/// Past this many, the two sides are hardly the same model, and searching each would take minutes.
constexpr size_t mostDiagnosed = 50;
constexpr int64_t mostFruitless = 6;

bool fitsInOneFile(const Model& model)
{
    double bytes = 0;
    for (const Value& value : model.values)
        bytes += value.weight
                     ? static_cast<double>(packedSize(value.weight->dtype(), elementCount(value.weight->shape())))
                     : 0;
    return bytes < 2e9;
}

/// Adds advice about random inputs to a failure.
template <class Work>
auto advising(const Plan& plan, Work work)
{
    try {
        return work();
    } catch (const Error& failure) {
        if (plan.inputs.adviceOnFailure.empty())
            throw;
        throw Error("{}. {}", failure.what(), plan.inputs.adviceOnFailure);
    }
}

} // namespace

Debugger::Debugger(PlanPtr plan, Environment environment, int64_t memoryBudget)
    : m_environment(std::move(environment)),
      m_results{plan},
      m_comparison(advising(*plan, [&] { return plan->start(0); })),
      m_history(std::move(plan), memoryBudget)
{
    m_results.isComplete = m_comparison.finished();
}

double Debugger::progress() const
{
    if (finished())
        return 1;
    const Plan& plan = *m_results.plan;
    return (site().sample + static_cast<double>(site().node) / static_cast<double>(plan.model().nodes.size())) /
           static_cast<double>(plan.inputs.samples.size());
}

StepResult Debugger::advance()
{
    m_history.offerCheckpoint(m_position, m_comparison);
    try {
        return advising(*m_results.plan, [&] { return m_comparison.step(); });
    } catch (const Failure&) {
        if (m_history.bytes() > 0) // A failure may leave the two runs half a step apart.
            m_comparison = m_history.before(m_position, {});
        throw;
    }
}

StepResult Debugger::step(const std::stop_token& stop)
{
    StepResult result = advance();
    m_history.remember(m_position, result.values);
    for (Layer& layer : result.layers)
        layer.step = m_position;
    for (const auto& [node, device] : result.layers.empty() ? RunRecord().partners : result.layers[0].record.partners) {
        const auto partner = std::ranges::find(m_results.layers | std::views::reverse, node,
                                               [](const Layer& layer) { return layer.site.node; });
        partner->record.device = device;
        partner->record.simulation =
            device == result.layers[0].record.device ? result.layers[0].record.simulation : nullptr;
        m_firstChangedLayer = std::min<size_t>(m_firstChangedLayer, &*partner - m_results.layers.data());
    }
    m_results.layers.append_range(result.layers);
    if (result.origin) {
        result.origin->layer.step = m_position;
        account(*result.origin, stop);
    }
    ++m_position;
    if (m_comparison.finished() && result.site.sample + 1 < std::ssize(m_results.plan->inputs.samples))
        m_comparison = m_results.plan->start(result.site.sample + 1);
    else if (m_comparison.finished())
        conclude(stop);
    return result;
}

void Debugger::setStatus(const Site& site, ValueId value, Status status)
{
    for (size_t index = m_results.layers.size(); index-- > 0;) {
        if (Layer& layer = m_results.layers[index]; layer.site == site && layer.value == value) {
            layer.status = status;
            m_firstChangedLayer = std::min(m_firstChangedLayer, index);
            return;
        }
    }
}

/// One fault gets one finding, however often it shows: in every iteration, in every sample, or in several readers.
void Debugger::account(const Origin& origin, const std::stop_token& stop)
{
    const Layer& layer = origin.layer;
    for (const Finding& known : m_results.findings) {
        if (known.site.node == layer.site.node)
            return;
        if (known.isConfirmed ? explains(known.edits, origin) : origin.sharesSuspects) {
            setStatus(layer.site, layer.value, Status::Inherited);
            return;
        }
    }
    Finding finding{layer.site, layer.value, layer.step, "unknown",
                    "it is wrong on right inputs; no cause was looked for"};
    if (m_results.findings.size() < mostDiagnosed &&
        std::ranges::count(m_results.findings, false, &Finding::isConfirmed) < mostFruitless) {
        try {
            finding = examine(*m_results.plan, origin, m_environment, stop);
        } catch (const Cancelled&) {
            finding.explanation = "it is wrong on right inputs; the search for a cause was interrupted";
        }
    }
    if (finding.site != layer.site) {
        setStatus(layer.site, layer.value, Status::Inherited);
        setStatus(finding.site, finding.tensor, Status::Origin);
    }
    m_results.findings.push_back(std::move(finding));
}

void Debugger::conclude(const std::stop_token& stop)
{
    const Plan& plan = *m_results.plan;
    m_results.isComplete = true;
    if (plan.subject == Subject::Nothing)
        return;
    if (m_results.findings.empty() && plan.program->placement.primary->rewritesGraphs() &&
        plan.program->edits.empty()) {
        try {
            if (!fitsInOneFile(plan.model())) {
                m_results.notices.emplace_back(
                    "The weights are over 2 GB, too many to run as one graph, so its rewrites are not checked.");
            } else if (auto finding = checkWholeGraph(plan, stop)) {
                finding->step = m_position - 1;
                m_results.findings.push_back(std::move(*finding));
            } else {
                m_results.notices.emplace_back("Run as one graph, with its rewrites, the model agrees with its steps.");
            }
        } catch (const Cancelled&) {
            m_results.notices.emplace_back("The run as one graph was interrupted, so its rewrites are not checked.");
        }
    }
    m_results.findings.append_range(driftFindings(m_results));
    std::ranges::stable_sort(m_results.findings, [&](const Finding& a, const Finding& b) {
        return executionOrder(plan.model(), a.site, b.site) < 0;
    });

    if (std::ranges::count(m_results.findings, false, &Finding::isConfirmed) >= mostFruitless)
        m_results.notices.emplace_back("So many layers differ for no reason that the other side may come from another "
                                       "model, or from other weights.");
    std::set<ValueId> compared;
    for (const Layer* output : m_results.outputs()) {
        if (output->accumulated || output->status != Status::Unchecked)
            compared.insert(output->value);
    }
    for (const ValueId output : plan.model().main().outputs) {
        if (!compared.contains(output))
            m_results.notices.push_back(formatted("Output '{}' was not compared.", plan.model()[output].name()));
    }
}

std::optional<std::string> Debugger::run(const std::function<bool(const Site&)>& arrived,
                                         const Breakpoints& breakpoints, const Observer& observer,
                                         const std::stop_token& stop)
{
    const Model& model = m_results.plan->model();
    if (m_dependsOnInput.size() == 0 && (breakpoints.onNonFinite || breakpoints.bound))
        m_dependsOnInput = downstreamOf(model, model.main().inputs);
    while (!finished()) {
        const StepResult result = step(stop);
        if (observer)
            observer(result);
        if (const auto reason = breakpoints.reasonAfter(
                result, m_dependsOnInput.size() > 0 && m_dependsOnInput[result.site.node], m_environment.workers))
            return formatted("Stopped after {}: {}", describe(model, result.site), *reason);
        if (finished() || stop.stop_requested() || (arrived && arrived(site())))
            break;
        if (breakpoints.stopsBefore(model[site().node]))
            return "Breakpoint at " + describe(model, site());
    }
    return std::nullopt;
}

const Results& Debugger::runToEnd(const Observer& observer, const std::stop_token& stop)
{
    run({}, {}, observer, stop);
    throwIfStopped(stop);
    return m_results;
}

void Debugger::rewind(size_t position, const std::stop_token& stop)
{
    if (position >= m_position)
        return;
    m_comparison = m_history.before(position, stop);
    m_history.forgetFrom(position);
    m_position = position;
    m_results.isComplete = false;
    m_results.notices.clear();
    std::erase_if(m_results.layers, [&](const Layer& layer) { return layer.step >= position; });
    m_firstChangedLayer = std::min(m_firstChangedLayer, m_results.layers.size());
    std::erase_if(m_results.findings, [&](const Finding& finding) {
        const bool goes = finding.step >= position || finding.cause == "drift";
        if (goes && finding.isConfirmed)
            setStatus(finding.site, finding.tensor, Status::Unchecked); // Only a later step had shown it to be wrong.
        return goes;
    });
}

} // namespace opscope
