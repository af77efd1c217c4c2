#include "core/semantics/axis_roles.h"

#include "core/semantics/catalogue.h"

#include <array>
#include <ranges>

namespace opscope {
namespace {

/// `leading` followed by the spatial axes that a tensor of this rank has.
Format spatial(std::string_view leading, int64_t rank, std::string_view trailing = {})
{
    constexpr std::array axes{"", "L", "HW", "DHW"};
    if (rank < 2 || rank - 2 >= std::ssize(axes))
        return {};
    return {std::string(leading) + axes[rank - 2] + std::string(trailing)};
}

bool isChannelFirst(const Node& node)
{
    constexpr auto others =
        std::to_array<std::string_view>({"BatchNormalization", "InstanceNormalization", "GroupNormalization", "LRN",
                                         "DepthToSpace", "SpaceToDepth", "GridSample"});
    const Category category = traitsOf(node).category;
    return category == Category::Convolution || category == Category::Pooling ||
           std::ranges::contains(others, node.opType);
}

bool hasFlag(const Node& node, std::string_view name)
{
    const auto* flag = std::get_if<int64_t>(node.findAttribute(name));
    return flag && *flag != 0;
}

} // namespace

Format requiredFormat(const Node& node, size_t slot, int64_t rank)
{
    const Category category = traitsOf(node).category;
    if (slot == 0 && isChannelFirst(node))
        return spatial("NC", rank);
    if (category == Category::Convolution && slot == (node.is("QLinearConv") ? 3 : 1))
        return spatial(node.is("ConvTranspose") ? "IO" : "OI", rank);
    if (node.is("Gemm") && slot < 2)
        return {slot == 0 ? (hasFlag(node, "transA") ? "CN" : "NC") : (hasFlag(node, "transB") ? "OI" : "IO")};
    if (category == Category::Recurrent && slot == 0)
        return {hasFlag(node, "layout") ? "NLC" : "LNC"};
    return {};
}

Format producedFormat(const Node& node, int64_t rank)
{
    return isChannelFirst(node) || node.is("Gemm") ? spatial("NC", rank) : Format();
}

std::vector<Format> usualFormats(int64_t rank)
{
    std::vector<Format> formats;
    for (const Format& format : {spatial("NC", rank), spatial("N", rank, "C"), spatial("OI", rank), spatial("IO", rank),
                                 spatial("", rank, "IO"), spatial("O", rank, "I")}) {
        if (format.isKnown() && !std::ranges::contains(formats, format))
            formats.push_back(format);
    }
    if (rank == 3)
        formats.append_range(std::array<Format, 3>{{{"LNC"}, {"CHW"}, {"HWC"}}});
    return formats;
}

std::optional<std::vector<int64_t>> transposeOrder(const Node& node, int64_t rank)
{
    const auto axes = std::views::iota(int64_t{0}, rank);
    const auto* order = std::get_if<std::vector<int64_t>>(node.findAttribute("perm"));
    if (!order)
        return std::vector(std::from_range, axes | std::views::reverse);
    return std::ranges::is_permutation(*order, axes) ? std::optional(*order) : std::nullopt;
}

} // namespace opscope
