#include "core/pairing/quantized_pairing.h"

#include "core/compare/narrowing.h"

namespace opscope {

namespace {

/// Integers that stand for floats, and their sums until those are scaled.
bool isInSteps(const Model& model, const Analysis& analysis, ValueId value)
{
    const Node& producer = model[model[value].producer];
    if (producer.is("Cast"))
        return model[producer.inputs[0]].producer != NodeId::None &&
               isQuantized(model[model[producer.inputs[0]].producer]);
    const DType dtype = analysis[value].dtype;
    return dtype == DType::Int8 || dtype == DType::UInt8 || (isQuantized(producer) && dtype == DType::Int32);
}

} // namespace

void deferPastQuantizers(const Model& model, const Analysis& analysis, Hints& hints)
{
    const IdVector<NodeId, bool> dependsOnInput = downstreamOf(model, model.main().inputs);
    for (const Value& value : model.values) {
        if (value.producer == NodeId::None)
            continue;
        const ValueId restored = afterDequantizing(model, value.id);
        const bool isComparable = dependsOnInput[value.producer] && !isInSteps(model, analysis, value.id);
        if (restored == ValueId::None && (value.isGraphOutput || isComparable))
            continue;
        std::optional<Hint>& hint = hints[value.id];
        if (hint && hint->how == PairedBy::User)
            continue;
        if (const std::optional<Hint> moved = std::exchange(hint, {}); moved && restored != ValueId::None)
            hints.try_emplace(restored, moved);
    }
}

bool isQuantizedAlike(const Model& model, const DumpPairing& pairing)
{
    IdVector<ValueId, bool> cameThroughQuantizer(model.values.size());
    int64_t exactLessInexact = 0;
    for (const Node& node : model.nodes) {
        bool isCoarse = isQuantized(node);
        node.forEachRead([&](ValueId input) { isCoarse |= cameThroughQuantizer[input]; });
        for (const ValueId output : node.outputs) {
            if (output == ValueId::None || !isCoarse)
                continue;
            if (pairing.pairs.contains(output))
                exactLessInexact += pairing.exact.contains(output) ? 1 : -1;
            else
                cameThroughQuantizer[output] = true;
        }
    }
    return exactLessInexact > 0;
}

} // namespace opscope
