#include "ops/families.h"

#include <cmath>

namespace opscope {
namespace {

/// One element of a trained tensor, its gradient with the decay added, and up to two running averages.
struct Element {
    double value;
    double gradient;
    std::array<double, 2> state;
};

/// After the rate and the step count, the inputs are all the tensors, all their gradients, then each kind of state.
Data optimize(const OpCall& call, size_t states, const std::function<void(Element&)>& update)
{
    const size_t tensors = (call.inputs.size() - 2) / (2 + states);
    if (call.inputs.size() != 2 + tensors * (2 + states))
        throw Error("needs a gradient and {} for each tensor", counted(static_cast<int64_t>(states), "state"));
    const double decay = call.attribute<float>("norm_coefficient");
    Data outputs(tensors * (1 + states));
    for (size_t index = 0; index < tensors; ++index) {
        const Tensor& x = call.input(2 + index);
        std::vector<std::vector<double>> columns(2 + states);
        for (size_t kind = 0; kind < 2 + states; ++kind)
            columns[kind] = toVector<double>(broadcastTo(call.input(2 + kind * tensors + index), x.shape()));
        for (int64_t i = 0; i < x.count(); ++i) {
            Element element{columns[0][i], decay * columns[0][i] + columns[1][i], {columns[2][i], columns.back()[i]}};
            update(element);
            columns[0][i] = element.value;
            columns.back()[i] = element.state[1];
            columns[2][i] = element.state[0];
        }
        columns.erase(columns.begin() + 1);
        for (size_t kind = 0; kind <= states; ++kind)
            outputs[kind * tensors + index] = convert(Tensor::of(x.shape(), columns[kind]), x.dtype());
    }
    return outputs;
}

Data momentum(const OpCall& call)
{
    const auto rate = toScalar<double>(call.input(0));
    const double alpha = call.attribute<float>("alpha");
    const double beta = toScalar<int64_t>(call.input(1)) > 0 ? call.attribute<float>("beta") : 1;
    const bool nesterov = call.choice("mode", {"standard", "nesterov"}) == "nesterov";
    return optimize(call, 1, [&](Element& e) {
        e.state[0] = alpha * e.state[0] + beta * e.gradient;
        e.value -= rate * (nesterov ? e.gradient + alpha * e.state[0] : e.state[0]);
    });
}

Data adagrad(const OpCall& call)
{
    const double rate =
        toScalar<double>(call.input(0)) / (1 + toScalar<double>(call.input(1)) * call.attribute<float>("decay_factor"));
    const double epsilon = call.attribute<float>("epsilon");
    return optimize(call, 1, [&](Element& e) {
        e.state[0] += e.gradient * e.gradient;
        e.value -= rate * e.gradient / (std::sqrt(e.state[0]) + epsilon);
    });
}

Data adam(const OpCall& call)
{
    const auto step = toScalar<double>(call.input(1));
    const double alpha = call.attribute<float>("alpha");
    const double beta = call.attribute<float>("beta");
    const double epsilon = call.attribute<float>("epsilon");
    const double shrink = 1 - call.attribute<float>("norm_coefficient_post");
    const double rate = toScalar<double>(call.input(0)) *
                        (step > 0 ? std::sqrt(1 - std::pow(beta, step)) / (1 - std::pow(alpha, step)) : 1);
    return optimize(call, 2, [&](Element& e) {
        e.state = {alpha * e.state[0] + (1 - alpha) * e.gradient,
                   beta * e.state[1] + (1 - beta) * e.gradient * e.gradient};
        e.value = shrink * (e.value - rate * e.state[0] / (std::sqrt(e.state[1]) + epsilon));
    });
}

} // namespace

void registerOptimizers(OpRegistry& registry)
{
    registry.add("ai.onnx.preview.training::Momentum", Computes::AsGiven, momentum);
    registry.add("ai.onnx.preview.training::Adagrad", Computes::AsGiven, adagrad);
    registry.add("ai.onnx.preview.training::Adam", Computes::AsGiven, adam);
}

} // namespace opscope
