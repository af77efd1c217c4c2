#include "core/job/repair.h"

#include "core/graph/model_file.h"
#include "core/job/debugger.h"
#include "core/job/destination.h"

namespace opscope {

std::optional<Repair> writeRepair(const Results& results, const std::filesystem::path& path,
                                  const Environment& environment, const std::stop_token& stop)
{
    const Plan& plan = *results.plan;
    Edits edits = plan.program->edits;
    Repair repair{path};
    bool shapesChange = !edits.empty();
    for (const Finding& finding : results.findings | std::views::filter(&Finding::isRepair)) {
        for (const auto& [node, edit] : finding.edits)
            edits.insert_or_assign(node, edit);
        shapesChange |= finding.changesShape;
        ++repair.mended;
    }
    if (edits.empty())
        return std::nullopt;
    requireUnread(path, plan);
    saveModel(plan.model(), edits, shapesChange ? std::optional(OutputRanks()) : std::nullopt, path);

    Request request = plan.request;
    request.model = path;
    request.changes.clear();
    request.assumptions.formats.clear();
    Debugger debugger(prepare(request, loadModel(path), nullptr, environment, stop), environment);
    const Results& rerun = debugger.runToEnd({}, stop);
    repair.findingsLeft = std::ssize(rerun.findings);
    const std::vector<const Layer*> before = results.outputs();
    OutputRanks ranks;
    for (const Layer* output : rerun.outputs()) {
        const TensorDesc& declared = rerun.plan->model()[output->value].declared;
        const std::string& name = declared.name;
        if (output->shape && declared.shape && output->shape->size() != declared.shape->size())
            ranks[name] = std::ssize(*output->shape);
        const auto earlier =
            std::ranges::find(before, name, [&](const Layer* layer) { return plan.model()[layer->value].name(); });
        if (output->site.sample == 0)
            repair.outputs.push_back(
                {name, earlier == before.end() ? std::nullopt : (*earlier)->accumulated, output->accumulated});
    }
    if (shapesChange && !ranks.empty()) // ONNX wants each output's rank declared, and only a run tells it.
        saveModel(plan.model(), edits, ranks, path);
    return repair;
}

} // namespace opscope
