#include "core/graph/model_file.h"
#include "core/graph/onnx/node_order.h"
#include "core/graph/onnx/protos.h"
#include "core/graph/onnx/weight_files.h"
#include "core/system/error.h"
#include "core/system/output_file.h"

#include <set>

namespace opscope {
namespace {

namespace fs = std::filesystem;

template <class Items, class Doomed>
void eraseIf(Items& items, Doomed doomed)
{
    items.erase(std::remove_if(items.begin(), items.end(), doomed), items.end());
}

/// The message of a graph or of a function: only a graph has initializers.
struct Body {
    NodeProtos* nodes;
    onnx::GraphProto* graph;
};

class Patcher {
public:
    Patcher(const Model& model, onnx::ModelProto& proto) : m_model(model), m_proto(proto)
    {
        for (const Value& value : model.values)
            m_names.insert(value.name());
    }

    void apply(const Edits& edits)
    {
        // Messages stay where they are in memory while their lists change, so all are found first.
        // Calls of one function share its nodes, and so the first edit of each serves them all.
        std::map<onnx::NodeProto*, std::pair<Body, const Edit*>> targets;
        for (const auto& [id, edit] : edits) {
            const Body body = bodyOf(m_model[id].graph);
            targets.emplace(body.nodes->Mutable(m_model[id].filePosition), std::pair(body, &edit));
        }
        std::vector<std::pair<onnx::NodeProto*, std::pair<Body, const Edit*>>> ordered(std::from_range, targets);
        std::ranges::sort(ordered, std::greater(), [](const auto& target) { return target.second.second->node; });
        for (const auto& [original, target] : ordered)
            replace(target.first, *original, *target.second);
    }

    /// The nodes that the edits can reach may now give other shapes than the file declares.
    void forgetShapes(const Edits& edits, const OutputRanks& ranks)
    {
        std::vector<ValueId> changed;
        for (const NodeId node : edits | std::views::keys)
            changed.append_range(m_model[node].outputs);
        const IdVector<NodeId, bool> reached = downstreamOf(m_model, changed);
        std::set<std::string> stale;
        for (const Value& value : m_model.values) {
            if (value.producer != NodeId::None && (reached[value.producer] || edits.contains(value.producer)))
                stale.insert(value.name());
        }
        eraseIf(*m_proto.mutable_graph()->mutable_value_info(),
                [&](const auto& info) { return stale.contains(info.name()); });
        for (onnx::ValueInfoProto& output : *m_proto.mutable_graph()->mutable_output()) {
            if (!stale.contains(output.name()) || !output.type().tensor_type().has_shape())
                continue;
            onnx::TensorShapeProto& shape = *output.mutable_type()->mutable_tensor_type()->mutable_shape();
            const int64_t rank = ranks.contains(output.name()) ? ranks.at(output.name()) : shape.dim_size();
            for (shape.Clear(); shape.dim_size() < rank;)
                shape.add_dim();
        }
    }

private:
    Body bodyOf(GraphId id)
    {
        if (id == GraphId::Main)
            return {m_proto.mutable_graph()->mutable_node(), m_proto.mutable_graph()};
        const Node& owner = m_model[m_model[id].owner];
        onnx::NodeProto& call = *bodyOf(owner.graph).nodes->Mutable(owner.filePosition);
        for (onnx::AttributeProto& attribute : *call.mutable_attribute()) {
            if (attribute.name() == m_model[id].name && attribute.has_g())
                return {attribute.mutable_g()->mutable_node(), attribute.mutable_g()};
        }
        for (onnx::FunctionProto& function : *m_proto.mutable_functions()) {
            if (function.name() == call.op_type() && function.domain() == call.domain() &&
                function.overload() == call.overload())
                return {function.mutable_node(), nullptr};
        }
        throw Error("{} has a body that cannot be edited", owner.title());
    }

