#include "core/compare/comparison.h"

#include "core/execution/deferral.h"
#include "core/semantics/cost.h"
#include "core/tensor/convert.h"
#include "core/tensor/statistics.h"

namespace opscope {
namespace {

/// Longer derivations are cut off, to bound their memory and the depth of their destructors.
constexpr int64_t deepestDerivation = 5000;
constexpr double largestRoundingError = 5e-3;
/// A saturated mask with scores added to it still lies this near the end of the range.
constexpr double nearlyAll = 0.9;

Tensor saturated(const Tensor& tensor, double limit)
{
    std::vector<double> values = toVector<double>(tensor);
    for (double& value : values)
        value = std::clamp(value, -limit, limit);
    return convert(Tensor::of(tensor.shape(), values), tensor.dtype());
}

/// An outcome, or the reason that there is none.
struct Attempt {
    Outcome outcome;
    std::exception_ptr failure;
    std::string message;
    bool isUnsupported = false;

    Attempt(const Execution& execution, const Data& inputs)
    {
        try {
            outcome = execution.evaluate(inputs);
        } catch (const Error& error) {
            outcome.outputs.resize(execution.node().outputs.size());
            failure = std::current_exception();
            message = error.what();
            isUnsupported = dynamic_cast<const Unsupported*>(&error) != nullptr;
        }
    }
};

} // namespace

/// One step of either run or of both. They part only where a wrong value has steered control flow.
class Comparison::Step {
public:
    explicit Step(Comparison& comparison)
        : m_comparison(comparison),
          m_rules(*comparison.m_rules),
          m_progress(comparison.m_progress),
          m_program(*comparison.m_program),
          m_result{comparison.site()},
          m_node((*m_program.model)[m_result.site.node])
    {
        const auto isDue = [&](const Execution& run) { return !run.finished() && run.site() == m_result.site; };
        m_own = isDue(comparison.m_own) ? &comparison.m_own : nullptr;
        m_replay = comparison.m_replay && isDue(*comparison.m_replay) ? &*comparison.m_replay : nullptr;
        for (Data* values : {&m_result.values.ours, &m_result.values.replayed, &m_result.values.theirs})
            values->resize(m_node.outputs.size());
    }

    StepResult run()
    {
        if (m_own) {
            m_ownInputs = m_own->inputs();
            m_ownAttempt.emplace(*m_own, m_ownInputs);
            m_result.values.ours = m_ownAttempt->outcome.outputs;
        }
        if (m_replay)
            startDerivation();
        Data anchored(m_node.outputs.size());
        for (size_t slot = 0; slot < m_node.outputs.size(); ++slot) {
            if (m_node.outputs[slot] != ValueId::None)
                anchored[slot] = examine(slot);
        }
        if (!m_result.layers.empty() && !m_result.layers[0].record.isDeferred)
            m_result.layers[0].operations =
                operationsOf(m_node, m_own ? m_ownInputs : m_replayInputs, m_own ? m_result.values.ours : anchored);
        commit(anchored);
        m_result.replayInputs = m_replay ? std::move(m_replayInputs) : m_ownInputs;
        m_result.ownInputs = std::move(m_ownInputs);
        for (Data* values : {&m_result.values.ours, &m_result.values.replayed, &m_result.replayInputs})
            std::ranges::replace_if(*values, deferredCall, Datum());
        return std::move(m_result);
    }

private:
    void startDerivation()
    {
        m_derivation = std::make_shared<Derivation>(m_result.site, m_progress.steps);
        for (const Datum& input : m_replay->inputs()) {
            const size_t slot = m_replayInputs.size();
            const ValueId id = slot < m_node.inputs.size() ? m_node.inputs[slot] : ValueId::None;
            Derivation::Source& source = m_derivation->sources.emplace_back(sourceOf(input));
            m_replayInputs.push_back(source.given);
            if (id != ValueId::None && (*m_program.model)[id].weight) {
                source = {.weight = id};
            } else if (source.earlier) {
                source.given = {};
                m_derivation->depth = std::max(m_derivation->depth, source.earlier->depth + 1);
                m_derivation->dependsOnInput |= source.earlier->dependsOnInput && !m_node.is("Shape");
                m_derivation->isUnknowable |= source.earlier->isUnknowable;
                m_derivation->precision = m_derivation->precision | source.earlier->precision;
            } else {
                m_derivation->dependsOnInput |= !input.isAbsent() && !m_node.is("Shape");
            }
        }
        m_derivation->isUnknowable |= isRandom(m_node, m_replayInputs) && !m_program.edits.contains(m_node.id);
        m_sharesInputs = m_own && areSame(m_ownInputs, m_replayInputs) && !isControlFlow();
    }

