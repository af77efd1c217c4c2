#pragma once

#include "core/graph/node.h"
#include "core/tensor/tensor_desc.h"

#include <filesystem>
#include <functional>
#include <map>
#include <ranges>

namespace opscope {

/// An edge: defined once, read by any number of nodes.
struct Value {
    ValueId id = ValueId::None;
    GraphId graph = GraphId::Main;
    TensorDesc declared;              ///< What the file says, which may be only the name. See Analysis for the rest.
    std::optional<LazyTensor> weight; ///< An initializer's or Constant node's content.

    NodeId producer = NodeId::None;
    int slot = 0;
    std::vector<NodeId> readers;      ///< In any graph, owners of the bodies that capture it included; ascending.
    NodeId lastReader = NodeId::None; ///< In its own graph.
    bool isGraphOutput = false;

    const std::string& name() const { return declared.name; }
};

struct Graph {
    GraphId id = GraphId::Main;
    std::string name;            ///< Of a body: its attribute ("then_branch") or its function.
    NodeId owner = NodeId::None; ///< The node whose body this is.
    std::vector<NodeId> nodes;   ///< In execution order. Constant nodes have become weights.
    std::vector<ValueId> inputs; ///< Of the main graph: only those that need feeding.
    std::vector<ValueId> outputs;
};

enum class Severity : uint8_t { Warning, Error };

/// Something wrong with a model that shows without running it.
struct Problem {
    Severity severity = Severity::Warning;
    std::string kind;
    std::string message;
    NodeId node = NodeId::None;
};

/// An ONNX model, shared and never changed once loaded. Every call of a local function has its own copy of the body.
/// Nodes are numbered in execution order, each followed by those of its bodies.
struct Model {
    std::filesystem::path path;
    std::vector<std::filesystem::path> externalFiles;
    /// The bytes that it was read from, so that it can be saved unchanged. Throws if the file has changed since.
    std::function<std::string()> readSource;
    int64_t irVersion = 0;
    std::string producer;
    std::map<std::string, int> opsets;
    std::map<std::string, std::string> metadata;
    int64_t constantNodeCount = 0;

    IdVector<GraphId, Graph> graphs;
    IdVector<NodeId, Node> nodes;
    IdVector<ValueId, Value> values;

    /// Each of these keeps the model from running, though not from being viewed.
    std::vector<Problem> defects;

    const Graph& main() const { return graphs[GraphId::Main]; }
    const Node& operator[](NodeId id) const { return nodes[id]; }
    const Value& operator[](ValueId id) const { return values[id]; }
    const Graph& operator[](GraphId id) const { return graphs[id]; }
};

using ModelPtr = std::shared_ptr<const Model>;

/// Fills in readers, captures and outputs' flags from the nodes and graphs.
void linkValues(Model& model);
/// Throws the model's first defect, if it has one.
void requireRunnable(const Model& model);

/// By label. Throws if there is none.
const Node& findNode(const Model& model, std::string_view label);
/// "loop/body/if/then_branch"; empty for the main graph.
std::string graphPath(const Model& model, GraphId graph);

/// The nodes that the values can affect, or that can affect them, through bodies and round loops.
IdVector<NodeId, bool> downstreamOf(const Model& model, std::vector<ValueId> starts);
IdVector<NodeId, bool> upstreamOf(const Model& model, std::vector<ValueId> starts);

} // namespace opscope
