#include "core/graph/edit.h"

#include "core/system/error.h"

namespace opscope {
namespace {

/// Backends tell an omitted input by its id, so the node's list must follow the operands.
void syncInputs(Edit::Step& step)
{
    step.node.inputs.clear();
    for (const Edit::Operand& operand : step.operands)
        step.node.inputs.push_back(std::holds_alternative<Edit::Omitted>(operand) ? ValueId::None : ValueId{});
}

Edit::Step makeStep(const Node& beside, const std::string& opType, std::vector<Edit::Operand> operands,
                    std::vector<Attribute> attributes)
{
    Node node{.id = beside.id, .graph = beside.graph, .label = beside.label, .opType = opType};
    // Beside another domain's node the model's own opset is not known, and only Identity is alike in all.
    node.opset = beside.domain.empty() ? beside.opset : opType == "Identity" ? 13 : 0;
    node.schema = findSchema({}, opType, node.opset);
    if (!node.schema)
        throw Error("opset {} has no {}", node.opset, opType);
    node.attributes = std::move(attributes);
    node.outputs = {ValueId{}};
    Edit::Step step{std::move(node), std::move(operands)};
    syncInputs(step);
    return step;
}

} // namespace

Edit::Edit(const Node& original) : node(original.id), steps{{original, {}}}
{
    for (size_t slot = 0; slot < original.inputs.size(); ++slot)
        core().operands.push_back(original.inputs[slot] == ValueId::None ? Operand() : Input{slot});
}

Edit& Edit::set(const std::string& attribute, AttributeValue value)
{
    core().node.setAttribute(attribute, std::move(value));
    return *this;
}

Edit& Edit::feed(size_t slot, Operand operand)
{
    core().operands.resize(std::max(slot + 1, core().operands.size()));
    core().operands[slot] = std::move(operand);
    syncInputs(core());
    return *this;
}

Edit& Edit::become(const std::string& opType, std::vector<Operand> operands, std::vector<Attribute> attributes)
{
    core() = makeStep(core().node, opType, std::move(operands), std::move(attributes));
    return *this;
}

Edit& Edit::before(size_t slot, const std::string& opType, std::vector<Operand> others,
                   std::vector<Attribute> attributes)
{
    others.insert(others.begin(), core().operands.at(slot));
    Step inserted = makeStep(core().node, opType, std::move(others), std::move(attributes));
    for (Step& step : steps) {
        for (Operand& operand : step.operands) {
            if (auto* result = std::get_if<Result>(&operand); result && result->step >= coreStep)
                ++result->step;
        }
    }
    core().operands[slot] = Result{coreStep};
    steps.insert(steps.begin() + coreStep++, std::move(inserted));
    return *this;
}

Edit& Edit::after(const std::string& opType, std::vector<Operand> others, std::vector<Attribute> attributes)
{
    others.insert(others.begin(), Result{steps.size() - 1});
    steps.push_back(makeStep(core().node, opType, std::move(others), std::move(attributes)));
    return *this;
}

} // namespace opscope