    bool isControlFlow() const { return ControlFlow::handles(m_node) && !m_program.edits.contains(m_node.id); }

    const Attempt& replayed()
    {
        if (m_replayAttempt)
            return *m_replayAttempt;
        m_replayAttempt = m_sharesInputs ? *m_ownAttempt : Attempt(*m_replay, m_replayInputs);
        m_derivation->precision = m_derivation->precision | m_replayAttempt->outcome.record.precision;
        for (size_t slot = 0; slot < m_node.outputs.size(); ++slot)
            m_result.values.replayed[slot] = sourceOf(m_replayAttempt->outcome.outputs[slot]).given;
        if (isControlFlow() || m_derivation->depth > deepestDerivation) {
            m_derivation->hiddenSteps = isControlFlow() ? m_progress.stepsSinceAnchor : m_derivation->depth;
            m_derivation->fixedOutputs = m_result.values.replayed;
            m_derivation->sources.clear();
            m_derivation->depth = 1;
        }
        return *m_replayAttempt;
    }

    /// A value that only passed through control flow keeps the derivation that it had inside.
    Derivation::Source derivationOf(size_t slot)
    {
        const Derivation::Source source = sourceOf(replayed().outcome.outputs[slot]);
        return source.earlier && isControlFlow() ? source
                                                 : Derivation::Source{source.given, ValueId::None, m_derivation, slot};
    }

    /// Adds the slot's layer, and gives the value that the replay goes on with.
    Datum examine(size_t slot)
    {
        const ValueId value = m_node.outputs[slot];
        const Datum& shown = m_own && !m_ownAttempt->failure ? m_result.values.ours[slot]
                             : m_replay                      ? replayed().outcome.outputs[slot]
                                                             : m_result.values.ours[slot];
        Layer& layer = m_result.layers.emplace_back(
            Layer{.site = m_result.site, .slot = slot, .value = value, .dtype = shown.dtype()});
        layer.shape = describe(shown).staticShape();
        layer.record = (m_own ? *m_ownAttempt : replayed()).outcome.record;
        if (layer.record.isDeferred) {
            const TensorDesc desc = m_rules.analysis ? (*m_rules.analysis)[value] : TensorDesc();
            std::tie(layer.dtype, layer.shape) = std::pair(desc.dtype, desc.staticShape());
            layer.note = "it is fused with its reader, and checked there";
        }
        if (!m_replay) {
            if (m_comparison.m_trace) {
                layer.note = "the other side did not come this way";
                layer.status = m_progress.tainted[m_node.id] ? Status::Inherited : Status::Unchecked;
            }
            return {};
        }

        const std::optional<Counterpart> theirs =
            m_comparison.m_trace->take(m_result.site, value, layer.record.isDeferred ? Datum() : shown);
        if (theirs)
            m_result.values.theirs[slot] = theirs->value;
        if (!theirs || layer.record.isDeferred) {
            if (replayed().failure)
                std::rethrow_exception(replayed().failure);
            if (!layer.record.isDeferred)
                layer.note = "no counterpart";
            const Derivation::Source source = derivationOf(slot);
            return withDerivation(source.given, source.earlier, source.slot);
        }
        m_progress.stepsSinceAnchor = isControlFlow() ? m_progress.stepsSinceAnchor : -1;
        judge(layer, *theirs);
        return theirs->value;
    }

