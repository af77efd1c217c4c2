#include "core/graph/onnx/node_order.h"

#include "core/system/error.h"

#include <unordered_set>

namespace opscope {
namespace {

/// What a node reads from around it: its inputs, and whatever its bodies use without defining.
std::vector<std::string_view> namesRead(const onnx::NodeProto& node)
{
    std::vector<std::string_view> names(node.input().begin(), node.input().end());
    for (const onnx::AttributeProto& attribute : node.attribute()) {
        if (!attribute.has_g())
            continue;
        const onnx::GraphProto& body = attribute.g();
        std::unordered_set<std::string_view> local;
        std::vector<std::string_view> used;
        for (const auto& input : body.input())
            local.insert(input.name());
        for (const auto& initializer : body.initializer())
            local.insert(initializer.name());
        for (const auto& inner : body.node()) {
            local.insert(inner.output().begin(), inner.output().end());
            used.append_range(namesRead(inner));
        }
        for (const auto& output : body.output())
            used.emplace_back(output.name());
        std::ranges::copy_if(used, std::back_inserter(names), [&](auto name) { return !local.contains(name); });
    }
    return names;
}

} // namespace

std::vector<int> executionOrder(const NodeProtos& nodes)
{
    std::unordered_map<std::string_view, int> producers;
    producers.reserve(nodes.size());
    for (int position = 0; position < nodes.size(); ++position) {
        for (const std::string& output : nodes[position].output()) {
            if (!output.empty())
                producers.emplace(output, position);
        }
    }

    // Depth first, on a stack of our own: a reversed file is one chain as long as the model.
    enum class State : uint8_t { Unseen, Waiting, Placed };
    std::vector<State> states(nodes.size(), State::Unseen);
    std::vector<int> order;
    std::vector<int> pending(std::from_range, std::views::iota(0, nodes.size()) | std::views::reverse);
    while (!pending.empty()) {
        const int position = pending.back();
        if (states[position] != State::Unseen) {
            if (std::exchange(states[position], State::Placed) == State::Waiting)
                order.push_back(position);
            pending.pop_back();
            continue;
        }
        states[position] = State::Waiting;
        for (const std::string_view name : namesRead(nodes[position]) | std::views::reverse) {
            const auto producer = producers.find(name);
            if (producer == producers.end() || states[producer->second] == State::Placed)
                continue;
            if (states[producer->second] == State::Waiting)
                throw Error("the graph has a cycle through {} '{}' and tensor '{}'", nodes[position].op_type(),
                            nodes[position].name(), name);
            pending.push_back(producer->second);
        }
    }
    return order;
}

} // namespace opscope
