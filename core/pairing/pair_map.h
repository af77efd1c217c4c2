#pragma once

#include "core/tensor/layout.h"

#include <filesystem>
#include <map>

namespace opscope {

/// The user's word on one of our tensors. An empty name says that it has no counterpart.
struct UserPair {
    std::string name;
    std::optional<Layout> layout;

    bool operator==(const UserPair&) const = default;
};

/// By the name of our tensor.
using PairMap = std::map<std::string, UserPair>;

PairMap parsePairMap(const std::string& json);
std::string toJson(const PairMap& map);
PairMap readPairMap(const std::filesystem::path& path);

} // namespace opscope
