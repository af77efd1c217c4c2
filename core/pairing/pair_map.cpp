#include "core/pairing/pair_map.h"

#include "core/system/json.h"
#include "core/system/text_file.h"

namespace opscope {
namespace {

constexpr int formatVersion = 1;

UserPair readPair(const nlohmann::json& item)
{
    if (!item.is_object())
        return {item.is_null() ? "" : item.get<std::string>()};
    UserPair pair{item.at("name")};
    pair.layout = layoutNamed(item.value("layout", ""));
    if (item.contains("layout") && !pair.layout)
        throw Error("its layout {} is none of plain, NHWC, NCHW, NC1HWC0, FRACTAL_Z and FRACTAL_NZ",
                    item.at("layout").dump());
    return pair;
}

} // namespace

PairMap parsePairMap(const std::string& json)
{
    const auto document = parseJson<nlohmann::json>(json);
    if (!document.contains("pairs") || !document["pairs"].is_object())
        throw Error(R"(needs the form {{"version": 1, "pairs": {{"our tensor": "their tensor"}}}})");
    if (document.value("version", formatVersion) > formatVersion)
        throw Error("was written by a newer opscope");
    PairMap map;
    for (const auto& [ours, item] : document["pairs"].items())
        map[ours] = within(formatted("the pair of '{}'", ours), [&] { return readPair(item); });
    return map;
}

std::string toJson(const PairMap& map)
{
    nlohmann::json pairs = nlohmann::json::object();
    for (const auto& [ours, pair] : map) {
        if (pair.layout)
            pairs[ours] = {{"name", pair.name}, {"layout", nameOf(*pair.layout)}};
        else
            pairs[ours] = pair.name.empty() ? nlohmann::json() : nlohmann::json(pair.name);
    }
    return nlohmann::json{{"version", formatVersion}, {"pairs", pairs}}.dump(2) + "\n";
}

PairMap readPairMap(const std::filesystem::path& path)
{
    return within(path.string(), [&] { return parsePairMap(readText(path)); });
}

} // namespace opscope
