#pragma once

#include "core/tensor/lazy_tensor.h"

#include <cstdio>

namespace opscope {

/// Keeps tensors for later: in memory up to a budget, and past it in a nameless temporary file.
class Spool {
public:
    explicit Spool(int64_t budget = 256 << 20) : m_room(budget) {}

    /// The result outlives the spool.
    LazyTensor keep(const Tensor& tensor);

private:
    int64_t m_room;
    std::shared_ptr<std::FILE> m_file;
    int64_t m_fileSize = 0;
};

} // namespace opscope
