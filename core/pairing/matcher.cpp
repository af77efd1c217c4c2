#include "core/pairing/matcher.h"

#include "core/tensor/convert.h"

namespace opscope {
namespace {

constexpr size_t mostCandidates = 6;

/// As a wrong stride or padding leaves it: the same batch and channels, and no axis much more than twice as long.
bool differsOnlyInExtent(const Shape& ours, const Shape& theirs)
{
    const auto isNear = [](int64_t a, int64_t b) { return std::max(a, b) <= 2 * std::min(a, b) + 1; };
    return ours != theirs && ours[0] == theirs[0] && ours[1] == theirs[1] && std::ranges::equal(ours, theirs, isNear);
}

std::vector<bool> unreserved(size_t entries, const Hints& hints)
{
    std::vector<bool> searchable(entries, true);
    for (const auto& [value, hint] : hints) {
        if (hint && hint->isTrusted)
            searchable[hint->entry] = false;
    }
    return searchable;
}

} // namespace

Matcher::Matcher(const Analysis& analysis, const DumpSample& entries, const Hints& hints, Conventions conventions,
                 Workers workers)
    : m_analysis(analysis),
      m_entries(entries),
      m_hints(hints),
      m_conventions(std::move(conventions)),
      m_workers(std::move(workers)),
      m_index(entries, unreserved(entries.size(), hints), m_workers),
      m_uses(entries.size())
{}

const Hint* Matcher::hintFor(ValueId value) const
{
    const auto found = m_hints.find(value);
    return found != m_hints.end() && found->second ? &*found->second : nullptr;
}

bool Matcher::mayPair(ValueId value) const
{
    return value != ValueId::None && (hintFor(value) || !m_hints.contains(value));
}

void Matcher::moveHint(ValueId from, ValueId to)
{
    m_hints[to] = m_hints.extract(from).mapped();
}

Match Matcher::read(size_t entry, Layout layout, const Datum& ours) const
{
    Match match{entry, {.name = keyOf(m_entries[entry]), .how = PairedBy::Value, .layout = layout}};
    match.value = readAs(m_entries[entry], match.pair, ours, m_workers);
    const Metrics metrics = measure(ours, match.value, {}, m_workers).metrics;
    match.distance = metrics.distance;
    match.cosine = metrics.cosine;
    if (match.value.isTensor() && ours.isTensor() && canConvert(match.value.dtype(), ours.dtype()))
        match.value = convert(match.value.tensor(), ours.dtype());
    return match;
}

std::vector<Match> Matcher::readings(size_t entry, ValueId value, const Datum& ours) const
{
    std::vector<Match> matches;
    if (!ours.isTensor())
        return matches;
    const Hint* hint = hintFor(value);
    const DumpEntry& stored = m_entries[entry];
    const std::vector<Layout> layouts =
        m_conventions.layoutsFor(stored, storedShapeOf(stored, ours), ours.tensor().shape(), m_analysis[value].format);
    const Datum held = layouts.size() > 1 ? stored.tensor.read(m_workers) : Datum(); // So that it is read only once.
    for (const Layout layout : layouts) {
        Match& match = matches.emplace_back(read(entry, layout, ours));
        if (hint && hint->entry == entry)
            match.pair.how = hint->how;
    }
    // Among readings that are all far off, the nearest is so by chance, and the likeliest layout stays first.
    constexpr double farOff = 0.7;
    std::ranges::stable_sort(matches, {}, [=](const Match& match) { return std::min(match.distance, farOff); });
    return matches;
}

Match Matcher::readHinted(const Hint& hint, ValueId value, const Datum& ours) const
{
    std::vector<Match> matches = hint.layout ? std::vector<Match>() : readings(hint.entry, value, ours);
    const bool isChannelFirst = m_analysis[value].format.axes.starts_with("NC");
    Match match =
        matches.empty()
            ? read(hint.entry,
                   hint.layout.value_or(isChannelFirst ? m_conventions.habit().value_or(Layout::Plain) : Layout::Plain),
                   ours)
            : std::move(matches[0]);
    match.pair.how = hint.how;
    return match;
}

/// Reading an entry costs far more than a look at its fingerprint, and in a deep model many have like statistics.
std::vector<size_t> Matcher::candidatesFor(ValueId value, const Tensor& ours, double distance)
{
    if (m_index.sizedLike(ours).empty())
        return {};
    const Statistics statistics = statisticsOf(ours, m_workers);
    std::map<size_t, std::vector<DumpIndex::Sample>> samplesByKind;
    const auto samplesFor = [&](size_t firstAlike) -> const auto& {
        const auto [samples, isNew] = samplesByKind.try_emplace(firstAlike);
        if (isNew) {
            const DumpEntry& entry = m_entries[firstAlike];
            const Shape stored = storedShapeOf(entry, ours);
            for (const Layout layout : m_conventions.layoutsFor(entry, stored, ours.shape(), m_analysis[value].format))
                samples->second.push_back(DumpIndex::sampleOf(
                    toLayout(ours, layout, *fittingBlock(stored, ours.shape(), layout), m_workers)));
        }
        return samples->second;
    };
    const Hint* hint = hintFor(value);
    std::vector<std::pair<double, size_t>> byError;
    for (const DumpIndex::Fingerprint* print : m_index.near(ours, statistics, distance)) {
        if (m_uses[print->entry] == Use::Paired)
            continue;
        double least = HUGE_VAL;
        for (const DumpIndex::Sample& sample : samplesFor(print->firstAlike))
            least = std::min(least, print->errorFrom(sample, statistics, distance));
        if (least < HUGE_VAL)
            byError.emplace_back(hint && hint->entry == print->entry ? -1 : least, print->entry);
    }
    std::ranges::sort(byError);
    // Only the nearest can be a pair, but any number of entries may be that one's duplicates.
    const auto rest = byError | std::views::drop(mostCandidates);
    byError.erase(std::ranges::find_if(rest, [&](const auto& other) { return other.first > byError[1].first; }),
                  byError.end());
    std::vector<size_t> entries(std::from_range, byError | std::views::values);
    std::ranges::sort(entries);
    return entries;
}

std::vector<Match> Matcher::search(ValueId value, const Datum& ours, double distance)
{
    std::vector<Match> matches;
    if (!ours.isTensor())
        return matches;
    for (const size_t entry : candidatesFor(value, ours.tensor(), distance)) {
        if (std::vector<Match> read = readings(entry, value, ours); !read.empty() && read[0].distance <= distance)
            matches.push_back(std::move(read[0]));
    }
    std::ranges::stable_sort(matches, {}, &Match::distance);
    return matches;
}

std::vector<size_t> Matcher::freeEntriesLike(const Datum& ours) const
{
    std::vector<size_t> entries(std::from_range, sizedLike(ours));
    std::erase_if(entries, [&](size_t entry) { return m_uses[entry] != Use::Free; });
    return entries;
}

bool Matcher::hasFreeEntryLike(const Datum& ours) const
{
    // The early ones are taken first.
    return std::ranges::contains(sizedLike(ours) | std::views::reverse, Use::Free,
                                 [&](size_t entry) { return m_uses[entry]; });
}

std::vector<Match> Matcher::misfitsFor(ValueId value, const Datum& ours, size_t first, size_t most) const
{
    std::vector<Match> misfits;
    const Format& format = m_analysis[value].format;
    if (!ours.isTensor() || ours.tensor().rank() < 3 || !format.axes.starts_with("NC"))
        return misfits;
    const Shape& shape = ours.tensor().shape();
    for (size_t entry = first; entry < m_entries.size() && misfits.size() < most; ++entry) {
        if (m_uses[entry] != Use::Free || m_entries[entry].tensor.shape().size() != shape.size())
            continue;
        for (const Layout layout : {Layout::Plain, Layout::ChannelLast}) {
            Shape theirs = m_entries[entry].tensor.shape();
            if (layout == Layout::ChannelLast)
                std::rotate(theirs.begin() + 1, theirs.end() - 1, theirs.end());
            if (differsOnlyInExtent(shape, theirs) && m_conventions.allows(layout, shape, format))
                misfits.push_back({entry, {.name = keyOf(m_entries[entry]), .how = PairedBy::Value, .layout = layout}});
        }
    }
    return misfits;
}

std::span<const size_t> Matcher::sizedLike(const Datum& ours) const
{
    return ours.isTensor() ? m_index.sizedLike(ours.tensor()) : std::span<const size_t>();
}

} // namespace opscope
