#pragma once

#include "core/graph/model.h"

namespace opscope {

/// What the user adds to a model's own declarations.
struct Assumptions {
    std::map<std::string, int64_t> dimensions; ///< By symbol.
    std::map<std::string, Shape> inputShapes;  ///< By input name.
    std::map<ValueId, Format> formats;

    bool operator==(const Assumptions&) const = default;
};

/// Runs a node on constant inputs, or gives nothing if it cannot. Exporters compute shapes with ordinary operators.
using ConstantFolder = std::function<std::optional<Data>(const Node&, const Data&)>;

/// What can be known of a model without running it.
struct Analysis {
    IdVector<ValueId, TensorDesc> descs;
    IdVector<ValueId, Datum> constants; ///< Small values that no input changes; otherwise Absent.
    std::vector<Problem> conflicts;     ///< Of shapes and types.

    const TensorDesc& operator[](ValueId value) const { return descs[value]; }
};

/// Gives every value its TensorDesc: dtype and shape, then format and quantization.
Analysis analyze(const Model& model, const ConstantFolder& fold, const Assumptions& assumptions = {});

} // namespace opscope