    std::string freshName(const std::string& stem)
    {
        std::string name = stem;
        for (int number = 2; !m_names.insert(name).second; ++number)
            name = formatted("{}{}", stem, number);
        return name;
    }

    std::string addConstant(const Body& body, const Tensor& tensor, const std::string& stem,
                            std::vector<onnx::NodeProto>& added)
    {
        const std::string name = freshName(stem + "_fixed");
        if (body.graph && m_proto.ir_version() >= 4) { // Before that, every initializer had to be an input too.
            *body.graph->add_initializer() = toProto(tensor, name);
            return name;
        }
        onnx::NodeProto& constant = added.emplace_back();
        constant.set_op_type("Constant");
        constant.add_output(name);
        *constant.add_attribute() = toProto(Attribute{"value", LazyTensor(tensor)});
        return name;
    }

    /// Keeps the original's metadata, and its references to a function's attributes, where the edit left them alone.
    onnx::NodeProto operationFor(const onnx::NodeProto& original, const Node& before, const Node& after) const
    {
        if (after.opType != before.opType) {
            onnx::NodeProto proto = operationOf(m_model, after);
            proto.set_name(original.name());
            *proto.mutable_metadata_props() = original.metadata_props();
            return proto;
        }
        onnx::NodeProto proto = original;
        proto.clear_input();
        proto.clear_output();
        const auto isKept = [&](const std::string& name) {
            return before.sets(name) && after.sets(name) && *before.findAttribute(name) == *after.findAttribute(name);
        };
        eraseIf(*proto.mutable_attribute(), [&](const auto& attribute) {
            return !isKept(attribute.name()) && (before.sets(attribute.name()) || after.sets(attribute.name()));
        });
        for (const Attribute& attribute : after.attributes) {
            if (!isKept(attribute.name))
                *proto.add_attribute() = toProto(attribute);
        }
        return proto;
    }

    void replace(const Body& body, onnx::NodeProto& original, const Edit& edit)
    {
        const Node& node = m_model[edit.node];
        std::vector<onnx::NodeProto> added;
        std::vector<std::string> results;
        for (const Edit::Step& step : edit.steps) {
            const bool isCore = &step == &edit.core();
            onnx::NodeProto proto = isCore ? operationFor(original, node, step.node) : operationOf(m_model, step.node);
            if (!isCore)
                proto.set_name(freshName(formatted("{}_fix_{}", node.label, step.node.opType)));
            for (const auto& [slot, operand] : step.operands | std::views::enumerate) {
                if (const auto* input = std::get_if<Edit::Input>(&operand))
                    proto.add_input(original.input(static_cast<int>(input->slot)));
                else if (const auto* result = std::get_if<Edit::Result>(&operand))
                    proto.add_input(results[result->step]);
                else if (const auto* constant = std::get_if<Tensor>(&operand))
                    proto.add_input(addConstant(
                        body, *constant,
                        isCore && slot < original.input_size() ? original.input(static_cast<int>(slot)) : node.label,
                        added));
                else
                    proto.add_input("");
            }
            proto.add_output(results.emplace_back(
                &step == &edit.steps.back() ? original.output(0) : freshName(original.output(0) + "_fix")));
            for (int slot = 1; isCore && slot < std::ssize(step.node.outputs); ++slot)
                proto.add_output(original.output(slot));
            added.push_back(std::move(proto));
        }

        const std::vector<std::string> oldInputs(original.input().begin(), original.input().end());
        const auto position = std::ranges::find(*body.nodes, &original, [](onnx::NodeProto& item) { return &item; }) -
                              body.nodes->begin();
        original = std::move(added.back());
        for (onnx::NodeProto& earlier : added | std::views::reverse | std::views::drop(1)) {
            *body.nodes->Add() = std::move(earlier);
            std::rotate(body.nodes->pointer_begin() + position, body.nodes->pointer_end() - 1,
                        body.nodes->pointer_end());
        }
        for (const auto [id, name] : std::views::zip(node.inputs, oldInputs)) {
            if (id != ValueId::None && m_model[id].weight && m_model[id].graph == node.graph &&
                m_model[id].readers.size() == 1 && !m_model[id].isGraphOutput)
                dropIfUnread(body, name);
        }
    }

