#pragma once

#include "core/graph/model.h"

namespace opscope {

/// One tensor of a dump, still on disk.
struct DumpEntry {
    std::string name;
    LazyTensor tensor;
    bool isRaw = false;       ///< Bare bytes, held as uint8: whoever pairs it must say the dtype and shape.
    std::optional<int> slot;  ///< Set if `name` is a node's, and this is that output of it.
    std::string format;       ///< As the dump declares it, if it does.
    bool isShapeless = false; ///< Its file gives elements but no shape.
    Datum container;          ///< A sequence or optional from ONNX's test data, in place of `tensor`.
};

using DumpSample = std::vector<DumpEntry>;

/// Tensors that something else computed. They stay on disk until they are used.
struct Dump {
    std::filesystem::path path;
    std::vector<DumpSample> samples;
    bool isInExecutionOrder = false;
};

/// Reads a file or folder of any known kind. `model` names and types what ONNX's test data only numbers.
/// After a Polygraphy file, `#TEXT` chooses the runner whose name holds TEXT.
Dump readDump(const std::filesystem::path& path, const Model& model);

/// Views a raw entry's bytes as elements of `dtype`, along one axis.
Tensor readRaw(const DumpEntry& entry, DType dtype);

} // namespace opscope
