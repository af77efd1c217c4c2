#pragma once

#include "core/pairing/conventions.h"
#include "core/pairing/dump_index.h"
#include "core/pairing/name_hints.h"

namespace opscope {

/// An entry read as one of our tensors.
struct Match {
    size_t entry = 0;
    Pair pair;
    Datum value;
    double distance = 0;
    double cosine = 0;
};

/// Holds one tensor against a dump's entries, and keeps track of which are taken.
class Matcher {
public:
    Matcher(const Analysis& analysis, const DumpSample& entries, const Hints& hints, Conventions conventions,
            Workers workers);

    const DumpSample& entries() const { return m_entries; }
    const Hint* hintFor(ValueId value) const;
    /// False if the user has said that it has no counterpart.
    bool mayPair(ValueId value) const;
    Conventions& conventions() { return m_conventions; }

    /// The entry in each layout that fits, nearest first.
    std::vector<Match> readings(size_t entry, ValueId value, const Datum& ours) const;
    /// The nearest reading of the hinted entry. If no layout fits, it is read as it is.
    Match readHinted(const Hint& hint, ValueId value, const Datum& ours) const;
    /// The entries within `distance` that no other tensor has as its pair, nearest first.
    std::vector<Match> search(ValueId value, const Datum& ours, double distance);
    /// Free entries of the same size, in the dump's order.
    std::vector<size_t> freeEntriesLike(const Datum& ours) const;
    bool hasFreeEntryLike(const Datum& ours) const;
    /// The first free entries from `first` on that an image could be, had a window given it another size. Unread.
    std::vector<Match> misfitsFor(ValueId value, const Datum& ours, size_t first, size_t most) const;

    enum class Use : uint8_t { Free, Duplicate, Paired };
    Use useOf(size_t entry) const { return m_uses[entry]; }
    void setUse(size_t entry, Use use) { m_uses[entry] = use; }
    /// For a name that the values have shown to mean a later tensor.
    void moveHint(ValueId from, ValueId to);

private:
    Match read(size_t entry, Layout layout, const Datum& ours) const;
    std::vector<size_t> candidatesFor(ValueId value, const Tensor& ours, double distance);
    std::span<const size_t> sizedLike(const Datum& ours) const;

    const Analysis& m_analysis;
    const DumpSample& m_entries;
    Hints m_hints;
    Conventions m_conventions;
    Workers m_workers;
    DumpIndex m_index;
    std::vector<Use> m_uses;
};

} // namespace opscope
