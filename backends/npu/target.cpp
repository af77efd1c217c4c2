#include "backends/npu/target.h"

#include "core/system/json.h"
#include "core/system/text_file.h"

#include <bit>

namespace opscope::npu {
namespace {

constexpr int formatVersion = 1;

// clang-format off
constexpr char ascendLike[] = {
#embed "../../resources/npu/ascend-910b-like.json"
    , 0};
constexpr char edge[] = {
#embed "../../resources/npu/edge.json"
    , 0};
// clang-format on

int64_t wholeNumber(const Json& json, const std::string& key, int64_t most)
{
    const Json value = json.value(Json::json_pointer("/" + key), Json());
    if (!value.is_number() || value < 1 || value > most || value != value.get<int64_t>())
        throw Error("\"{}\" must be a whole number from 1 to {}", key, most);
    return value;
}

int64_t blockSize(const Json& json, const std::string& key)
{
    const int64_t block = wholeNumber(json, key, 64);
    if (!std::has_single_bit(static_cast<uint64_t>(block)))
        throw Error("\"{}\" must be a power of two", key);
    return block;
}

Target parseTarget(const std::string& text)
{
    constexpr int64_t largestBuffer = 64 << 10;
    const Json json = parseJson(text);
    if (!json.is_object() || !json.contains("buffers_kib"))
        throw Error("is not an NPU target");
    if (wholeNumber(json, "version", INT32_MAX) > formatVersion)
        throw Error("was written for a newer opscope");
    const Json overflow = json.value("overflow", Json());
    if (overflow != "inf" && overflow != "saturate")
        throw Error(R"("overflow" must be "inf" or "saturate")");
    const Json bandwidth = json.value("bytes_per_cycle", Json());
    if (!bandwidth.is_number() || bandwidth <= 0)
        throw Error(R"("bytes_per_cycle" must be a positive number)");
    Target target{.name = json.value("name", "unnamed NPU"),
                  .cores = wholeNumber(json, "cores", 1024),
                  .matrixRows = wholeNumber(json, "matrix_unit/rows", 256),
                  .matrixColumns = wholeNumber(json, "matrix_unit/columns", 256),
                  .halfBlock = blockSize(json, "c0/float16"),
                  .byteBlock = blockSize(json, "c0/int8"),
                  .vectorLanes = wholeNumber(json, "vector_lanes", 65536),
                  .bytesPerCycle = bandwidth,
                  .saturates = overflow == "saturate"};
    for (size_t buffer = 0; buffer < bufferCount; ++buffer)
        target.buffers[buffer] =
            1024 * wholeNumber(json, formatted("buffers_kib/{}", memoryNames[buffer]), largestBuffer);
    return target;
}

} // namespace

Target loadTarget(const std::string& nameOrPath)
{
    if (nameOrPath == "ascend-910b-like" || nameOrPath == "edge")
        return parseTarget(nameOrPath == "edge" ? edge : ascendLike);
    if (!std::filesystem::exists(nameOrPath) && !nameOrPath.contains('.'))
        throw Error("there is no NPU target '{}'; there are ascend-910b-like, edge, and your own .json files",
                    nameOrPath);
    return within(nameOrPath, [&] { return parseTarget(readText(nameOrPath)); });
}

} // namespace opscope::npu
