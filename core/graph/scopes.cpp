#include "core/graph/scopes.h"

#include <absl/strings/str_split.h>

namespace opscope {
namespace {

/// Exporters repeat the parent in a child's name: "layer3/layer3.1", or "model.layers.0" within "model".
std::string_view withinParent(std::string_view name, std::string_view parent)
{
    return !parent.empty() && name.starts_with(parent) && name.substr(parent.size()).starts_with('.')
               ? name.substr(parent.size() + 1)
               : name;
}

} // namespace

std::vector<std::string> scopeOf(const Node& node)
{
    // The metadata is a Python list of full module names, such as "['', 'model', 'model.norm', 'mean_2']".
    std::vector<std::string_view> names =
        node.exporterScopes.empty() ? absl::StrSplit(node.name, absl::ByAnyChar("/"), absl::SkipEmpty())
                                    : absl::StrSplit(node.exporterScopes, absl::ByAnyChar("[]', "), absl::SkipEmpty());
    constexpr size_t deepest = 32;
    std::vector<std::string> scope;
    for (size_t level = 0; level + 1 < names.size() && level < deepest; ++level) // The last name is the node's own.
        scope.emplace_back(withinParent(names[level], level > 0 ? names[level - 1] : ""));
    return scope;
}

} // namespace opscope
