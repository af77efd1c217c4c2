#include "core/execution/site.h"

#include "core/system/formatted.h"

#include <limits>

namespace opscope {
namespace {

std::vector<int64_t> pathOf(const Model& model, const Site& site)
{
    std::vector<int64_t> path{std::numeric_limits<int64_t>::max()};
    auto iteration = site.iterations.rbegin();
    for (NodeId node = site.node; node != NodeId::None;) {
        path.push_back(static_cast<int64_t>(node));
        node = model[model[node].graph].owner;
        if (node != NodeId::None)
            path.push_back(iterates(model[node]) && iteration != site.iterations.rend() ? *iteration++ : 0);
    }
    std::ranges::reverse(path);
    return path;
}

} // namespace

std::strong_ordering executionOrder(const Model& model, const Site& a, const Site& b)
{
    return a == b ? std::strong_ordering::equal : pathOf(model, a) <=> pathOf(model, b);
}

std::string describe(const Model& model, const Site& site)
{
    std::string text = model[site.node].title();
    if (!site.iterations.empty())
        text += formatted(", iteration {}", joined(site.iterations, "."));
    return site.sample > 0 ? formatted("{}, sample {}", text, site.sample) : text;
}

bool iterates(const Node& node)
{
    return node.is("Loop") || node.is("Scan");
}

} // namespace opscope
