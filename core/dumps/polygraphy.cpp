#include "core/dumps/polygraphy.h"

#include "core/dumps/npy.h"
#include "core/system/input_file.h"
#include "core/system/json.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include <cstring>
#include <fstream>

namespace opscope {
namespace {

/// The file's text with each base64 array replaced by where it ends and how long it is. A JSON parser would take
/// them a letter at a time, and keep them.
std::string outlineOf(const std::filesystem::path& path)
{
    std::ifstream stream(path, std::ios::binary);
    std::string outline;
    for (std::string piece; std::getline(stream, piece, '"');) {
        outline += piece;
        const bool opensArray = absl::StripAsciiWhitespace(piece) == ":" && outline.ends_with("\"array\"" + piece);
        if (opensArray) {
            const int64_t length = stream.ignore(std::numeric_limits<std::streamsize>::max(), '"').gcount() - 1;
            outline += formatted("[{}, {}]", static_cast<int64_t>(stream.tellg()) - 1, length);
        } else if (!stream.eof()) {
            outline += '"';
        }
    }
    return outline;
}

LazyTensor readArray(const std::shared_ptr<const InputFile>& file, const Json& item)
{
    const Json& array = item.contains("values") ? item.at("values") : item;
    if (array.value("polygraphy_class", "") == "Tensor")
        throw Error(
            "is a pickled PyTorch tensor, and reading one can run code. Have the data loader give NumPy arrays");
    const auto [end, length] = array.at("array").get<std::array<int64_t, 2>>();
    if (length < 0 || end < length || end > file->size())
        throw Error("is truncated");
    return readNpy(length / 4 * 3, [file, begin = end - length](int64_t offset, std::span<std::byte> into) {
        // Four characters hold three bytes, so any range decodes by itself.
        const int64_t firstGroup = offset / 3;
        const int64_t groups = (offset + std::ssize(into) + 2) / 3 - firstGroup;
        std::string bytes;
        if (!absl::Base64Unescape(file->readText(begin + 4 * firstGroup, 4 * groups), &bytes) ||
            bytes.size() < offset % 3 + into.size())
            throw Error("{} has an array that is not valid base64", file->path().string());
        std::memcpy(into.data(), bytes.data() + offset % 3, into.size());
    });
}

const Json& iterationsOf(const Json& runners, const std::string& wanted)
{
    const auto nameOfRunner = [](const Json& runner) { return runner.at(0).get<std::string>(); };
    auto chosen =
        runners | std::views::filter([&](const Json& runner) { return nameOfRunner(runner).contains(wanted); });
    if (std::ranges::distance(chosen) != 1)
        throw Error("holds the runners {}; choose one by adding #NAME to the path",
                    joined(runners, ", ", nameOfRunner));
    return chosen.front().at(1);
}

} // namespace

std::vector<DumpSample> readPolygraphy(const std::filesystem::path& pathAndRunner)
{
    const std::string extension = pathAndRunner.extension();
    const auto path = std::filesystem::path(pathAndRunner).replace_extension(".json");
    const auto file = std::make_shared<const InputFile>(path);
    const Json outline = parseJson(outlineOf(path));
    const bool holdsOutputs = outline.contains("lst");
    if (!holdsOutputs && !outline.is_array())
        throw Error("is JSON, but not Polygraphy's saved inputs or outputs");

    const std::string runner = extension.contains('#') ? extension.substr(extension.find('#') + 1) : "";
    std::vector<DumpSample> samples;
    for (const Json& iteration : holdsOutputs ? iterationsOf(outline.at("lst"), runner) : outline) {
        DumpSample& sample = samples.emplace_back();
        for (const auto& [name, item] : (holdsOutputs ? iteration.at("outputs") : iteration).items())
            sample.push_back({name, within(formatted("tensor '{}'", name), [&] { return readArray(file, item); })});
    }
    return samples;
}

} // namespace opscope
