#include "core/tensor/tensor_in_file.h"

#include "core/system/error.h"
#include "core/tensor/convert.h"

namespace opscope {

LazyTensor tensorInFile(std::shared_ptr<const InputFile> file, int64_t offset, std::optional<int64_t> length,
                        DType dtype, Shape shape)
{
    const int64_t size = packedSize(dtype, elementCount(shape));
    if (infoOf(dtype).bits == 0)
        throw Error("{} elements cannot be stored as raw bytes", nameOf(dtype));
    if (length.value_or(size) != size)
        throw Error("{} {} needs {}, but there are {}", nameOf(dtype), toString(shape), counted(size, "byte"),
                    withSeparators(*length));
    if (offset < 0 || size > file->size() - offset)
        throw Error("is truncated: it has {}, but {} are needed from offset {}", counted(file->size(), "byte"),
                    withSeparators(size), withSeparators(offset));

    auto read = [file = std::move(file), offset, size, dtype, shape](const Workers& workers) -> Tensor {
        const bool asStored = !isSubByte(dtype) && dtype != DType::Bool;
        NewTensor tensor = asStored ? NewTensor(dtype, shape) : NewTensor(DType::UInt8, {size});
        constexpr int64_t grain = 1 << 19;
        workers.forRanges(size, grain, [&](int64_t begin, int64_t end) {
            file->read(offset + begin, tensor.writableBytes().subspan(begin, end - begin));
        });
        return asStored ? tensor : unpackBytes(dtype, shape, tensor.bytes());
    };
    return {dtype, std::move(shape), std::move(read)};
}

} // namespace opscope