    void judge(Layer& layer, const Counterpart& theirs)
    {
        const size_t slot = layer.slot;
        Datum& ours = m_result.values.ours[slot];
        Precision precision =
            theirs.precision | m_rules.theirPrecision | layer.record.precision | m_derivation->precision;
        precision.growth = roundingGrowth(m_node, m_replayInputs, theirs.value);
        // A device that fuses a quantizer with the operator before it may round to the neighbouring integer.
        const bool requantizes = m_node.is("QuantizeLinear") && precision.isQuantized && !layer.record.partners.empty();
        const Tolerance tolerance = requantizes && !m_rules.tolerance.isFixed() ? Tolerance{1} : m_rules.tolerance;
        const Expectation expected{theirs.value, channelAxisOf(layer.value, theirs.value), precision, tolerance,
                                   m_rules.theirsIsUnderTest};
        if (m_derivation->isUnknowable || (m_own && m_ownAttempt->isUnsupported)) {
            layer.note = m_derivation->isUnknowable ? "it depends on random numbers" : m_ownAttempt->message;
            ours = theirs.value;
            return;
        }

        bool isAccumulatedWithin = false;
        const Rounding rounding = traitsOf(m_node).rounding;
        if (m_own && !m_ownAttempt->failure && !m_sharesInputs) {
            const Assessment accumulated = assess(ours, expected, rounding, {}, m_program.workers);
            layer.accumulated = accumulated.metrics;
            isAccumulatedWithin = accumulated.isWithin;
        }
        const bool ranAlike = isSameImplementation(layer, theirs);
        if (!isAccumulatedWithin) {
            if (!judgeIsolated(layer, expected))
                return;
            isAccumulatedWithin = m_sharesInputs;
        }
        layer.status = isAccumulatedWithin             ? Status::Match
                       : m_progress.tainted[m_node.id] ? Status::Inherited
                                                       : Status::Drift;
        if (ranAlike && layer.status != Status::Inherited) {
            layer.status = Status::Unchecked;
            layer.note = formatted("{} ran it on both sides", theirs.device == "engine" ? "the engine" : theirs.device);
            if (!layer.record.fallbackReason.empty())
                layer.note += formatted(" ({})", layer.record.fallbackReason);
        }
    }

    /// Returns whether the step is shown to be right on right inputs. If not, it sets the status.
    bool judgeIsolated(Layer& layer, Expectation expected)
    {
        const Derivation::Source source = derivationOf(layer.slot);
        const Gap gap(m_comparison.m_program, source.earlier, source.slot);
        if (replayed().failure) {
            layer.note = replayed().message;
        } else {
            const Jittered jittered = [&](double amount) {
                try {
                    return gap.jittered({}, amount);
                } catch (const Error&) {
                    return Datum();
                }
            };
            const bool mayAmplify = m_derivation->precision.epsilon > 0 || gap.rounding() == Rounding::Summed ||
                                    (gap.size() > 1 && gap.rounding() != Rounding::None);
            const Assessment isolated = assess(source.given, expected, traitsOf(m_node).rounding,
                                               mayAmplify ? jittered : Jittered(), m_program.workers);
            layer.isolated = isolated.metrics;
            if (m_sharesInputs)
                layer.accumulated = isolated.metrics;
            // A gross error that rounding could explain is no fault, but neither is it a match.
            if (isolated.isWithin && gap.size() > 1 && !expected.tolerance.isFixed() &&
                isolated.metrics.distance >
                    std::max(largestRoundingError,
                             16 * roundingUnit(source.given.dtype(), expected.value.dtype(), expected.precision))) {
                layer.note = formatted("the {} since the last pair amplify rounding too much to tell",
                                       counted(static_cast<int64_t>(gap.size()), "node"));
                return false;
            }
            if (isolated.isWithin)
                return true;
            if (isGivenTooMuch(expected.precision) && judgeWithinRange(layer, source.given, expected))
                return false;
            if (m_rules.narrowing != Narrowing::None && judgeAsNarrowed(layer, gap, source.given, expected))
                return false;
        }
        blame(layer, gap, expected, source.given);
        return false;
    }

