// The walk runs the model and, wherever a tensor equals an entry, pairs them and goes on from the entry's value,
// so that errors never add up. Three things can keep a tensor from pairing:
//
// - The dump lacks it. It stays *open* until something computed from it pairs, which vouches for it.
// - It is a little off, or its name is trusted. It pairs unless the nodes after it show that the entry belongs later.
// - It is wrong. Then nothing pairs any more, and the walk *recovers*: it puts a likely entry in place of an open
//   tensor and runs on from there. If later tensors now equal later entries, the guess is proven and the walk goes
//   back to that point.

#include "core/pairing/value_pairing.h"

#include "core/graph/scopes.h"
#include "core/pairing/look_ahead.h"
#include "core/system/cancellation.h"

#include <set>
#include <unordered_set>

namespace opscope {
namespace {

constexpr double exact = 1e-5;
constexpr int64_t patience = 64;        // Steps on data without a pair before the walk suspects a fault.
constexpr size_t entriesTried = 4;      // For each open tensor, of a dump in execution order.
constexpr size_t mostTrials = 64;       // For each recovery.
constexpr int64_t openBytes = 1L << 30; // Beyond this, further open tensors are not kept for recovery.

class Walk {
public:
    Walk(Execution start, Matcher matcher, const Analysis& analysis, Precision precision, bool isOrdered,
         std::stop_token stop)
        : m_execution(std::move(start)),
          m_model(*m_execution.program().model),
          m_analysis(analysis),
          m_matcher(std::move(matcher)),
          m_isOrdered(isOrdered),
          m_stop(std::move(stop)),
          m_isQuantized(precision.isQuantized),
          m_equal(std::max(m_isQuantized ? 0.08 : exact, 4 * precision.epsilon)),
          m_near(std::max(0.02, 2 * m_equal))
    {}

    void run()
    {
        do {
            while (!m_execution.finished()) {
                step();
                if (m_stepsWithoutPair >= m_patience && !recover(allOpen()))
                    m_patience *= 2;
            }
        } while (recover(allOpen()) || pairOutput());
    }

    Conventions& conventions() { return m_matcher.conventions(); }

    bool keepsToConventions()
    {
        return std::ranges::all_of(m_claims, [&](const Claim& claim) {
            return claim.pair.how == PairedBy::User ||
                   conventions().allows(claim.pair.layout, claim.shape, m_analysis[claim.value].format);
        });
    }

    DumpPairing result(const Data& inputs)
    {
        DumpPairing pairing{.habit = conventions().habit()};
        for (const Claim& claim : m_claims) {
            Pair& pair = pairing.pairs[claim.value] = claim.pair;
            if (claim.isExact)
                pairing.exact.insert(claim.value);
            for (const size_t entry : claim.duplicates) {
                if (m_matcher.useOf(entry) == Matcher::Use::Duplicate)
                    pair.duplicates.push_back(keyOf(m_matcher.entries()[entry]));
                m_matcher.setUse(entry, Matcher::Use::Paired);
            }
        }
        for (const auto& [input, datum] : std::views::zip(m_model.main().inputs, inputs)) {
            for (const Match& match : m_matcher.search(input, datum, m_equal))
                m_matcher.setUse(match.entry, Matcher::Use::Paired);
        }
        for (const auto& [index, entry] : m_matcher.entries() | std::views::enumerate) {
            if (m_matcher.useOf(index) == Matcher::Use::Free)
                pairing.unpaired.push_back(keyOf(entry));
        }
        return pairing;
    }

private:
    void step()
    {
        throwIfStopped(m_stop);
        const Node& node = m_execution.node();
        Data outputs = evaluateOrAbsent(m_execution, m_execution.inputs());
        for (size_t slot = 0; slot < outputs.size() && m_execution.site().iterations.empty(); ++slot) {
            if (m_matcher.mayPair(node.outputs[slot]) && !place(node, slot, outputs))
                return;
        }
        m_execution.commit(outputs);
        ++m_position;
        m_stepsWithoutPair += readsData(node) ? 1 : 0;
    }

