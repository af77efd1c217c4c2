#include "core/graph/analysis.h"

#include "core/graph/format_inference.h"
#include "core/graph/onnx/shape_inference.h"
#include "core/tensor/convert.h"

namespace opscope {
namespace {

void inferQuantization(const Model& model, Analysis& analysis)
{
    for (const Node& node : model.nodes) {
        const bool quantizes = node.is("QuantizeLinear");
        if ((!quantizes && !node.is("DequantizeLinear")) || node.inputs.size() < 2 || node.outputs.empty())
            continue;
        const auto constantAt = [&](size_t slot) {
            return slot < node.inputs.size() && node.inputs[slot] != ValueId::None
                       ? analysis.constants[node.inputs[slot]]
                       : Datum();
        };
        const ValueId stored = quantizes ? node.outputs[0] : node.inputs[0];
        const Datum scale = constantAt(1);
        const Datum zeroPoint = constantAt(2);
        const bool hasZeroPoint = node.inputs.size() > 2 && node.inputs[2] != ValueId::None;
        if (stored == ValueId::None || !isFloat(scale.dtype()) || (hasZeroPoint && !isInteger(zeroPoint.dtype())))
            continue;
        const auto* axis = std::get_if<int64_t>(node.findAttribute("axis"));
        analysis.descs[stored].quantization = {toVector<double>(scale.tensor()),
                                               hasZeroPoint ? toVector<int64_t>(zeroPoint.tensor())
                                                            : std::vector<int64_t>(scale.tensor().count()),
                                               axis ? *axis : 1};
    }
}

} // namespace

Analysis analyze(const Model& model, const ConstantFolder& fold, const Assumptions& assumptions)
{
    Analysis analysis = inferShapes(model, fold, assumptions);
    inferFormats(model, assumptions.formats, analysis);
    inferQuantization(model, analysis);
    return analysis;
}

} // namespace opscope
