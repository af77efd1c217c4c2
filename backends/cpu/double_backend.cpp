#include "backends/cpu/double_backend.h"

#include "core/semantics/catalogue.h"
#include "core/tensor/convert.h"

namespace opscope {
namespace {

class RoundedStorage final : public Storage {
public:
    RoundedStorage(Tensor wide, DType dtype) : m_wide(std::move(wide)), m_rounded(convert(m_wide, dtype)) {}
    const void* host() const override { return m_rounded.storage()->host(); }
    const Tensor& wide() const { return m_wide; }

private:
    Tensor m_wide;
    Tensor m_rounded;
};

bool isNarrowFloat(const Datum& datum)
{
    return datum.isTensor() &&
           (datum.dtype() == DType::Float32 || datum.dtype() == DType::Float16 || datum.dtype() == DType::BFloat16);
}

Tensor widen(const Tensor& tensor)
{
    const auto* rounded = dynamic_cast<const RoundedStorage*>(tensor.storage().get());
    return rounded ? rounded->wide().reshaped(tensor.shape()) : convert(tensor, DType::Float64);
}

/// True of operators whose point is a dtype or its rounding, and of those that hold other things than tensors.
bool keepsItsTypes(const Node& node, const Data& inputs)
{
    return node.opType.contains("Cast") || node.opType.ends_with("Like") || node.opType.contains("Sequence") ||
           node.opType.contains("Optional") || traitsOf(node).category == Category::Quantization ||
           std::ranges::none_of(inputs, isNarrowFloat);
}

class DoubleBackend final : public Backend {
public:
    explicit DoubleBackend(BackendPtr cpu) : m_cpu(std::move(cpu)) {}

    std::string name() const override { return "cpu:f64"; }
    std::optional<std::string> whyNot(const Node& node) const override { return m_cpu->whyNot(node); }

    Outcome run(const Model& model, const Node& node, const Data& inputs) const override
    {
        if (keepsItsTypes(node, inputs))
            return m_cpu->run(model, node, inputs);
        Data wide = inputs;
        for (Datum& input : wide)
            input = isNarrowFloat(input) ? widen(input.tensor()) : input;
        Data outputs = m_cpu->run(model, node, wide).outputs;
        for (size_t slot = 0; slot < outputs.size(); ++slot) {
            const DType dtype = promisedDType(node, inputs, slot).value_or(DType::Float64);
            if (outputs[slot].isTensor() && outputs[slot].dtype() == DType::Float64 && dtype != DType::Float64) {
                const Tensor& result = outputs[slot].tensor();
                outputs[slot] = Tensor(dtype, result.shape(), std::make_shared<RoundedStorage>(result, dtype));
            }
        }
        return {outputs};
    }

private:
    BackendPtr m_cpu;
};

} // namespace

BackendPtr makeDoubleBackend(BackendPtr cpu)
{
    return std::make_shared<DoubleBackend>(std::move(cpu));
}

} // namespace opscope
