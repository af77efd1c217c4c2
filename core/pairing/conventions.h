#pragma once

#include "core/dumps/dump.h"
#include "core/tensor/layout.h"

namespace opscope {

/// Learns in which layout a dump holds its tensors. Once it has a habit, a tensor against the habit is a fault.
/// Tensors that the model holds channel-first are counted apart: a framework's dump transposes only those.
class Conventions {
public:
    /// In which the entry could be a tensor of this shape and format, likeliest first.
    std::vector<Layout> layoutsFor(const DumpEntry& entry, const Shape& stored, const Shape& shape,
                                   const Format& format) const;

    /// Records that a tensor's values agreed in this layout.
    void vote(Layout layout, const Shape& shape, const Format& format);

    /// The habit for channel-first tensors, if there is one.
    std::optional<Layout> habit() const;
    bool allows(Layout layout, const Shape& shape, const Format& format) const;

private:
    using Votes = std::map<Layout, int>;
    static bool isHabit(const Votes& votes, Layout layout);

    Votes m_channelFirst;
    Votes m_others;
};

} // namespace opscope
