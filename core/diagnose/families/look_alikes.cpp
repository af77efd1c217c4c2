// An operator that was mapped to another of its kind, and an activation that was lost.

#include "core/diagnose/families/families.h"
#include "core/diagnose/solving.h"
#include "core/tensor/convert.h"
#include "core/tensor/statistics.h"

#include <numbers>

namespace opscope {
namespace {

/// Appends operators to an edit whose last result is the activation's input.
struct Activation {
    std::string name;
    std::function<void(Edit&)> append;
};

std::vector<Activation> activationsFor(const Suspect& suspect, const Tensor& x)
{
    const auto plain = [](const Operation& operation) {
        return [operation](Edit& edit) { edit.after(operation.opType, operation.others, operation.attributes); };
    };
    /// x * gate(x)
    const auto gated = [](const std::vector<Operation>& gate) {
        return [gate](Edit& edit) {
            const Edit::Result input{edit.steps.size() - 1};
            for (const Operation& operation : gate)
                edit.after(operation.opType, operation.others, operation.attributes);
            edit.after("Mul", {input});
        };
    };
    const auto number = [&](double value) { return numberLike(x, value); };
    const Operation torchHardSigmoid{"HardSigmoid", {}, {{"alpha", 1.0F / 6}}};

    std::vector<Activation> activations;
    for (const char* opType : {"Relu", "Sigmoid", "Tanh", "HardSigmoid", "Elu", "Selu", "Softplus", "Softsign", "Abs",
                               "Neg", "Exp", "Log", "Sqrt"})
        activations.push_back({opType, plain({opType})});
    for (const int64_t axis : {x.rank() - 1, int64_t{1}}) {
        for (const char* opType : {"Softmax", "LogSoftmax"})
            activations.push_back({formatted("{} along axis {}", opType, axis), plain({opType, {}, {{"axis", axis}}})});
    }
    activations.push_back({"Relu6, which is Clip to [0, 6],", plain(clipping(suspect, x, 0, 6))});
    activations.push_back({"Clip to [-1, 1]", plain(clipping(suspect, x, -1, 1))});
    activations.push_back({"HardSigmoid with alpha=1/6", plain(torchHardSigmoid)});
    activations.push_back({"HardSwish", gated({torchHardSigmoid})});
    activations.push_back({"SiLU", gated({{"Sigmoid"}})});
    activations.push_back({"Mish", gated({{"Softplus"}, {"Tanh"}})});
    activations.push_back({"QuickGELU", gated({{"Mul", {number(1.702)}}, {"Sigmoid"}})});
    activations.push_back(
        {"GELU",
         gated({{"Div", {number(std::numbers::sqrt2)}}, {"Erf"}, {"Add", {number(1)}}, {"Mul", {number(0.5)}}})});
    activations.push_back({"GELU in its tanh form", [=](Edit& edit) {
                               const Edit::Result input{edit.steps.size() - 1};
                               edit.after("Mul", {input})
                                   .after("Mul", {number(0.044715)})
                                   .after("Add", {number(1)})
                                   .after("Mul", {input});
                               edit.after("Mul", {number(std::numbers::sqrt2 * std::numbers::inv_sqrtpi)})
                                   .after("Tanh")
                                   .after("Add", {number(1)})
                                   .after("Mul", {number(0.5)})
                                   .after("Mul", {input});
                           }});
    if (const Tensor* wanted = suspect.wanted()) {
        const Statistics range = statisticsOf(*wanted);
        const Statistics given = statisticsOf(x);
        // A bound that no value reached cannot be known, and so is left open.
        const double low = given.min < range.min ? range.min : -3e38;
        const double high = given.max > range.max ? range.max : 3e38;
        activations.push_back({formatted("Clip to [{}, {}]", plainNumber(low), plainNumber(high)),
                               plain(clipping(suspect, x, low, high))});
    }
    return activations;
}

/// Takes out an Identity that was only there to be appended to.
Edit withoutIdentity(Edit edit)
{
    if (edit.coreStep != 0 || !edit.core().node.is("Identity"))
        return edit;
    const Edit::Operand source = edit.core().operands[0];
    edit.steps.erase(edit.steps.begin());
    for (Edit::Step& step : edit.steps) {
        for (Edit::Operand& operand : step.operands) {
            if (const auto* result = std::get_if<Edit::Result>(&operand))
                operand = result->step == 0 ? source : Edit::Result{result->step - 1};
        }
    }
    return edit;
}

void proposeActivations(const Suspect& suspect, const Tensor& x, const Edit& start, const Hypothesis& words,
                        std::string_view placing)
{
    const auto named = [&](const std::string& name) {
        return Hypothesis{words.cause, words.observation, formatted("{} {}", name, placing)};
    };
    for (const Activation& activation : activationsFor(suspect, x)) {
        suspect.propose(named(activation.name), [&] {
            Edit edit = start;
            activation.append(edit);
            return withoutIdentity(edit);
        });
    }
    for (const auto& [opType, guess] : {std::pair{"LeakyRelu", 0.1}, {"Elu", 1.0}}) {
        const EditOf editOf = [&](const Numbers& alpha) {
            return withoutIdentity(Edit(start).after(opType, {}, {{"alpha", static_cast<float>(alpha[0])}}));
        };
        if (!suspect.inquiry().confirmed().empty())
            return;
        if (const auto alpha = solve(suspect, {{4}, {guess}}, editOf))
            suspect.propose(named(formatted("{} with alpha={}", opType, plainNumber(alpha->front()))),
                            [&] { return editOf(*alpha); });
    }
}

/// The node as another operator with the same operands, and those of its attributes that the other has too.
Edit as(const Suspect& suspect, const std::string& opType, const Schema& schema)
{
    const Node& node = suspect.node();
    std::vector<Attribute> attributes = node.attributes;
    std::erase_if(attributes, [&](const Attribute& attribute) { return !schema.attribute(attribute.name); });
    std::vector<Edit::Operand> operands = suspect.edit().core().operands;
    if (!Schema::at(schema.inputs, operands.size() - 1))
        operands.resize(schema.inputs.size());
    // Some reductions hold their axes in an attribute, and others of the same opset in an input.
    if (schema.attribute("axes") && suspect.isWeight(1))
        attributes.push_back({"axes", toVector<int64_t>(*suspect.input(1))});
    else if (!schema.attribute("axes") && node.sets("axes"))
        operands.emplace_back(integersOf(node.attribute<Shape>("axes")));
    return suspect.edit().become(opType, operands, attributes);
}

} // namespace

void lookAlikes(const Suspect& suspect)
{
    const Node& node = suspect.node();
    const Category category = traitsOf(node).category;
    const Tensor* x = suspect.input(0);
    if (!x || category == Category::Other || category == Category::Shape || category == Category::ControlFlow)
        return;
    const Hypothesis words{"operator", "it is " + node.opType};
    std::vector<std::string> opTypes = operatorsOf(category);
    if (suspect.inputCount() == 1 &&
        (category == Category::Math || category == Category::Activation)) // Erf and Tanh look alike too.
        opTypes.append_range(operatorsOf(category == Category::Math ? Category::Activation : Category::Math));
    for (const std::string& opType : opTypes) {
        const Schema* schema = findSchema({}, opType, node.opset);
        const bool dropsComputedOperand = schema && !Schema::at(schema->inputs, suspect.inputCount() - 1) &&
                                          !suspect.isWeight(suspect.inputCount() - 1);
        // Array operators have nothing in common but their class, except for these two.
        if (!schema || opType == node.opType || dropsComputedOperand ||
            (category == Category::Array && !opType.contains("Depth")))
            continue;
        suspect.propose({words.cause, words.observation, opType + " in its place"},
                        [&] { return as(suspect, opType, *schema); });
        if (schema->attribute("count_include_pad"))
            suspect.propose({words.cause, words.observation, opType + " that counts padding in its place"},
                            [&] { return as(suspect, opType, *schema).set("count_include_pad", int64_t{1}); });
    }
    if (category == Category::Activation && isFloat(x->dtype()) && suspect.inquiry().confirmed().empty())
        proposeActivations(suspect, *x, suspect.edit().become("Identity", {suspect.edit().core().operands[0]}), words,
                           "in its place");
}

void lostActivations(const Suspect& suspect)
{
    if (const Tensor* y = suspect.output(); y && isFloat(y->dtype()))
        proposeActivations(suspect, *y, suspect.edit(), {"lost step", "an activation is missing"}, "after it");

    // Where the tensor before the lost step is paired, the step can only be put back on this node's input.
    for (size_t slot = 0; slot < suspect.inputCount() && suspect.inquiry().confirmed().empty(); ++slot) {
        const Tensor* x = suspect.input(slot);
        if (!x || !isFloat(x->dtype()) || suspect.isWeight(slot) || !suspect.isGiven(slot))
            continue;
        for (const Activation& activation : activationsFor(suspect, *x)) {
            suspect.propose({"lost step", "an activation is missing",
                             formatted("{} on {}", activation.name, suspect.inputName(slot))},
                            [&] {
                                Edit prefix = suspect.edit().become("Identity", {suspect.edit().core().operands[slot]});
                                activation.append(prefix);
                                prefix = withoutIdentity(prefix);
                                const Edit::Result activated{prefix.steps.size() - 1};
                                prefix.coreStep = prefix.steps.size();
                                prefix.steps.push_back(suspect.edit().core());
                                return prefix.feed(slot, activated);
                            });
        }
    }
}

} // namespace opscope
