#include "core/pairing/conventions.h"

namespace opscope {
namespace {

using enum Layout;

bool isChannelFirst(const Format& format)
{
    return format.axes.size() >= 3 && format.axes.starts_with("NC");
}

/// False where moving the channels moves no element, as for N x C x 1 x 1.
bool showsLayout(const Shape& shape)
{
    return shape.size() >= 3 && shape[1] > 1 && splitAt(shape, 1).inner > 1;
}

int totalOf(const std::map<Layout, int>& votes)
{
    return std::ranges::fold_left(votes | std::views::values, 0, std::plus());
}

} // namespace

bool Conventions::isHabit(const Votes& votes, Layout layout)
{
    const auto count = votes.find(layout);
    return count != votes.end() && count->second >= 2 && 5 * count->second >= totalOf(votes);
}

std::optional<Layout> Conventions::habit() const
{
    const auto most = std::ranges::max_element(m_channelFirst, {}, [](const auto& vote) { return vote.second; });
    return most != m_channelFirst.end() && isHabit(m_channelFirst, most->first) ? std::optional(most->first)
                                                                                : std::nullopt;
}

bool Conventions::allows(Layout layout, const Shape& shape, const Format& format) const
{
    if (layout >= NC1HWC0 || (layout == Plain && !showsLayout(shape)))
        return true; // A blocked shape cannot be a mistake.
    if (isChannelFirst(format))
        return layout != ChannelFirst && (!habit() || isHabit(m_channelFirst, layout));
    return layout == Plain || isHabit(m_others, layout) || isHabit(m_channelFirst, layout) ||
           totalOf(m_channelFirst) + totalOf(m_others) < 2;
}

std::vector<Layout> Conventions::layoutsFor(const DumpEntry& entry, const Shape& stored, const Shape& shape,
                                            const Format& format) const
{
    const bool isFlat = stored.size() == 1 && shape.size() > 1;
    std::vector<Layout> layouts;
    if (const auto declared = layoutNamed(entry.format); declared && *declared >= NC1HWC0) {
        layouts = {*declared};
    } else {
        layouts = {Plain, ChannelLast, ChannelFirst, NC1HWC0, FractalNZ, FractalZ};
        if (habit() == ChannelLast || (declared == ChannelLast && isChannelFirst(format)))
            std::swap(layouts[0], layouts[1]);
        std::erase_if(layouts, [&](Layout layout) {
            const bool isDeclared = layout == ChannelLast && declared == layout && isChannelFirst(format);
            const bool addsNothing =
                layout == ChannelLast ? !showsLayout(shape) : layout >= NC1HWC0 && stored.size() < 4;
            return addsNothing || (layout == ChannelFirst && isFlat) || (!isDeclared && !allows(layout, shape, format));
        });
    }
    std::erase_if(layouts, [&](Layout layout) { return !fittingBlock(stored, shape, layout); });
    // An array that was saved flat is a tensor of that shape, and no other.
    if (isFlat && !entry.isShapeless && std::ranges::count(shape, 1) + 1 < std::ssize(shape))
        layouts.clear();
    return layouts;
}

void Conventions::vote(Layout layout, const Shape& shape, const Format& format)
{
    if (showsLayout(shape) && layout < NC1HWC0)
        ++(isChannelFirst(format) ? m_channelFirst : m_others)[layout];
}

} // namespace opscope
