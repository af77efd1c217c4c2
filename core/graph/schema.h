#pragma once

#include "core/graph/attribute.h"

#include <bitset>
#include <map>
#include <optional>

namespace onnx {
class OpSchema;
}

namespace opscope {

/// ONNX's definition of one version of an operator, without its headers.
struct Schema {
    struct Parameter {
        std::string name;
        std::string_view doc;
        std::string typeName;   ///< Parameters that share one, such as "T", share a dtype.
        std::bitset<32> dtypes; ///< Allowed for plain tensors, by DType.
        bool optional = false;
        bool variadic = false;
        bool homogeneous = true;
    };
    struct AttributeSpec {
        std::string name;
        std::string_view doc;
        size_t typeIndex = 0; ///< In AttributeValue.
        bool required = false;
        std::optional<AttributeValue> defaultValue;
    };

    int sinceVersion = 0;
    std::string_view doc;
    std::vector<Parameter> inputs;
    std::vector<Parameter> outputs;
    std::vector<AttributeSpec> attributes; ///< Sorted by name.
    const onnx::OpSchema* definition = nullptr;

    const AttributeSpec* attribute(std::string_view name) const;
    /// The parameter that takes a slot, or null if there are too few.
    static const Parameter* at(const std::vector<Parameter>& parameters, size_t slot);
};

/// Null for an operator that ONNX does not define. Schemas last as long as the program.
const Schema* findSchema(const std::string& domain, const std::string& opType, int opset);

/// The domain of every operator that ONNX defines, by name.
std::map<std::string, std::string> definedOperators();

/// The newest version of a domain that ONNX defines, or 0.
int latestOpset(const std::string& domain);

} // namespace opscope
