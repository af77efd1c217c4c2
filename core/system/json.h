#pragma once

#include "core/system/error.h"

#include <nlohmann/json.hpp>

namespace opscope {

using Json = nlohmann::ordered_json;

/// Copying and printing JSON recurse, so its depth is limited.
template <class Document = Json>
Document parseJson(const std::string& text)
{
    static constexpr int deepest = 64;
    return Document::parse(text, [](int depth, auto /*event*/, const Document& /*parsed*/) {
        if (depth > deepest)
            throw Error("is nested more than {} deep", deepest);
        return true;
    });
}

} // namespace opscope
