#include "core/job/reproducer.h"

#include "core/graph/excerpt.h"
#include "core/graph/test_data.h"
#include "core/job/destination.h"
#include "core/system/cancellation.h"
#include "core/system/output_file.h"

namespace opscope {
namespace {

using Values = std::unordered_map<ValueId, Datum>;

/// What the nodes read and give, the first time that they run: the other side's values where it has them.
Values valuesAround(const Plan& plan, const Excerpt& excerpt, const std::stop_token& stop)
{
    const Model& model = plan.model();
    Values values;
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
            keep(node.outputs[slot], step.values.theirs[slot]);
        }
        if (node.id == excerpt.nodes.back())
            return values;
    }
    throw Error("{} does not run on these inputs", model[excerpt.nodes.back()].title());
}

/// The same with the outputs that the model itself makes of those inputs.
Values recomputed(Values values, const Plan& plan, const Excerpt& excerpt, const std::stop_token& stop)
{
    Execution execution(plan.program, plan.inputs.samples[0]);
    for (NodeId done = NodeId::None; done != excerpt.nodes.back() && !execution.finished();) {
        throwIfStopped(stop);
        done = execution.node().id;
        Data outputs = execution.evaluate(execution.inputs()).outputs;
        for (auto [id, datum] : std::views::zip(execution.node().outputs, outputs)) {
            if (std::ranges::contains(excerpt.inputs, id))
                datum = values.at(id);
            else if (std::ranges::contains(excerpt.outputs, id))
                values[id] = datum;
        }
        execution.commit(outputs);
    }
    return values;
}

} // namespace

int64_t writeReproducer(const Plan& plan, const Node& first, const Node& last, const std::filesystem::path& folder,
                        const std::stop_token& stop)
{
    const Model& model = plan.model();
    requireUnread(folder / "model.onnx", plan);
    for (const std::filesystem::path& source : {plan.request.dump, std::filesystem::path(plan.request.reference)}) {
        if (std::error_code missing; std::filesystem::equivalent(source, folder / "test_data_set_0", missing) ||
                                     std::filesystem::equivalent(source, folder / "device", missing))
            throw Error("{}: holds the tensors to be read, which are never written over; choose another folder",
                        folder.string());
    }
    const Excerpt excerpt(model, nodesBetween(model, first, last));
    const Values values = valuesAround(plan, excerpt, stop);
    for (const ValueId id : std::array{excerpt.inputs, excerpt.outputs} | std::views::join) {
        if (!values.contains(id))
            throw Error(
                "'{}' is inside a fused step and is never made; give a reference that has it, or turn fusion off",
                model[id].name());
    }
    const auto dataOf = [](const Values& from, const std::vector<ValueId>& ids) {
        return Data(std::from_range, ids | std::views::transform([&](ValueId id) { return from.at(id); }));
    };
    const auto namesOf = [&](const std::vector<ValueId>& ids) {
        return std::vector(std::from_range, ids | std::views::transform([&](ValueId id) { return model[id].name(); }));
    };
    Drafts drafts;
    const auto writeSet = [&](const char* name, const Values& from) {
        writeTestData(drafts, folder / name, "input", namesOf(excerpt.inputs), dataOf(from, excerpt.inputs));
        writeTestData(drafts, folder / name, "output", namesOf(excerpt.outputs), dataOf(from, excerpt.outputs));
    };

    // A device's own outputs are what is in doubt.
    const Values expected = plan.subject == Subject::Dump ? recomputed(values, plan, excerpt, stop) : values;
    const std::string onnx =
        serializeExcerpt(model, excerpt, dataOf(expected, excerpt.inputs), dataOf(expected, excerpt.outputs));
    writeSet("test_data_set_0", expected);
    if (plan.subject == Subject::Dump &&
        std::ranges::all_of(excerpt.outputs, [&](ValueId id) { return plan.rules->pairs->contains(id); }))
        writeSet("device", values);
    drafts.write(folder / "model.onnx", onnx);
    drafts.commit();
    return std::ssize(excerpt.nodes);
}

} // namespace opscope
