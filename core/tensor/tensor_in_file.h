#pragma once

#include "core/system/input_file.h"
#include "core/tensor/lazy_tensor.h"

#include <optional>

namespace opscope {

/// Little-endian, row-major elements at `offset`. Throws at once if they are not all there, or `length` does not fit.
LazyTensor tensorInFile(std::shared_ptr<const InputFile> file, int64_t offset, std::optional<int64_t> length,
                        DType dtype, Shape shape);

} // namespace opscope
