#include "core/pairing/look_ahead.h"

#include "core/system/cancellation.h"

namespace opscope {
namespace {

/// The tensors that depend on the value being tried, each to whether other values have gone into it too.
using Dependents = std::unordered_map<ValueId, bool>;

/// The same for a node's result; nothing if it reads no dependent.
std::optional<bool> dependence(const Node& node, const Data& inputs, const Dependents& dependents)
{
    bool depends = false;
    bool isMixed = false;
    for (const auto& [id, input] : std::views::zip(node.inputs, inputs)) {
        const auto found = dependents.find(id);
        depends |= found != dependents.end();
        isMixed |= found != dependents.end() ? found->second
                                             : input.isTensor() && isFloat(input.dtype()) && input.tensor().count() > 4;
    }
    return depends && !node.is("Shape") ? std::optional(isMixed) : std::nullopt;
}

double distanceTo(const Matcher& matcher, size_t entry, ValueId value, const Datum& datum)
{
    const std::vector<Match> readings = matcher.readings(entry, value, datum);
    return readings.empty() ? HUGE_VAL : readings[0].distance;
}

/// The entry that this tensor is known to have, or else one that equals it, other than `excluded`.
std::optional<Match> knownOrEqual(const LookAhead& ahead, ValueId value, const Datum& datum, size_t excluded)
{
    if (const auto claim = std::ranges::find(ahead.claims | std::views::reverse, value, &Claim::value);
        claim != ahead.claims.rend())
        return ahead.matcher.readHinted({.entry = claim->entry, .layout = claim->pair.layout}, value, datum);
    if (const Hint* hint = ahead.matcher.hintFor(value); hint && hint->isTrusted)
        return ahead.matcher.readHinted(*hint, value, datum);
    for (Match& match : ahead.matcher.search(value, datum, ahead.equal)) {
        if (match.entry != excluded)
            return std::move(match);
    }
    return std::nullopt;
}

} // namespace

Evidence LookAhead::from(const Open& open, const Datum& value, const Match& inQuestion, int64_t steps,
                         const Evidence* until) const
{
    Execution execution = open.before;
    const Model& model = *execution.program().model;
    Data outputs = open.outputs;
    outputs[open.slot] = value;
    execution.commit(outputs);
    Dependents dependents{{open.value, false}};
    Evidence evidence;
    for (NodeId lastReader = model[open.value].lastReader;
         steps > 0 && !execution.finished() && execution.node().id <= lastReader;) {
        throwIfStopped(stop);
        const Node& node = execution.node();
        const Data inputs = execution.inputs();
        const std::optional<bool> isMixed = dependence(node, inputs, dependents);
        outputs = evaluateOrAbsent(execution, inputs);
        for (size_t slot = 0; slot < outputs.size() && execution.site().iterations.empty(); ++slot) {
            const ValueId output = node.outputs[slot];
            if (isMixed && output != ValueId::None) {
                dependents[output] = *isMixed;
                lastReader = std::max(lastReader, model[output].lastReader);
            }
            if (!matcher.mayPair(output))
                continue;
            if (until && output == until->at)
                return {distanceTo(matcher, until->entry, output, outputs[slot])};
            if (!isMixed) {
                if (const auto known = knownOrEqual(*this, output, outputs[slot], inQuestion.entry))
                    outputs[slot] = known->value;
                continue;
            }
            if (until || !isTelling(outputs[slot]))
                continue;
            const Hint* hint = matcher.hintFor(output);
            // A Squeeze of the entry still equals the entry, but only the tensor before it has the entry's rank.
            const Shape& stored = matcher.entries()[inQuestion.entry].tensor.shape();
            const bool onlySqueezes = !*isMixed && value.isTensor() && value.tensor().rank() == std::ssize(stored) &&
                                      outputs[slot].tensor().rank() != std::ssize(stored);
            if ((!hint || !hint->isTrusted) && !onlySqueezes &&
                distanceTo(matcher, inQuestion.entry, output, outputs[slot]) <
                    std::min(near, inQuestion.distance * nearer))
                return {.at = output, .belongsLater = true};
            if (const auto match = knownOrEqual(*this, output, outputs[slot], inQuestion.entry);
                match && match->distance <= equal)
                evidence = {match->distance, output, match->entry, *isMixed || model[output].isGraphOutput};
            if (evidence.isStrong)
                return evidence;
        }
        execution.commit(outputs);
        steps -= isMixed ? 1 : 0;
    }
    return evidence;
}

Data evaluateOrAbsent(const Execution& execution, const Data& inputs)
{
    try {
        return execution.evaluate(inputs).outputs;
    } catch (const Error&) {
        return Data(execution.node().outputs.size());
    }
}

bool isTelling(const Datum& datum)
{
    constexpr int64_t looked = 1 << 14;
    if (!datum.isTensor() || !isFloat(datum.dtype()))
        return false;
    const Statistics statistics =
        statisticsOf(Tensor(datum.dtype(), {std::min(datum.tensor().count(), looked)}, datum.tensor().storage()));
    return statistics.max > statistics.min;
}

} // namespace opscope
