#include "backends/cpu/cpu_backend.h"

#include "core/execution/execution.h"
#include "core/graph/one_node.h"
#include "ops/op_registry.h"

namespace opscope {
namespace {

class CpuBackend final : public Backend, public std::enable_shared_from_this<CpuBackend> {
public:
    explicit CpuBackend(Workers workers) : m_workers(std::move(workers)) {}

    std::string name() const override { return "cpu"; }

    std::optional<std::string> whyNot(const Node& node) const override
    {
        if (m_kernels.has(node) || hasFunctionBody(node))
            return std::nullopt;
        return formatted("no kernel for {}{}{} in opset {}", node.domain, node.domain.empty() ? "" : ".", node.opType,
                         node.opset);
    }

    Data run(const Model& model, const Node& node, const Data& inputs) const override
    {
        return m_kernels.has(node) ? m_kernels.run(node, inputs, m_workers) : runFunctionBody(model, node, inputs);
    }

private:
    Data runFunctionBody(const Model& model, const Node& node, const Data& inputs) const
    {
        const ModelPtr body = expandOperator(model, node, inputs);
        if (!body)
            throw Unsupported("ONNX does not define {} for these inputs in terms of other operators", node.opType);
        Data present = inputs;
        std::erase_if(present, std::mem_fn(&Datum::isAbsent));
        return spreadOverSlots(node, runToEnd(std::make_shared<Program>(body, Placement{shared_from_this()}), present));
    }

    OpRegistry m_kernels = OpRegistry::standard();
    Workers m_workers;
};

} // namespace

BackendPtr makeCpuBackend(Workers workers)
{
    return std::make_shared<CpuBackend>(std::move(workers));
}

} // namespace opscope
