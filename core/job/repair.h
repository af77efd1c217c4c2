#pragma once

#include "core/job/results.h"

namespace opscope {

/// A repaired model, and how it did when it was read back and run.
struct Repair {
    struct Output {
        std::string name;
        std::optional<Metrics> before;
        std::optional<Metrics> after;
    };

    std::filesystem::path path;
    int64_t mended = 0;
    int64_t findingsLeft = 0;
    std::vector<Output> outputs;
};

/// Writes the model with the run's edits and its confirmed repairs. Nothing if there are none of either.
std::optional<Repair> writeRepair(const Results& results, const std::filesystem::path& path,
                                  const Environment& environment, const std::stop_token& stop = {});

} // namespace opscope
