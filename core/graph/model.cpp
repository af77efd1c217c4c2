#include "core/graph/model.h"

#include "core/system/error.h"

namespace opscope {
namespace {

/// Makes every node between `graph` and the value's own graph capture it.
void capture(Model& model, GraphId graph, ValueId value)
{
    for (; graph != model[value].graph; graph = model[model[graph].owner].graph) {
        auto& captures = model.nodes[model[graph].owner].captures;
        if (!std::ranges::contains(captures, value))
            captures.push_back(value);
    }
}

template <class Expand>
IdVector<NodeId, bool> flood(const Model& model, std::vector<ValueId> pending, Expand expand)
{
    IdVector<NodeId, bool> reached(model.nodes.size());
    IdVector<ValueId, bool> seen(model.values.size());
    const auto follow = [&](const std::vector<ValueId>& values) { pending.append_range(values); };
    while (!pending.empty()) {
        const ValueId value = pending.back();
        pending.pop_back();
        if (value != ValueId::None && !seen[value]) {
            seen[value] = true;
            expand(model[value], reached, follow);
        }
    }
    return reached;
}

} // namespace

void linkValues(Model& model)
{
    for (Value& value : model.values) {
        value.readers.clear();
        value.lastReader = NodeId::None;
        value.isGraphOutput = false;
    }
    for (Node& node : model.nodes)
        node.captures.clear();

    for (const Node& node : model.nodes) {
        for (const ValueId input : node.inputs) {
            if (input != ValueId::None)
                capture(model, node.graph, input);
        }
    }
    for (const Graph& graph : model.graphs) {
        for (const ValueId output : graph.outputs) {
            capture(model, graph.id, output);
            model.values[output].isGraphOutput |= model[output].graph == graph.id;
        }
    }
    for (const Node& node : model.nodes) {
        node.forEachRead([&](ValueId id) {
            Value& value = model.values[id];
            if (value.readers.empty() || value.readers.back() != node.id)
                value.readers.push_back(node.id);
            if (value.graph == node.graph)
                value.lastReader = node.id;
        });
    }
}

void requireRunnable(const Model& model)
{
    if (!model.defects.empty())
        throw Error("{}: {}", model.path.string(), model.defects.front().message);
}

const Node& findNode(const Model& model, std::string_view label)
{
    const auto node = std::ranges::find(model.nodes, label, &Node::label);
    if (node == model.nodes.end())
        throw Error("{} has no node '{}'", model.path.string(), label);
    return *node;
}

std::string graphPath(const Model& model, GraphId graph)
{
    if (graph == GraphId::Main)
        return {};
    const Node& owner = model[model[graph].owner];
    const std::string outer = graphPath(model, owner.graph);
    return formatted("{}{}{}/{}", outer, outer.empty() ? "" : "/", owner.label, model[graph].name);
}

IdVector<NodeId, bool> downstreamOf(const Model& model, std::vector<ValueId> starts)
{
    return flood(model, std::move(starts), [&](const Value& value, auto& reached, const auto& follow) {
        const auto reach = [&](const Node& node) {
            reached[node.id] = true;
            follow(node.outputs);
        };
        for (const NodeId id : value.readers) {
            const Node& reader = model[id];
            reach(reader);
            if (reader.callsFunction) {
                const auto& parameters = model[reader.bodies[0]].inputs;
                for (size_t slot = 0; slot < reader.inputs.size(); ++slot) {
                    if (reader.inputs[slot] == value.id)
                        follow({parameters[slot]});
                }
            } else if (std::ranges::contains(reader.inputs, value.id)) {
                for (const GraphId body : reader.bodies)
                    follow(model[body].inputs);
            }
        }
        if (const Graph& graph = model[value.graph]; value.isGraphOutput && graph.owner != NodeId::None) {
            reach(model[graph.owner]);
            if (!model[graph.owner].callsFunction)
                follow(graph.inputs);
        }
    });
}

IdVector<NodeId, bool> upstreamOf(const Model& model, std::vector<ValueId> starts)
{
    return flood(model, std::move(starts), [&](const Value& value, auto& reached, const auto& follow) {
        const Graph& graph = model[value.graph];
        if (value.producer != NodeId::None) {
            const Node& producer = model[value.producer];
            reached[producer.id] = true;
            follow(producer.inputs);
            for (const GraphId body : producer.bodies)
                follow(model[body].outputs);
        } else if (graph.owner != NodeId::None && !value.weight) {
            follow(model[graph.owner].inputs);
            if (!model[graph.owner].callsFunction)
                follow(graph.outputs);
        }
    });
}

} // namespace opscope
