#pragma once

#include "core/compare/metrics.h"
#include "core/execution/program.h"
#include "core/execution/site.h"

namespace opscope {

/// Ascending in how much attention they deserve.
enum class Status : uint8_t { Unchecked, Match, Drift, Inherited, Origin };

constexpr std::array allStatuses{Status::Match, Status::Drift, Status::Origin, Status::Inherited, Status::Unchecked};

inline std::string_view nameOf(Status status)
{
    constexpr std::array names{"unchecked", "match", "drift", "inherited", "origin"};
    return names[static_cast<size_t>(status)];
}

/// One output of one step, with its verdict.
struct Layer {
    Site site;
    size_t step = 0; ///< How many steps came before it.
    size_t slot = 0;
    ValueId value = ValueId::None;
    DType dtype = DType::Undefined;
    std::optional<Shape> shape;
    RunRecord record;
    double operations = 0; ///< Of the whole step; only its first layer has them.

    Status status = Status::Unchecked;
    std::optional<Metrics> accumulated; ///< Each side on its own values.
    std::optional<Metrics> isolated;    ///< Ours on the other side's inputs. Left out where it could not matter.
    std::string note;                   ///< Why it is unchecked, or how it failed.
};

} // namespace opscope