    /// Whether a node computes from the inputs' values, and not only from their shapes or from constants.
    bool readsData(const Node& node)
    {
        const bool reads = !node.is("Shape") &&
                           std::ranges::any_of(node.inputs, [&](ValueId input) { return m_data.contains(input); });
        if (reads)
            m_data.insert_range(node.outputs |
                                std::views::filter([](ValueId output) { return output != ValueId::None; }));
        return reads;
    }

    /// Pairs one output or leaves it open. Returns false if the walk has gone back instead.
    bool place(const Node& node, size_t slot, Data& outputs)
    {
        const ValueId value = node.outputs[slot];
        Open open{m_position, slot, value, m_execution, outputs, node.inputs};
        if (const auto proven = m_proven.find(value); proven != m_proven.end()) {
            outputs[slot] = claim(open, {proven->second.match});
            return true;
        }
        const Hint* hint = m_matcher.hintFor(value);
        const bool isTrusted = hint && (hint->isTrusted || endsModuleOf(node, hint->entry));
        std::vector<Match> matches = isTrusted ? std::vector{m_matcher.readHinted(*hint, value, outputs[slot])}
                                               : m_matcher.search(value, outputs[slot], m_equal);
        if (matches.empty())
            matches = m_matcher.search(value, outputs[slot], m_near);
        if (!matches.empty() && !isTrusted && isNearerLater(open, matches[0]))
            matches.clear();
        if (!matches.empty() && matches[0].distance <= m_equal) {
            m_nearInARow = 0;
            keepEqual(matches, value);
            if (isTelling(outputs[slot]) && matches[0].value.isTensor())
                conventions().vote(matches[0].pair.layout, matches[0].value.tensor().shape(), m_analysis[value].format);
            outputs[slot] = claim(open, matches);
            return true;
        }
        if (!matches.empty() &&
            (matches[0].pair.how == PairedBy::User || !isContradicted(open, matches[0], isTrusted))) {
            // A fault before this tensor, which only shows faintly here, has an entry of its own to be found.
            if (!isTrusted && recover(ancestorsOf(open)))
                return false;
            adaptToNoise(matches[0].distance);
            matches.resize(1);
            outputs[slot] = claim(open, matches);
            return true;
        }

        m_sources[value] = node.inputs;
        if (m_openBytes < openBytes &&
            (m_matcher.hasFreeEntryLike(outputs[slot]) || !m_matcher.misfitsFor(value, outputs[slot], 0, 1).empty())) {
            m_openBytes += open.bytes = open.before.liveBytes() + sizeInMemory(outputs[slot]);
            m_open.insert_or_assign(value, std::move(open));
        }
        return true;
    }

    /// A module's last node may change nothing, as a scale of ones does. Then its input has taken the module's entry.
    bool endsModuleOf(const Node& node, size_t entry) const
    {
        return !m_claims.empty() && m_claims.back().entry == entry &&
               std::ranges::contains(node.inputs, m_claims.back().value) &&
               scopeOf(m_model[m_model[m_claims.back().value].producer]) == scopeOf(node);
    }

    /// Leaves the equal ones, with the best named first.
    void keepEqual(std::vector<Match>& matches, ValueId value) const
    {
        const double limit = std::min(m_equal, 4 * matches[0].distance + 1e-9);
        std::erase_if(matches, [&](const Match& match) { return match.distance > limit; });
        const Hint* hint = m_matcher.hintFor(value);
        std::ranges::stable_sort(matches, {}, [&](const Match& match) {
            return std::pair(!hint || hint->entry != match.entry, match.entry);
        });
        // The same values in another layout are a Transpose's to take.
        std::erase_if(matches,
                      [layout = matches[0].pair.layout](const Match& match) { return match.pair.layout != layout; });
    }

    /// A device that is a little off everywhere, as TF32 is, has that as its rounding.
    void adaptToNoise(double distance)
    {
        if (distance < m_near && ++m_nearInARow >= 3)
            m_equal = std::clamp(3 * distance, m_equal, m_near / 2);
    }

