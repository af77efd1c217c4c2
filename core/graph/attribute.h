#pragma once

#include "core/graph/ids.h"
#include "core/tensor/lazy_tensor.h"

#include <variant>

namespace opscope {

/// A type, a list of tensors or graphs, and the like: only ONNX's own code reads these.
struct OpaqueAttribute {
    std::string serialized;
    bool operator==(const OpaqueAttribute&) const = default;
};

using AttributeValue = std::variant<int64_t, float, std::string, std::vector<int64_t>, std::vector<float>,
                                    std::vector<std::string>, LazyTensor, GraphId, OpaqueAttribute>;

struct Attribute {
    std::string name;
    AttributeValue value;
    bool operator==(const Attribute&) const = default;
};

/// A number, string or list as the tensor that a Constant node would make of it.
LazyTensor asTensor(const AttributeValue& value);

/// Reads what the user typed as the alternative at `typeIndex`: a number, a word, or a list of either. Throws if it is
/// not.
AttributeValue parseAttribute(std::string_view text, size_t typeIndex);

/// Long lists and tensors are cut short.
std::string toString(const AttributeValue& value);

} // namespace opscope
