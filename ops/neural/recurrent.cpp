#include "ops/families.h"
#include "ops/host/elementwise.h"
#include "ops/host/transcendental.h"
#include "ops/primitives/composed.h"
#include "ops/primitives/indexing.h"

#include <limits>

namespace opscope {
namespace {

/// Each is batch x hidden. Only LSTM has a cell.
struct State {
    Tensor hidden;
    Tensor cell;
};

Tensor sliceOf(const Tensor& x, int64_t index)
{
    return sliceAlong(x, 0, index, index + 1).reshaped(Shape(x.shape().begin() + 1, x.shape().end()));
}

/// One direction of an RNN, GRU or LSTM.
class Cell {
public:
    Cell(const OpCall& call, int64_t direction, int64_t directions, int64_t hidden)
        : m_call(call),
          m_hidden(hidden),
          m_gates(call.node.is("LSTM")  ? 4
                  : call.node.is("GRU") ? 3
                                        : 1)
    {
        const auto weight = [&](size_t slot, const char* name, Shape shape) {
            if (!call.has(slot))
                return zeros(call.input(0).dtype(), shape);
            shape.insert(shape.begin(), directions);
            requireShape(call.input(slot), name, shape);
            return sliceOf(call.input(slot), direction);
        };
        m_inputWeight = weight(1, "W", {m_gates * hidden, call.input(0).shape()[2]});
        m_recurrentWeight = weight(2, "R", {m_gates * hidden, hidden});
        m_biases = weight(3, "B", {2 * m_gates * hidden}).reshaped({2, m_gates * hidden});
        m_peepholes = weight(7, "P", {3 * hidden});

        using Names = std::vector<std::string>;
        const Names defaults = m_gates == 4   ? Names{"Sigmoid", "Tanh", "Tanh"}
                               : m_gates == 3 ? Names{"Sigmoid", "Tanh"}
                                              : Names{"Tanh"};
        m_activations = call.node.sets("activations")
                            ? Names(std::from_range, call.attribute<Names>("activations") |
                                                         std::views::drop(direction * defaults.size()))
                            : defaults;
        if (m_activations.size() < defaults.size())
            throw Error("needs {} for each direction", counted(std::ssize(defaults), "activation"));
    }

    /// What the inputs add to the gates, for every time step at once.
    Tensor project(const Tensor& x) const
    {
        return add(matMul(x, m_inputWeight, m_call.device, true), sliceOf(m_biases, 0), m_call.device);
    }

    State next(const Tensor& projected, const State& state) const
    {
        if (m_gates == 3)
            return {nextOfGru(projected, state.hidden), state.cell};
        const Tensor sums = add(projected, recur(state.hidden, 0, m_gates));
        return m_gates == 4 ? nextOfLstm(sums, state.cell) : State{activate(0, sums), state.cell};
    }

private:
    Tensor gate(const Tensor& all, int64_t index) const
    {
        return sliceAlong(all, all.rank() - 1, index * m_hidden, (index + 1) * m_hidden);
    }

    Tensor recur(const Tensor& hidden, int64_t firstGate, int64_t lastGate) const
    {
        const auto part = [&](const Tensor& all) {
            return sliceAlong(all, 0, firstGate * m_hidden, lastGate * m_hidden);
        };
        return add(matMul(hidden, part(m_recurrentWeight), m_call.device, true), part(sliceOf(m_biases, 1)));
    }

    Tensor activate(size_t which, const Tensor& x, bool clips = true) const
    {
        const std::string& name = m_activations[which];
        if (name != "Sigmoid" && name != "Tanh" && name != "Relu")
            throw Unsupported("no kernel for the activation {}", name);
        constexpr float unlimited = std::numeric_limits<float>::infinity();
        const float limit = clips ? std::abs(m_call.node.attributeOr("clip", unlimited)) : unlimited;
        return withFloatType(x.dtype(), [&]<class T>(T) {
            return mapBlocks<T>(x, {}, [&](const T* in, T* out, int64_t count) {
                std::transform(in, in + count, out,
                               [&](T value) { return std::clamp<T>(value, name == "Relu" ? 0 : -limit, limit); });
                if (name != "Relu")
                    evaluate(name == "Tanh" ? Unary::Tanh : Unary::Sigmoid, out, out, count);
            });
        });
    }