    Datum claim(const Open& open, const std::vector<Match>& matches)
    {
        const Match& match = matches[0];
        Claim& claimed = m_claims.emplace_back(
            open.position, open.value, describe(match.value).staticShape().value_or(Shape()), match.entry, match.pair);
        claimed.isExact = match.distance <= exact;
        m_matcher.setUse(match.entry, Matcher::Use::Paired);
        for (const Match& duplicate : matches | std::views::drop(1)) {
            claimed.duplicates.push_back(duplicate.entry);
            m_matcher.setUse(duplicate.entry, Matcher::Use::Duplicate);
        }
        if (isTelling(match.value) || m_proven.contains(open.value)) {
            for (const ValueId ancestor : unpairedAncestors(open)) {
                m_open.erase(ancestor);
                m_sources.erase(ancestor);
            }
            m_stepsWithoutPair = 0;
            m_openBytes = std::ranges::fold_left(m_open | std::views::values | std::views::transform(&Open::bytes),
                                                 int64_t{0}, std::plus());
        }
        return match.value;
    }

    std::unordered_set<ValueId> unpairedAncestors(const Open& open) const
    {
        std::unordered_set<ValueId> ancestors;
        for (std::vector<ValueId> pending = open.sources; !pending.empty();) {
            const auto found = m_sources.find(pending.back());
            pending.pop_back();
            if (found != m_sources.end() && ancestors.insert(found->first).second)
                pending.append_range(found->second);
        }
        return ancestors;
    }

    std::vector<const Open*> ancestorsOf(const Open& open) const
    {
        const auto ancestors = unpairedAncestors(open);
        std::vector<const Open*> opens = allOpen();
        std::erase_if(opens, [&](const Open* other) { return !ancestors.contains(other->value); });
        return opens;
    }

    std::vector<const Open*> allOpen() const
    {
        return {std::from_range,
                m_open | std::views::values | std::views::transform([](const Open& open) { return &open; })};
    }

    /// Only the claims from the open tensor on can matter to what follows it.
    LookAhead lookAhead(const Open& open)
    {
        const auto first = std::ranges::lower_bound(m_claims, open.position, {}, &Claim::position);
        return {m_matcher, {first, m_claims.end()}, m_equal, m_near, m_stop};
    }

    /// Quantizing blurs a tensor more than a bias changes it, so one that seems equal may still be a node too early.
    bool isNearerLater(const Open& open, const Match& match)
    {
        if (!m_isQuantized || match.distance <= exact)
            return false;
        LookAhead ahead = lookAhead(open);
        ahead.nearer = 0.999;
        return ahead.from(open, open.outputs[open.slot], match, 3).belongsLater;
    }

    bool isContradicted(const Open& open, const Match& match, bool isTrusted)
    {
        constexpr int64_t longestFusion = 12;
        const Evidence withOurs =
            lookAhead(open).from(open, open.outputs[open.slot], match, isTrusted ? longestFusion : patience);
        if (withOurs.belongsLater && isTrusted)
            m_matcher.moveHint(open.value, withOurs.at); // A fused node is dumped under its first node's name.
        if (withOurs.belongsLater || isTrusted || withOurs.at == ValueId::None)
            return withOurs.belongsLater;
        return !(lookAhead(open).from(open, match.value, match, patience, &withOurs).distance < withOurs.distance / 2);
    }

    struct Guess {
        const Open* open;
        Match match;
        size_t order; ///< Among the computed entries that could be this tensor.
    };

