#include "core/diagnose/diagnosis.h"

#include "core/diagnose/families/families.h"

namespace opscope {
namespace {

/// A gap's values are all held at once.
constexpr size_t longestGap = 600;

/// Each tier's edits are about equally simple, and simpler than the next one's.
const std::vector<std::vector<Family>> tiers{
    {otherChoices, swappedOperands},
    {solvedAttributes, otherWindows, otherBroadcasts, otherOpsetsMeaning},
    {reshapesAndTransposes},
    {narrowedNumbers, otherQuantizers},
    {nothingQuantized},
    {addedSteps},
    {solvedConstants, nearbyIntegers},
    {lookAlikes},
    {usualLayouts},
    {lostScalars},
    {lostActivations},
    {lostPerChannel, pairsOfChoices},
    {anyLayouts},
    {permutedChannels},
    {twinsOperation},
};

void search(Inquiry& inquiry, const Model* theirModel, const TwinOf& twinOf)
{
    const Gap& gap = inquiry.gap();
    for (const std::vector<Family>& tier : tiers) {
        // From the last node back, so that of equal edits the one nearest the evidence comes first.
        for (size_t step = gap.size(); step-- > 0;) {
            const Node& node = gap.node(step);
            if (!node.schema || !node.bodies.empty() || !gap[step].fixedOutputs.empty() ||
                node.outputs[0] == ValueId::None)
                continue;
            for (const Family family : tier) {
                try {
                    family(Suspect(inquiry, step, theirModel, twinOf(node)));
                } catch (const Error&) {
                    continue; // The node is past what this family can reason about, or follows one that fails.
                }
            }
        }
        if (!inquiry.confirmed().empty())
            return;
    }
}

void takeConfirmed(const Inquiry& inquiry, Diagnosis& diagnosis)
{
    diagnosis.ties = inquiry.confirmed();
    // Within the tolerance, one may still be clearly nearer. Rounding alone does not make it so.
    const double best = std::ranges::min(diagnosis.ties | std::views::transform(&Hypothesis::distance));
    std::erase_if(diagnosis.ties, [&](const Hypothesis& tie) { return tie.distance > 3 * best + 2e-7; });
    diagnosis.cause = diagnosis.ties.front();
    diagnosis.ties.erase(diagnosis.ties.begin());
}

} // namespace

Diagnosis diagnose(const Origin& origin, const Model* theirModel, const TwinOf& twinOf, const std::stop_token& stop)
{
    Diagnosis diagnosis{.distanceBefore = measure(origin.result, origin.expected.value).metrics.distance};
    if (origin.gap.size() > longestGap) {
        diagnosis.wasCutShort = true;
        return diagnosis;
    }
    const auto deadline = std::chrono::steady_clock::now() + diagnosisTimeLimit;
    // An edit that removes most of the error may be one of two faults, so the search goes on from it once.
    for (int round = 0; round < 2 && !diagnosis.wasCutShort; ++round) {
        Inquiry inquiry(origin, diagnosis.nearest ? diagnosis.nearest->edits : Edits(), deadline, stop);
        try {
            search(inquiry, theirModel, twinOf);
        } catch (const OutOfTime&) {
            diagnosis.wasCutShort = true;
        }
        if (!inquiry.confirmed().empty()) {
            takeConfirmed(inquiry, diagnosis);
            if (const auto first = std::exchange(diagnosis.nearest, {})) {
                diagnosis.cause->observation = formatted(
                    "{}, and in {} {}", first->observation,
                    (*origin.gap.program().model)[diagnosis.cause->culprit].title(), diagnosis.cause->observation);
                diagnosis.cause->change = first->change + " and " + diagnosis.cause->change;
                diagnosis.cause->culprit = first->culprit;
                diagnosis.ties.clear();
            }
            break;
        }
        if (round > 0 || !inquiry.nearest())
            break;
        diagnosis.nearest = inquiry.nearest();
    }
    return diagnosis;
}

bool explains(const Edits& edits, const Origin& origin)
{
    const Gap& gap = origin.gap;
    if (gap.size() > longestGap || std::ranges::none_of(std::views::iota(size_t{0}, gap.size()),
                                                        [&](size_t step) { return edits.contains(gap.node(step).id); }))
        return false;
    Inquiry inquiry(origin, {}, std::chrono::steady_clock::time_point::max(), {});
    inquiry.test({.edits = edits});
    return !inquiry.confirmed().empty();
}

} // namespace opscope