    /// Returns whether the model's own narrow numbers explain the error. They widen what is expected in any case.
    bool judgeAsNarrowed(Layer& layer, const Gap& gap, const Datum& result, Expectation& expected)
    {
        const std::optional<Precision> left = precisionLeftBy(gap, m_rules.narrowing);
        if (!left)
            return false;
        expected.precision = expected.precision | *left;
        const Assessment narrowed = assess(result, expected, traitsOf(m_node).rounding, {}, m_program.workers);
        layer.isolated = narrowed.metrics;
        if (narrowed.isWithin) {
            layer.status = m_progress.tainted[m_node.id] ? Status::Inherited : Status::Drift;
            layer.note = left->isQuantized ? "quantizing explains its error" : "16-bit floats explain its error";
        }
        return narrowed.isWithin;
    }

    /// Whether an operand, such as an attention mask, is beyond what the coarser side can hold.
    bool isGivenTooMuch(const Precision& precision) const
    {
        const auto isFloatTensor = [](const Datum& input) { return input.isTensor() && isFloat(input.dtype()); };
        const auto isTooLarge = [&](const Datum& input) {
            const Statistics statistics = statisticsOf(input.tensor(), m_program.workers);
            return statistics.largest() >= precision.largest * nearlyAll || statistics.infs > 0;
        };
        Data operands;
        for (const Call& call : unfolded({&m_node, m_replayInputs}))
            operands.append_range(call.inputs);
        return std::isfinite(precision.largest) &&
               (m_node.is("ConstantOfShape") ||
                std::ranges::any_of(operands | std::views::filter(isFloatTensor), isTooLarge));
    }

    /// Passing on values that were too large already is no overflow of this step's. Returns whether that is all it did.
    bool judgeWithinRange(Layer& layer, const Datum& result, Expectation expected)
    {
        if (m_progress.tainted[m_node.id]) {
            layer.status = Status::Inherited;
            return true;
        }
        if (!result.isTensor() || !expected.value.isTensor() || !isFloat(result.dtype()))
            return false;
        const double limit = expected.precision.largest * nearlyAll;
        expected.value = saturated(expected.value.tensor(), limit);
        const Assessment within =
            assess(saturated(result.tensor(), limit), expected, traitsOf(m_node).rounding, {}, m_program.workers);
        if (within.isWithin) {
            layer.isolated = within.metrics;
            layer.status = Status::Drift;
            // An output's own figures stand, as they decide whether the drift is a finding.
            const Datum& ours = m_result.values.ours[layer.slot];
            if (layer.accumulated && ours.isTensor() && !(*m_program.model)[layer.value].isGraphOutput)
                layer.accumulated =
                    assess(saturated(ours.tensor(), limit), expected, traitsOf(m_node).rounding, {}, m_program.workers)
                        .metrics;
            layer.note = formatted("it was given values beyond {}, which are compared by their sign alone",
                                   expected.precision.largest);
        }
        return within.isWithin;
    }

    void blame(Layer& layer, const Gap& gap, const Expectation& expected, const Datum& result)
    {
        bool isKnown = false;
        std::vector<ValueId> spoiled = m_node.outputs;
        for (size_t step = 0; step + 1 < gap.size(); ++step) {
            spoiled.append_range(gap.node(step).outputs);
            if (gap[step].dependsOnInput)
                isKnown |= !m_progress.suspects.insert(gap[step].sequence).second;
        }
        layer.status = isKnown && m_result.origin ? Status::Inherited : Status::Origin;
        if (!m_result.origin)
            m_result.origin = {gap, expected, result, layer, replayed().outcome.record, isKnown};
        // Inside a loop, one node is at fault again and again, and all that it reaches is marked already.
        if (m_progress.tainted[m_node.id] && gap.size() == 1)
            return;
        const IdVector<NodeId, bool> reached = downstreamOf(*m_program.model, std::move(spoiled));
        for (const Node& node : m_program.model->nodes)
            m_progress.tainted[node.id] = m_progress.tainted[node.id] || reached[node.id];
    }

