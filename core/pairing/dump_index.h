#pragma once

#include "core/pairing/dump_trace.h"
#include "core/tensor/statistics.h"

namespace opscope {

/// Finds a dump's entries by their values, whatever their layout. An entry is read for its fingerprint once,
/// and only if some tensor of ours has its size.
class DumpIndex {
public:
    /// A few elements, from the same scattered offsets in every tensor of one size.
    using Sample = std::array<float, 32>;

    struct Fingerprint {
        size_t entry;
        size_t firstAlike; ///< The first entry that is stored in the same way.
        Statistics statistics;
        Sample sample;
        bool isQuantized; ///< Its integers may stand for floats at any scale.

        /// The samples' summed error. Infinite if too many are too far off for the whole to be within `distance`.
        double errorFrom(const Sample& ours, const Statistics& ourStatistics, double distance) const;
    };

    static Sample sampleOf(const Tensor& tensor);

    /// `searchable` says which entries may be found.
    DumpIndex(const DumpSample& entries, const std::vector<bool>& searchable, Workers workers);

    /// The entries whose statistics allow them to be within a relative `distance` of the tensor, in no order.
    std::vector<const Fingerprint*> near(const Tensor& tensor, const Statistics& statistics, double distance);
    /// Those with as many elements, in the dump's order.
    std::span<const size_t> sizedLike(const Tensor& tensor) const;

private:
    struct SizeClass {
        std::vector<size_t> entries;
        std::vector<Fingerprint> prints; ///< Ascending in their mean magnitude.
        std::vector<const Fingerprint*> quantized;
    };

    void readFingerprints(SizeClass& sized) const;

    const DumpSample& m_entries;
    Workers m_workers;
    std::unordered_map<int64_t, SizeClass> m_bySize;
};

} // namespace opscope