    static void dropIfUnread(const Body& body, const std::string& name)
    {
        if (!body.graph || std::ranges::any_of(*body.nodes, [&](const auto& node) {
                return std::ranges::contains(node.input(), name);
            }))
            return;
        const auto isNamed = [&](const auto& item) { return item.name() == name; };
        eraseIf(*body.graph->mutable_initializer(), isNamed);
        eraseIf(*body.graph->mutable_input(), isNamed);
        eraseIf(*body.graph->mutable_value_info(), isNamed);
    }

    const Model& m_model;
    onnx::ModelProto& m_proto;
    std::set<std::string> m_names;
};

void forEachTensor(NodeProtos& nodes, onnx::GraphProto* graph, const std::function<void(onnx::TensorProto&)>& visit)
{
    if (graph)
        std::ranges::for_each(*graph->mutable_initializer(), visit);
    for (onnx::NodeProto& node : nodes) {
        for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
            if (attribute.has_t())
                visit(*attribute.mutable_t());
            if (attribute.has_g())
                forEachTensor(*attribute.mutable_g()->mutable_node(), attribute.mutable_g(), visit);
        }
    }
}

/// ONNX allows no path that leaves the model's folder, so a model that is saved elsewhere needs the files beside it.
void bringExternalData(onnx::ModelProto& proto, const fs::path& from, const fs::path& to, Drafts& drafts)
{
    const bool staysInFolder = fs::equivalent(fs::absolute(from).parent_path(), fs::absolute(to).parent_path());
    std::map<std::string, std::string> copies;
    const auto relocate = [&](onnx::TensorProto& tensor) {
        for (auto& entry : *tensor.mutable_external_data()) {
            if (entry.key() != "location" || tensor.data_location() != onnx::TensorProto::EXTERNAL)
                continue;
            const fs::path source = within(formatted("external data file '{}'", entry.value()),
                                           [&] { return externalPath(from, entry.value()); });
            if (fs::exists(to) && fs::equivalent(source, to))
                throw Error("holds the model's own weights; choose another name");
            if (staysInFolder)
                continue;
            const auto [copy, isNew] =
                copies.emplace(entry.value(), formatted("{}.{}.data", to.filename().string(), copies.size()));
            if (isNew)
                drafts.copy(source, to.parent_path() / copy->second);
            entry.set_value(copy->second);
        }
    };
    forEachTensor(*proto.mutable_graph()->mutable_node(), proto.mutable_graph(), relocate);
    for (onnx::FunctionProto& function : *proto.mutable_functions())
        forEachTensor(*function.mutable_node(), nullptr, relocate);
}

} // namespace

void saveModel(const Model& model, const Edits& edits, const std::optional<OutputRanks>& newShapes,
               const fs::path& path)
{
    onnx::ModelProto proto;
    Drafts drafts;
    within(path.string(), [&] {
        if (std::error_code missing; fs::equivalent(model.path, path, missing))
            throw Error("is the model itself, which is never written over; choose another name");
        if (!fs::is_directory(fs::absolute(path).parent_path()))
            throw Error("cannot be written: its folder does not exist");
        if (!proto.ParseFromString(model.readSource()))
            throw Error("the model cannot be read again");
        Patcher patcher(model, proto);
        patcher.apply(edits);
        if (newShapes)
            patcher.forgetShapes(edits, *newShapes);
        if (proto.ByteSizeLong() > INT_MAX)
            throw Error("would be larger than the 2 GB that an ONNX file can be");
        bringExternalData(proto, model.path, path, drafts);
    });
    drafts.write(path, proto.SerializeAsString());
    drafts.commit();
}

} // namespace opscope
