#include "core/tensor/spool.h"

#include "core/system/error.h"

#include <unistd.h>

#include <cstring>
#include <utility>

namespace opscope {
namespace {

void require(bool succeeded)
{
    if (!succeeded)
        throw Failure("a temporary file cannot hold the tensors: {}", std::strerror(errno));
}

} // namespace

LazyTensor Spool::keep(const Tensor& tensor)
{
    const std::span bytes = tensor.bytes();
    if (std::ssize(bytes) <= m_room || tensor.dtype() == DType::String) {
        m_room -= std::ssize(bytes);
        return LazyTensor(tensor);
    }
    if (!m_file) {
        std::FILE* file = std::tmpfile();
        require(file != nullptr);
        m_file.reset(file, [](std::FILE* open) { std::fclose(open); });
    }
    require(std::fwrite(bytes.data(), 1, bytes.size(), m_file.get()) == bytes.size() && std::fflush(m_file.get()) == 0);
    const int64_t offset = std::exchange(m_fileSize, m_fileSize + std::ssize(bytes));
    return {tensor.dtype(), tensor.shape(),
            [file = m_file, offset, dtype = tensor.dtype(), shape = tensor.shape()](const Workers& workers) -> Tensor {
                constexpr int64_t piece = 1 << 20;
                NewTensor read(dtype, shape);
                const std::span into = read.writableBytes();
                workers.forRanges(ceilDivide(std::ssize(into), piece), 1, [&](int64_t begin, int64_t end) {
                    for (int64_t at = begin * piece; at < end * piece; at += piece) {
                        const int64_t length = std::min(piece, std::ssize(into) - at);
                        require(pread(fileno(file.get()), &into[at], length, offset + at) == length);
                    }
                });
                return read;
            }};
}

} // namespace opscope
