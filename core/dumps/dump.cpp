#include "core/dumps/dump.h"

#include "core/dumps/dump_folder.h"
#include "core/dumps/npz.h"
#include "core/dumps/polygraphy.h"
#include "core/dumps/safetensors.h"
#include "core/system/error.h"
#include "core/tensor/convert.h"

namespace opscope {

Dump readDump(const std::filesystem::path& path, const Model& model)
{
    return within(path.string(), [&]() -> Dump {
        const std::string extension = path.extension();
        if (std::filesystem::is_directory(path))
            return readDumpFolder(path, model);
        if (extension == ".npz")
            return {path, {readNpz(path)}, true};
        if (extension == ".safetensors")
            return {path, {readSafetensors(path)}};
        if (extension == ".json" || extension.starts_with(".json#"))
            return {path, readPolygraphy(path), true};
        if (extension == ".pt" || extension == ".pth" || extension == ".pkl" || extension == ".pickle")
            throw Error("is a pickle, and reading one can run code. Load it in Python and save the tensors with "
                        "numpy.savez(\"tensors.npz\", **{{name: t.numpy() for name, t in tensors.items()}})");
        if (auto entry = readTensorFile(path, model))
            return {path, {{std::move(*entry)}}};
        if (!std::filesystem::exists(path))
            throw Error("cannot be opened: No such file or directory");
        throw Error(
            "is not a kind of file that holds tensors: .npz, .npy, .safetensors, .pb, .json, .bin, .raw or a folder");
    });
}

Tensor readRaw(const DumpEntry& entry, DType dtype)
{
    if (infoOf(dtype).bits == 0)
        throw Error("bare bytes cannot be read as {}", nameOf(dtype));
    const Tensor bytes = entry.tensor.read();
    return unpackBytes(dtype, {bytes.count() / elementSize(dtype)}, bytes.bytes());
}

} // namespace opscope