    std::vector<Guess> guessesFor(const std::vector<const Open*>& opens) const
    {
        std::vector<Guess> guesses;
        for (const Open* open : opens) {
            std::vector<size_t> entries = m_matcher.freeEntriesLike(open->outputs[open->slot]);
            if (m_isOrdered)
                std::erase_if(entries, [first = firstEntryFor(*open)](size_t entry) { return entry < first; });
            if (const Hint* hint = m_matcher.hintFor(open->value))
                std::ranges::stable_partition(entries, [&](size_t entry) { return entry == hint->entry; });
            size_t order = 0;
            for (const size_t entry : entries) {
                std::vector<Match> readings = m_matcher.readings(entry, open->value, open->outputs[open->slot]);
                for (Match& match : readings) {
                    match.value = {}; // There may be thousands of guesses, and few will be read again.
                    if (!m_tried.contains({open->value, entry, match.pair.layout}))
                        guesses.push_back({open, std::move(match), order});
                }
                if (!readings.empty() && !holdsAnInput(entry) && ++order == (m_isOrdered ? entriesTried : mostTrials))
                    break;
            }
            if (order == 0)
                guesses.append_range(misfitGuessesFor(*open));
        }
        // A tensor that is partly right points to its entry. Among the rest, the earliest come first.
        std::ranges::stable_sort(guesses, {}, [](const Guess& guess) {
            const bool isLikely = std::abs(guess.match.cosine) > 0.5 || guess.match.pair.how != PairedBy::Value;
            return std::tuple(guess.order > 1 && !isLikely, guess.open->position, -std::abs(guess.match.cosine));
        });
        guesses.resize(std::min(guesses.size(), mostTrials));
        return guesses;
    }

    /// Where no entry has the tensor's size, the size may be the fault.
    std::vector<Guess> misfitGuessesFor(const Open& open) const
    {
        std::vector<Guess> guesses;
        for (const Match& match :
             m_matcher.misfitsFor(open.value, open.outputs[open.slot], m_isOrdered ? firstEntryFor(open) : 0,
                                  m_isOrdered ? entriesTried : mostTrials / 2)) {
            if (!m_tried.contains({open.value, match.entry, match.pair.layout}))
                guesses.push_back({&open, match, m_isOrdered ? guesses.size() : 0});
        }
        return guesses;
    }

    bool holdsAnInput(size_t entry) const
    {
        return std::ranges::any_of(m_model.main().inputs, [&](ValueId input) {
            return m_model[input].name() == m_matcher.entries()[entry].name;
        });
    }

    /// In a dump in execution order, a tensor's entry comes after those of the tensors that it is computed from.
    size_t firstEntryFor(const Open& open) const
    {
        std::unordered_set<ValueId> sources(open.sources.begin(), open.sources.end());
        for (const ValueId ancestor : unpairedAncestors(open))
            sources.insert_range(m_sources.at(ancestor));
        const auto latest = std::ranges::find_if(m_claims | std::views::reverse,
                                                 [&](const Claim& claim) { return sources.contains(claim.value); });
        return latest == m_claims.rend() ? 0 : latest->entry;
    }

    /// Tries to prove a pair for one of the open tensors, and goes back to it if it can.
    bool recover(const std::vector<const Open*>& opens)
    {
        std::vector<Guess> guesses = guessesFor(opens);
        const Guess* weaklyProven = nullptr;
        for (Guess& guess : guesses) {
            guess.match.value = m_matcher
                                    .readHinted({.entry = guess.match.entry, .layout = guess.match.pair.layout},
                                                guess.open->value, guess.open->outputs[guess.open->slot])
                                    .value;
            m_tried.insert({guess.open->value, guess.match.entry, guess.match.pair.layout});
            const Evidence evidence =
                lookAhead(*guess.open).from(*guess.open, guess.match.value, guess.match, 2 * patience);
            if (evidence.isStrong) {
                // Of two faults in a row, the second spoils the first one's proof, but leaves it its place in the
                // order.
                const bool followsWeak = weaklyProven && m_isOrdered && weaklyProven->order == 0 &&
                                         weaklyProven->match.entry < guess.match.entry &&
                                         unpairedAncestors(*guess.open).contains(weaklyProven->open->value);
                if (followsWeak) // The walk will meet the second fault again, and need this guess then.
                    m_tried.erase({guess.open->value, guess.match.entry, guess.match.pair.layout});
                const Guess& earliest = followsWeak ? *weaklyProven : guess;
                return goBackTo(*earliest.open, earliest.match, PairedBy::Consequence);
            }
            if (evidence.at != ValueId::None && !evidence.belongsLater && !weaklyProven)
                weaklyProven = &guess;
        }
        return weaklyProven && m_execution.finished() && !m_claims.empty() &&
               goBackTo(*weaklyProven->open, weaklyProven->match, PairedBy::Consequence);
    }

