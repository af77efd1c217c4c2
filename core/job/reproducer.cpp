#include "core/job/reproducer.h"

#include "core/graph/excerpt.h"
#include "core/graph/test_data.h"
#include "core/job/destination.h"
#include "core/system/cancellation.h"
#include "core/system/output_file.h"

namespace opscope {
namespace {

/// What the nodes read and what they should give, the first time that they run.
std::unordered_map<ValueId, Datum> valuesAround(const Plan& plan, const Excerpt& excerpt, const std::stop_token& stop)
{
    const Model& model = plan.model();
    std::unordered_map<ValueId, Datum> values;
    const auto keep = [&](ValueId id, const Datum& datum) {
        if (!datum.isAbsent() &&
            (std::ranges::contains(excerpt.inputs, id) || std::ranges::contains(excerpt.outputs, id)))
            values[id] = datum;
    };
    for (const auto& [id, datum] : std::views::zip(model.main().inputs, plan.inputs.samples[0]))
        keep(id, datum);
    for (Comparison comparison = plan.start(0); !comparison.finished();) {
        throwIfStopped(stop);
        const StepResult step = comparison.step();
        const Node& node = model[step.site.node];
        for (const auto& [id, datum] : std::views::zip(node.inputs, step.replayInputs))
            keep(std::ranges::contains(excerpt.inputs, id) ? id : ValueId::None, datum);
        for (size_t slot = 0; slot < node.outputs.size(); ++slot) {
            keep(node.outputs[slot], step.values.ours[slot]);
            keep(node.outputs[slot], step.values.replayed[slot]);
            if (plan.subject != Subject::Dump) // A device's own outputs are what is in doubt.
                keep(node.outputs[slot], step.values.theirs[slot]);
        }
        if (node.id == excerpt.nodes.back())
            return values;
    }
    throw Error("{} does not run on these inputs", model[excerpt.nodes.back()].title());
}

} // namespace

int64_t writeReproducer(const Plan& plan, const Node& first, const Node& last, const std::filesystem::path& folder,
                        const std::stop_token& stop)
{
    const Model& model = plan.model();
    requireUnread(folder / "model.onnx", plan);
    for (const std::filesystem::path& source : {plan.request.dump, std::filesystem::path(plan.request.reference)}) {
        if (std::error_code missing; std::filesystem::equivalent(source, folder / "test_data_set_0", missing))
            throw Error("{}: holds the tensors to be read, which are never written over; choose another folder",
                        folder.string());
    }
    const Excerpt excerpt(model, nodesBetween(model, first, last));
    auto values = valuesAround(plan, excerpt, stop);
    for (const ValueId id : std::array{excerpt.inputs, excerpt.outputs} | std::views::join) {
        if (!values.contains(id))
            throw Error(
                "'{}' is inside a fused step and is never made; give a reference that has it, or turn fusion off",
                model[id].name());
    }
    const auto dataOf = [&](const std::vector<ValueId>& ids) {
        return Data(std::from_range, ids | std::views::transform([&](ValueId id) { return values[id]; }));
    };
    const auto namesOf = [&](const std::vector<ValueId>& ids) {
        return std::vector(std::from_range, ids | std::views::transform([&](ValueId id) { return model[id].name(); }));
    };

    const std::string onnx = serializeExcerpt(model, excerpt, dataOf(excerpt.inputs), dataOf(excerpt.outputs));
    Drafts drafts;
    writeTestData(drafts, folder / "test_data_set_0", "input", namesOf(excerpt.inputs), dataOf(excerpt.inputs));
    writeTestData(drafts, folder / "test_data_set_0", "output", namesOf(excerpt.outputs), dataOf(excerpt.outputs));
    drafts.write(folder / "model.onnx", onnx);
    drafts.commit();
    return std::ssize(excerpt.nodes);
}

} // namespace opscope
