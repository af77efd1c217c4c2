#include "core/pairing/dump_index.h"

#include <cmath>

namespace opscope {

DumpIndex::DumpIndex(const DumpSample& entries, const std::vector<bool>& searchable, Workers workers)
    : m_entries(entries), m_workers(std::move(workers))
{
    for (size_t entry = 0; entry < entries.size(); ++entry) {
        if (searchable[entry])
            m_bySize[elementCount(storedShapeOf(entries[entry], {}))].entries.push_back(entry);
    }
}

std::vector<size_t> DumpIndex::near(const Tensor& tensor, double distance)
{
    const auto found = m_bySize.find(tensor.count());
    if (found == m_bySize.end())
        return {};
    SizeClass& sized = found->second;
    for (; sized.read < sized.entries.size(); ++sized.read) {
        const size_t index = sized.entries[sized.read];
        const DumpEntry& entry = m_entries[index];
        const Statistics statistics =
            statisticsOf(entry.isRaw ? readRaw(entry, DType::Float32) : entry.tensor.read(m_workers), m_workers);
        sized.byMeanAbs.emplace(statistics.meanAbs, Fingerprint{index, statistics});
        if (!entry.isRaw && isInteger(entry.tensor.dtype()) && elementSize(entry.tensor.dtype()) <= 2)
            sized.integers.push_back(index);
    }

    // No mean moves by more than the root mean square of the difference, and the extremes seldom by much more.
    const Statistics ours = statisticsOf(tensor, m_workers);
    const double slack = 1.5 * distance * ours.rms;
    std::vector<size_t> entries = isFloat(tensor.dtype()) ? sized.integers : std::vector<size_t>();
    const auto end = sized.byMeanAbs.upper_bound(ours.meanAbs + slack);
    for (auto print = sized.byMeanAbs.lower_bound(ours.meanAbs - slack); print != end; ++print) {
        const Statistics& theirs = print->second.statistics;
        if (std::abs(theirs.rms - ours.rms) <= slack && std::abs(theirs.mean - ours.mean) <= slack &&
            std::max(std::abs(theirs.max - ours.max), std::abs(theirs.min - ours.min)) <=
                4 * distance * ours.largest() + 4 * slack)
            entries.push_back(print->second.entry);
    }
    std::ranges::sort(entries);
    entries.erase(std::ranges::unique(entries).begin(), entries.end());
    return entries;
}

std::vector<size_t> DumpIndex::sizedLike(const Tensor& tensor) const
{
    const auto found = m_bySize.find(tensor.count());
    return found == m_bySize.end() ? std::vector<size_t>() : found->second.entries;
}

} // namespace opscope