    bool isSameImplementation(const Layer& layer, const Counterpart& theirs) const
    {
        if (!m_rules.theirModel || theirs.device != layer.record.device || m_program.edits.contains(m_node.id))
            return false;
        const Model& theirModel = *m_rules.theirModel;
        return isSameOperation(m_node, theirModel[theirModel[m_rules.pairs->at(layer.value).theirs].producer]);
    }

    std::optional<int64_t> channelAxisOf(ValueId value, const Datum& datum) const
    {
        if (!datum.isTensor() || datum.tensor().rank() < 2)
            return std::nullopt;
        return (*m_rules.analysis)[value].format.channelAxis().value_or(datum.tensor().rank() - 1);
    }

    void commit(const Data& anchored)
    {
        Data& ours = m_result.values.ours;
        if (m_own && m_ownAttempt->failure) {
            if (!m_replay)
                std::rethrow_exception(m_ownAttempt->failure);
            for (size_t slot = 0; slot < ours.size(); ++slot)
                ours[slot] = sourceOf(anchored[slot]).given;
        }
        Data next = anchored;
        for (size_t slot = 0; m_own && slot < ours.size(); ++slot) {
            // Equal values become one, so that the two runs can go on sharing their work.
            const auto layer = std::ranges::find(m_result.layers, slot, &Layer::slot);
            if (layer != m_result.layers.end() && layer->accumulated && layer->accumulated->incomparable.empty() &&
                layer->accumulated->differing == 0 && ours[slot].dtype() == next[slot].dtype())
                next[slot] = ours[slot];
            else if (next[slot].isTensor() && ours[slot].isTensor() &&
                     canConvert(next[slot].dtype(), ours[slot].dtype()) && next[slot].dtype() != ours[slot].dtype())
                next[slot] = convert(next[slot].tensor(), ours[slot].dtype());
        }
        if (m_own)
            m_own->commit(ours);
        if (m_replay)
            m_replay->commit(next);
        ++m_progress.steps;
        ++m_progress.stepsSinceAnchor;
    }

    Comparison& m_comparison;
    const ComparisonRules& m_rules;
    Progress& m_progress;
    const Program& m_program;
    StepResult m_result;
    const Node& m_node;

    Execution* m_own = nullptr;
    Data m_ownInputs;
    std::optional<Attempt> m_ownAttempt;

    Execution* m_replay = nullptr;
    Data m_replayInputs;
    std::optional<Attempt> m_replayAttempt;
    std::shared_ptr<Derivation> m_derivation;
    bool m_sharesInputs = false;
};

Comparison::Comparison(ProgramPtr program, const Data& inputs, int sample, std::unique_ptr<Trace> trace,
                       std::shared_ptr<const ComparisonRules> rules)
    : m_program(std::move(program)),
      m_rules(std::move(rules)),
      m_trace(std::move(trace)),
      m_own(m_program, inputs, sample),
      m_progress{.tainted = IdVector<NodeId, bool>(m_program->model->nodes.size())}
{
    if (m_trace)
        m_replay = m_own;
}

Comparison::Comparison(const Comparison& other)
    : m_program(other.m_program),
      m_rules(other.m_rules),
      m_trace(other.m_trace ? other.m_trace->clone() : nullptr),
      m_own(other.m_own),
      m_replay(other.m_replay),
      m_progress(other.m_progress)
{}

Site Comparison::site() const
{
    if (!m_replay || m_replay->finished())
        return m_own.site();
    if (m_own.finished())
        return m_replay->site();
    const Site own = m_own.site();
    const Site replay = m_replay->site();
    return executionOrder(*m_program->model, own, replay) <= 0 ? own : replay;
}

StepResult Comparison::step()
{
    return Step(*this).run();
}

int64_t Comparison::liveBytes() const
{
    return m_own.liveBytes() + (m_trace ? m_replay->liveBytes() + m_trace->liveBytes() : 0);
}

} // namespace opscope