    /// Nothing comes after a model's output to prove it. It pairs with the one entry that can still be it.
    bool pairOutput()
    {
        for (const ValueId output : m_model.main().outputs) {
            const auto open = m_open.find(output);
            if (open == m_open.end() ||
                (m_claims.empty() &&
                 m_matcher.entries().size() > m_model.main().outputs.size() + m_model.main().inputs.size()))
                continue;
            std::vector<Match> fitting;
            for (const size_t entry : m_matcher.freeEntriesLike(open->second.outputs[open->second.slot])) {
                std::vector<Match> readings =
                    m_matcher.readings(entry, output, open->second.outputs[open->second.slot]);
                if (!readings.empty() && (!m_isOrdered || entry >= firstEntryFor(open->second)))
                    fitting.push_back(std::move(readings[0]));
            }
            const auto named =
                std::ranges::find_if(fitting, [](const Match& match) { return match.pair.how != PairedBy::Value; });
            if (named != fitting.end())
                return goBackTo(open->second, *named, named->pair.how);
            if (fitting.size() == 1 ||
                (!fitting.empty() && m_isOrdered && fitting.back().entry + 1 == m_matcher.entries().size()))
                return goBackTo(open->second, fitting.back(), PairedBy::Position);
        }
        return false;
    }

    bool goBackTo(const Open& open, Match match, PairedBy how)
    {
        match.pair.how = how;
        m_execution = open.before;
        m_position = open.position;
        m_stepsWithoutPair = 0;
        m_patience = patience;
        for (; !m_claims.empty() && m_claims.back().position >= m_position; m_claims.pop_back()) {
            m_matcher.setUse(m_claims.back().entry, Matcher::Use::Free);
            for (const size_t duplicate : m_claims.back().duplicates) {
                if (m_matcher.useOf(duplicate) == Matcher::Use::Duplicate)
                    m_matcher.setUse(duplicate, Matcher::Use::Free);
            }
        }
        std::erase_if(m_proven, [&](const auto& proven) { return proven.second.position > m_position; });
        m_proven[open.value] = {m_position, std::move(match)};
        std::erase_if(m_open, [&](const auto& other) { return other.second.position >= m_position; });
        return true;
    }

    struct Proven {
        int64_t position;
        Match match;
    };

    Execution m_execution;
    const Model& m_model;
    const Analysis& m_analysis;
    Matcher m_matcher;
    std::unordered_set<ValueId> m_data{std::from_range, m_model.main().inputs};
    bool m_isOrdered;
    std::stop_token m_stop;
    bool m_isQuantized;
    double m_equal;
    double m_near;

    int64_t m_position = 0;
    int64_t m_stepsWithoutPair = 0;
    int64_t m_patience = patience;
    int64_t m_openBytes = 0;
    int m_nearInARow = 0;
    std::vector<Claim> m_claims;
    std::map<ValueId, Open> m_open;
    std::unordered_map<ValueId, std::vector<ValueId>>
        m_sources; ///< Of every unpaired tensor that nothing has vouched for.
    std::unordered_map<ValueId, Proven> m_proven;
    std::set<std::tuple<ValueId, size_t, Layout>> m_tried;
};

} // namespace

DumpPairing pairByValue(const ProgramPtr& program, const Analysis& analysis, const Data& inputs,
                        const DumpSample& entries, const Hints& hints, Precision precision, bool isInExecutionOrder,
                        const std::stop_token& stop)
{
    Conventions conventions;
    // The first pairs are made before the dump's habits are known. If they went against them, once more.
    for (const bool isLastTry : {false, true}) {
        Walk walk(Execution(program, inputs), Matcher(analysis, entries, hints, conventions, program->workers),
                  analysis, precision, isInExecutionOrder, stop);
        walk.run();
        if (isLastTry || walk.keepsToConventions())
            return walk.result(inputs);
        conventions = walk.conventions();
    }
    std::unreachable();
}

} // namespace opscope
