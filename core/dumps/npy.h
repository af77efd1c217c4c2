#pragma once

#include "core/tensor/lazy_tensor.h"

namespace opscope {

/// Fills a buffer from an offset of some file, archive member or text. Throws if it cannot.
using ByteReader = std::function<void(int64_t offset, std::span<std::byte> into)>;

/// Reads the header now and the elements when they are asked for.
LazyTensor readNpy(int64_t size, ByteReader read);

/// A file is the header and then the elements' bytes.
struct NpyParts {
    std::string header;
    Tensor elements;
};

/// A dtype that NumPy lacks is written as the nearest wider one.
NpyParts npyPartsOf(const Tensor& tensor);
std::string encodeNpy(const Tensor& tensor);

} // namespace opscope
