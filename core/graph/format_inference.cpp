#include "core/graph/format_inference.h"

#include "core/semantics/axis_roles.h"
#include "core/semantics/catalogue.h"

#include <deque>

namespace opscope {
namespace {

class FormatInference {
public:
    FormatInference(const Model& model, Analysis& analysis) : m_model(model), m_analysis(analysis) {}

    void assign(ValueId value, const Format& format)
    {
        if (value == ValueId::None || !format.isKnown() || m_settled[value] ||
            m_analysis[value].rank() != std::ssize(format.axes))
            return;
        settle(value, format);
    }

    void settle(ValueId value, const Format& format)
    {
        m_analysis.descs[value].format = format;
        m_settled[value] = true;
        m_pending.push_back(value);
    }

    void run()
    {
        for (const Node& node : m_model.nodes)
            flowDown(node);
        for (const Node& node : m_model.nodes) {
            for (size_t slot = 0; slot < node.inputs.size(); ++slot) {
                if (const auto rank = rankOf(node.inputs[slot]))
                    assign(node.inputs[slot], requiredFormat(node, slot, *rank));
            }
        }
        for (; !m_pending.empty(); m_pending.pop_front()) {
            const Value& value = m_model[m_pending.front()];
            if (value.producer != NodeId::None)
                flowUp(m_model[value.producer], value.id);
            for (const NodeId reader : value.readers)
                flowDown(m_model[reader]);
        }
    }

private:
    std::optional<int64_t> rankOf(ValueId value) const
    {
        return value == ValueId::None ? std::nullopt : m_analysis[value].rank();
    }

    /// The inputs whose axes mean what the outputs' do.
    std::span<const ValueId> alignedInputs(const Node& node) const
    {
        const AxisFlow flow = traitsOf(node).axisFlow;
        const std::span inputs(node.inputs);
        if (flow == AxisFlow::AllInputs)
            return inputs;
        return inputs.first(flow == AxisFlow::FirstInput && !inputs.empty() ? 1 : 0);
    }

    /// For a Transpose, the input axis behind each output axis.
    std::optional<std::vector<int64_t>> permutationOf(const Node& node) const
    {
        const auto rank = node.is("Transpose") && !node.inputs.empty() ? rankOf(node.inputs[0]) : std::nullopt;
        return rank ? transposeOrder(node, *rank) : std::nullopt;
    }

    void flowDown(const Node& node)
    {
        if (node.outputs.empty())
            return;
        if (const auto rank = rankOf(node.outputs[0]))
            assign(node.outputs[0], producedFormat(node, *rank));
        if (const auto order = permutationOf(node); order && m_analysis[node.inputs[0]].format.isKnown()) {
            Format format;
            for (const int64_t axis : *order)
                format.axes += m_analysis[node.inputs[0]].format.axes[axis];
            assign(node.outputs[0], format);
        }
        for (const ValueId input : alignedInputs(node)) {
            for (size_t slot = 0; input != ValueId::None && slot < node.outputs.size(); ++slot)
                assign(node.outputs[slot], m_analysis[input].format);
        }
    }

    void flowUp(const Node& node, ValueId output)
    {
        const Format& format = m_analysis[output].format;
        if (const auto order = permutationOf(node); order && order->size() == format.axes.size()) {
            Format source = format;
            for (size_t axis = 0; axis < order->size(); ++axis)
                source.axes[(*order)[axis]] = format.axes[axis];
            assign(node.inputs[0], source);
        }
        for (const ValueId input : alignedInputs(node))
            assign(input, format);
    }

    const Model& m_model;
    Analysis& m_analysis;
    IdVector<ValueId, bool> m_settled{m_model.values.size()};
    std::deque<ValueId> m_pending;
};

} // namespace

void inferFormats(const Model& model, const std::map<ValueId, Format>& overrides, Analysis& analysis)
{
    FormatInference inference(model, analysis);
    for (const auto& [value, format] : overrides) {
        if (!format.isKnown() || analysis[value].rank() == std::ssize(format.axes))
            inference.settle(value, format);
    }
    inference.run();
}

} // namespace opscope
