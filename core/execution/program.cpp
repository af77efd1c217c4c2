#include "core/execution/program.h"

#include "core/execution/deferral.h"

#include <chrono>

namespace opscope {
namespace {

void checkNode(const Node& node, const Data& inputs)
{
    std::vector<DType> dtypes(node.inputs.size());
    for (size_t slot = 0; slot < dtypes.size(); ++slot)
        dtypes[slot] = inputs[slot].isTensor() ? inputs[slot].dtype() : DType::Undefined;
    checkAgainstSchema(node, dtypes);
}

template <class Run>
Outcome timedRun(const Backend& backend, Run run)
{
    const auto start = std::chrono::steady_clock::now();
    Outcome outcome = run();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (outcome.record.device.empty())
        outcome.record.device = backend.name();
    if (outcome.record.seconds == 0)
        outcome.record.seconds = taken.count();
    return outcome;
}

const Backend& chosenFor(const Program& program, const Node& node)
{
    const auto moved = program.placement.overrides.find(node.id);
    return moved == program.placement.overrides.end() ? *program.placement.primary : *moved->second;
}

Outcome place(const Program& program, const Node& node, const Data& inputs)
{
    checkNode(node, inputs);
    const Placement& placement = program.placement;
    const Backend& chosen = chosenFor(program, node);
    std::optional<std::string> reason = chosen.whyNot(node);
    try {
        if (!reason)
            return timedRun(chosen, [&] { return chosen.run(*program.model, node, inputs); });
    } catch (const Unsupported& refusal) {
        reason = refusal.what();
    }
    const BackendPtr fallback = placement.fallback ? placement.fallback() : nullptr;
    if (!fallback || fallback.get() == &chosen || fallback->whyNot(node))
        throw Unsupported("{} cannot run it: {}", chosen.name(), *reason);
    Outcome outcome = timedRun(*fallback, [&] { return fallback->run(*program.model, node, inputs); });
    outcome.record.fallbackReason = std::move(*reason);
    return outcome;
}

/// Runs what is deferred node by node after all, and then `last` on the results.
Outcome placeApart(const Program& program, Data inputs, const std::function<Outcome(const Data&)>& last)
{
    RunRecord earlier;
    for (Datum& input : inputs) {
        const Call* call = deferredCall(input);
        if (!call)
            continue;
        const Outcome outcome = placeApart(program, call->inputs, [&](const Data& operands) {
            return within(call->node->title(), [&] { return place(program, *call->node, operands); });
        });
        earlier.partners.append_range(outcome.record.partners);
        earlier.partners.emplace_back(call->node->id, outcome.record.device);
        earlier.seconds += outcome.record.seconds;
        earlier.precision = earlier.precision | outcome.record.precision;
        input = outcome.outputs[0];
    }
    Outcome outcome = last(inputs);
    outcome.record.partners.append_range(earlier.partners);
    outcome.record.seconds += earlier.seconds;
    outcome.record.precision = outcome.record.precision | earlier.precision;
    return outcome;
}

Outcome placeTogether(const Program& program, const Node& node, const Data& inputs)
{
    const Backend& chosen = chosenFor(program, node);
    const std::vector<Call> calls = unfolded({&node, inputs});
    const auto isWithChosen = [&](const Call& call) {
        return &chosenFor(program, *call.node) == &chosen && !chosen.whyNot(*call.node);
    };
    try {
        if (std::ranges::all_of(calls, isWithChosen)) {
            checkNode(node, calls.back().inputs);
            Outcome outcome = timedRun(chosen, [&] { return chosen.runTogether(*program.model, calls); });
            for (const Call& call : calls | std::views::take(calls.size() - 1))
                outcome.record.partners.emplace_back(call.node->id, outcome.record.device);
            return outcome;
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): one by one, they fall back or say which is wrong.
    }
    return placeApart(program, inputs, [&](const Data& operands) { return place(program, node, operands); });
}

} // namespace

Outcome Program::run(const Node& node, const Data& inputs) const
{
    if (const auto edit = edits.find(node.id); edit != edits.end())
        return run(edit->second, inputs);
    const Backend& chosen = chosenFor(*this, node);
    const auto staysWithIt = [&](NodeId reader) {
        return &chosenFor(*this, (*model)[reader]) == &chosen && !edits.contains(reader);
    };
    if (chosen.defers(*model, node) && canDefer(*model, node) &&
        std::ranges::all_of((*model)[node.outputs[0]].readers, staysWithIt)) {
        checkNode(node, unfolded({&node, inputs}).back().inputs);
        return {{deferred({&node, inputs})}, {.isDeferred = true}};
    }
    return std::ranges::any_of(inputs, deferredCall) ? placeTogether(*this, node, inputs) : place(*this, node, inputs);
}

Outcome Program::run(const Edit& edit, const Data& inputs) const
{
    if (std::ranges::any_of(inputs, deferredCall))
        return placeApart(*this, inputs, [&](const Data& operands) { return run(edit, operands); });
    std::vector<Outcome> outcomes;
    double seconds = 0;
    Precision precision;
    for (const Edit::Step& step : edit.steps) {
        Data operands;
        for (const Edit::Operand& operand : step.operands) {
            if (const auto* input = std::get_if<Edit::Input>(&operand))
                operands.push_back(inputs.at(input->slot));
            else if (const auto* result = std::get_if<Edit::Result>(&operand))
                operands.push_back(outcomes.at(result->step).outputs.at(0));
            else if (const auto* constant = std::get_if<Tensor>(&operand))
                operands.emplace_back(*constant);
            else
                operands.emplace_back();
        }
        operands.append_range(std::span(inputs).last(step.node.captures.size()));
        const RunRecord& record = outcomes.emplace_back(place(*this, step.node, operands)).record;
        seconds += record.seconds;
        precision = precision | record.precision;
    }
    Outcome outcome = outcomes[edit.coreStep];
    outcome.outputs.resize((*model)[edit.node].outputs.size());
    outcome.outputs.at(0) = outcomes.back().outputs.at(0);
    outcome.record.seconds = seconds;
    outcome.record.precision = precision;
    return outcome;
}

ConstantFolder folderOn(BackendPtr backend, const Model& model)
{
    return [backend = std::move(backend), &model](const Node& node, const Data& inputs) -> std::optional<Data> {
        try {
            checkNode(node, inputs);
            return backend->whyNot(node) ? std::nullopt : std::optional(backend->run(model, node, inputs).outputs);
        } catch (const Error&) {
            return std::nullopt; // The run itself will say what is wrong.
        }
    };
}

} // namespace opscope
