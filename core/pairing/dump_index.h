#pragma once

#include "core/pairing/dump_trace.h"
#include "core/tensor/statistics.h"

namespace opscope {

/// Finds a dump's entries by their values, whatever their layout. An entry is read for its fingerprint once,
/// and only if some tensor of ours has its size.
class DumpIndex {
public:
    /// `searchable` says which entries may be found.
    DumpIndex(const DumpSample& entries, const std::vector<bool>& searchable, Workers workers);

    /// The entries that could be within a relative `distance` of the tensor, in the dump's order.
    std::vector<size_t> near(const Tensor& tensor, double distance);
    /// Those with as many elements, in the dump's order.
    std::vector<size_t> sizedLike(const Tensor& tensor) const;

private:
    struct Fingerprint {
        size_t entry;
        Statistics statistics;
    };
    struct SizeClass {
        std::vector<size_t> entries;
        size_t read = 0;
        std::multimap<double, Fingerprint> byMeanAbs;
        std::vector<size_t> integers; ///< They may stand for floats at any scale.
    };

    const DumpSample& m_entries;
    Workers m_workers;
    std::unordered_map<int64_t, SizeClass> m_bySize;
};

} // namespace opscope
