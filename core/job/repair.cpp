#include "core/job/repair.h"

#include "core/graph/model_file.h"
#include "core/job/debugger.h"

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
    if (std::error_code missing; std::filesystem::equivalent(plan.request.reference, path, missing))
        throw Error("{}: is the reference, which is never written over; choose another name", path.string());
    saveModel(plan.model(), edits, shapesChange, path);

    Request request = plan.request;
    request.model = path;
    request.changes.clear();
    request.assumptions.formats.clear();
    Debugger debugger(prepare(request, loadModel(path), nullptr, environment, stop), environment);
    const Results& rerun = debugger.runToEnd({}, stop);
    repair.findingsLeft = std::ssize(rerun.findings);
    const std::vector<const Layer*> before = results.outputs();
    for (const Layer* output : rerun.outputs()) {
        const std::string& name = rerun.plan->model()[output->value].name();
        const auto earlier =
            std::ranges::find(before, name, [&](const Layer* layer) { return plan.model()[layer->value].name(); });
        if (output->site.sample == 0)
            repair.outputs.push_back(
                {name, earlier == before.end() ? std::nullopt : (*earlier)->accumulated, output->accumulated});
    }
    return repair;
}

} // namespace opscope
