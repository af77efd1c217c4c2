#pragma once

#include "core/graph/schema.h"
#include "core/tensor/datum.h"

namespace opscope {

/// One use of an operator. Its `name` and its `opType` are different things.
struct Node {
    NodeId id = NodeId::None;
    GraphId graph = GraphId::Main;
    int filePosition = 0; ///< Among its graph's nodes, which a file may hold in any order.

    std::string name;  ///< As in the file: it may be empty or shared.
    std::string label; ///< Unique in the model: the name, else `name#id` or `opType#id`.
    std::string opType;
    std::string domain; ///< Empty for ONNX's default domain.
    int opset = 0;
    const Schema* schema = nullptr;
    std::string exporterScopes; ///< PyTorch's record of the modules that the node came from.

    std::vector<ValueId> inputs; ///< None where an optional one is omitted.
    std::vector<ValueId> outputs;
    std::vector<ValueId> captures; ///< Outer values that its bodies read.
    std::vector<Attribute> attributes;
    std::vector<GraphId> bodies; ///< Its graph attributes, or the function that it calls.
    bool callsFunction = false;

    bool is(std::string_view standardOpType) const { return opType == standardOpType && domain.empty(); }
    /// "Gemm 'fc'"
    std::string title() const;

    /// What the node sets, else the schema's default, else null.
    const AttributeValue* findAttribute(std::string_view attributeName) const;
    bool sets(std::string_view attributeName) const;
    void setAttribute(const std::string& attributeName, AttributeValue value);

    /// Throws if it is missing or of another type.
    template <class T>
    const T& attribute(std::string_view attributeName) const
    {
        const AttributeValue* value = findAttribute(attributeName);
        if (const T* typed = std::get_if<T>(value))
            return *typed;
        rejectAttribute(attributeName);
    }

    template <class T>
    T attributeOr(std::string_view attributeName, const T& otherwise) const
    {
        return findAttribute(attributeName) ? attribute<T>(attributeName) : otherwise;
    }

    /// Visits the inputs that are present, then the captures.
    template <class Visit>
    void forEachRead(Visit visit) const
    {
        for (const auto* values : {&inputs, &captures}) {
            for (const ValueId value : *values) {
                if (value != ValueId::None)
                    visit(value);
            }
        }
    }

    [[noreturn]] void rejectAttribute(std::string_view attributeName) const;
};

/// Throws if the node breaks its schema in arity, attributes or these input dtypes. Undefined ones are skipped.
void checkAgainstSchema(const Node& node, std::span<const DType> inputDTypes);

/// The dtype of the first input that the schema ties to this output, if it ties any.
std::optional<DType> promisedDType(const Node& node, const Data& inputs, size_t output);

/// The same operator, version and attributes, a default counting as set.
bool isSameOperation(const Node& a, const Node& b);

} // namespace opscope