    // The gates are update, reset, candidate.
    Tensor nextOfGru(const Tensor& projected, const Tensor& hidden) const
    {
        const Tensor recurrent = recur(hidden, 0, 3);
        const Tensor update = activate(0, add(gate(projected, 0), gate(recurrent, 0)));
        const Tensor reset = activate(0, add(gate(projected, 1), gate(recurrent, 1)));
        const Tensor memory = m_call.flag("linear_before_reset") ? multiply(reset, gate(recurrent, 2))
                                                                 : recur(multiply(reset, hidden), 2, 3);
        const Tensor candidate = activate(1, add(gate(projected, 2), memory));
        return add(candidate, multiply(update, subtract(hidden, candidate)));
    }

    // The gates are input, output, forget, candidate.
    State nextOfLstm(const Tensor& sums, const Tensor& cell) const
    {
        const auto opening = [&](int64_t index, const Tensor& seen) {
            return activate(0, m_call.has(7) ? add(gate(sums, index), multiply(gate(m_peepholes, index), seen))
                                             : gate(sums, index));
        };
        const Tensor input = opening(0, cell);
        const Tensor forget =
            m_call.flag("input_forget") ? subtract(filled(input.dtype(), {}, 1), input) : opening(2, cell);
        const Tensor newCell = add(multiply(forget, cell), multiply(input, activate(1, gate(sums, 3))));
        return {multiply(opening(1, newCell), activate(2, newCell, false)), newCell};
    }

    const OpCall& m_call;
    int64_t m_hidden;
    int64_t m_gates;
    Tensor m_inputWeight;
    Tensor m_recurrentWeight;
    Tensor m_biases;
    Tensor m_peepholes;
    std::vector<std::string> m_activations;
};

/// Leaves the final state in `state`. A sequence that has ended keeps its state and gives zeros.
Tensor runDirection(const Cell& cell, const Tensor& x, const std::optional<Shape>& lengths, bool backwards,
                    State& state)
{
    const int64_t steps = x.shape()[0];
    const Tensor projected = cell.project(x);
    std::vector<Tensor> outputs(steps);
    for (int64_t count = 0; count < steps; ++count) {
        const int64_t time = backwards ? steps - 1 - count : count;
        const State next = cell.next(sliceOf(projected, time), state);
        outputs[time] = next.hidden;
        if (!lengths) {
            state = next;
            continue;
        }
        const Tensor running = mapElements<int64_t>(Tensor::of({x.shape()[1], 1}, *lengths), {},
                                                    [time](int64_t length) { return time < length; });
        state = {HostDevice().select(running, next.hidden, state.hidden),
                 HostDevice().select(running, next.cell, state.cell)};
        outputs[time] = HostDevice().select(running, next.hidden, zeros(x.dtype(), {}));
    }
    return steps == 0 ? zeros(x.dtype(), {0, x.shape()[1], state.hidden.shape()[1]}) : stack(std::move(outputs), 0);
}

Data recurrent(const OpCall& call)
{
    requireRank(call.input(0), "X", 3, 3);
    requireRank(call.input(2), "R", 3, 3);
    const auto inLayout = [&](const Tensor& x) { return call.flag("layout") ? transpose(x, {1, 0, 2}) : x; };
    const Tensor x = inLayout(call.input(0));
    const auto order = call.choice("direction", {"forward", "reverse", "bidirectional"});
    const int64_t directions = order == "bidirectional" ? 2 : 1;
    const int64_t hidden = call.integer("hidden_size", call.input(2).shape()[2]);
    const auto initial = [&](size_t slot) {
        const Shape shape{directions, x.shape()[1], hidden};
        const Tensor state = call.has(slot) ? inLayout(call.input(slot)) : zeros(x.dtype(), shape);
        requireShape(state, "the initial state", shape);
        return state;
    };

    std::vector<Tensor> outputs;
    std::vector<Tensor> hiddens;
    std::vector<Tensor> cells;
    for (int64_t direction = 0; direction < directions; ++direction) {
        State state{sliceOf(initial(5), direction), sliceOf(initial(6), direction)};
        outputs.push_back(runDirection(Cell(call, direction, directions, hidden), x, call.integers("", 4),
                                       direction == 1 || order == "reverse", state));
        hiddens.push_back(state.hidden);
        cells.push_back(state.cell);
    }
    const Tensor y = stack(outputs, 1);
    return {call.flag("layout") ? transpose(y, {2, 0, 1, 3}) : y, inLayout(stack(hiddens, 0)),
            inLayout(stack(cells, 0))};
}

} // namespace

void registerRecurrent(OpRegistry& registry)
{
    for (const char* name : {"RNN", "GRU", "LSTM"})
        registry.add(name, Computes::Floats, {{7, recurrent}});
}

} // namespace opscope
