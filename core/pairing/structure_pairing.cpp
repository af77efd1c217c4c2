#include "core/pairing/structure_pairing.h"

namespace opscope {
namespace {

class StructureMatcher {
public:
    StructureMatcher(const Model& ours, const Model& theirs)
        : m_ours(ours), m_theirs(theirs), m_twins(ours.values.size(), ValueId::None), m_taken(theirs.nodes.size())
    {
        for (const auto [input, position] : std::views::zip(theirs.main().inputs, correspondingInputs(ours, theirs)))
            m_twins[ours.main().inputs[position]] = input;
        m_result.isComplete = ours.nodes.size() == theirs.nodes.size();
        matchGraph(ours.main(), theirs.main());
    }

    StructurePairing take() { return std::move(m_result); }

private:
    static std::vector<ValueId> computedInputs(const Model& model, const Node& node)
    {
        std::vector<ValueId> inputs;
        node.forEachRead([&](ValueId input) {
            if (!model[input].weight)
                inputs.push_back(input);
        });
        return inputs;
    }

    bool isNamedAlike(const Node& node, const Node& other) const
    {
        return !node.outputs.empty() && node.outputs[0] != ValueId::None && other.outputs[0] != ValueId::None &&
               m_ours[node.outputs[0]].name() == m_theirs[other.outputs[0]].name();
    }

    int differingWeights(const Node& node, const Node& other) const
    {
        int differing = 0;
        for (const auto [a, b] : std::views::zip(node.inputs, other.inputs)) {
            if (a != ValueId::None && m_ours[a].weight)
                differing += b == ValueId::None || !m_theirs[b].weight ||
                             m_ours[a].weight->shape() != m_theirs[b].weight->shape() ||
                             *m_ours[a].weight != *m_theirs[b].weight;
        }
        return differing;
    }

    /// Weights are read only where there is a choice, and only until one candidate is the same in all respects.
    const Node* likeliest(const Node& node, std::vector<const Node*> candidates)
    {
        constexpr size_t mostWeighed = 8; // Two exports of one network list their nodes much alike.
        if (candidates.size() < 2)
            return candidates.empty() ? nullptr : candidates[0];
        std::ranges::stable_partition(candidates, [&](const Node* other) { return isNamedAlike(node, *other); });
        std::multimap<std::pair<int, bool>, const Node*> byDifference;
        for (const Node* other : candidates | std::views::take(mostWeighed)) {
            const std::pair difference(differingWeights(node, *other), !isSameOperation(node, *other));
            if (difference == std::pair(0, false))
                return other;
            byDifference.emplace(difference, other);
        }
        m_result.isComplete &= candidates.size() <= mostWeighed; // The twin may be among the rest, so values decide.
        return byDifference.begin()->second;
    }

    const Node* findTwin(const Node& node, const std::vector<NodeId>& sourceless, GraphId graph)
    {
        std::vector<ValueId> wanted = computedInputs(m_ours, node);
        for (ValueId& input : wanted)
            input = m_twins[input];
        if (std::ranges::contains(wanted, ValueId::None))
            return nullptr;
        std::vector<const Node*> candidates;
        for (const NodeId id : wanted.empty() ? sourceless : m_theirs[wanted[0]].readers) {
            const Node& other = m_theirs[id];
            if (!m_taken[id] && other.graph == graph && other.opType == node.opType &&
                other.bodies.size() == node.bodies.size() && !other.outputs.empty() &&
                (wanted.empty() || std::ranges::is_permutation(wanted, computedInputs(m_theirs, other))))
                candidates.push_back(&other);
        }
        return likeliest(node, std::move(candidates));
    }

    void matchGraph(const Graph& graph, const Graph& other)
    {
        std::vector<NodeId> sourceless = other.nodes;
        std::erase_if(sourceless, [&](NodeId id) { return !computedInputs(m_theirs, m_theirs[id]).empty(); });
        for (const NodeId id : graph.nodes) {
            const Node& node = m_ours[id];
            const Node* twin = findTwin(node, sourceless, other.id);
            m_result.isComplete &= twin != nullptr;
            if (!twin)
                continue;
            m_taken[twin->id] = true;
            matchBodies(node, *twin);
            for (const auto [ours, theirs] : std::views::zip(node.outputs, twin->outputs)) {
                if (ours == ValueId::None || theirs == ValueId::None)
                    continue;
                m_twins[ours] = theirs;
                const std::string& name = m_theirs[theirs].name();
                m_result.pairs[ours] = {.name = name,
                                        .how = name == m_ours[ours].name() ? PairedBy::Name : PairedBy::Structure,
                                        .theirs = theirs};
            }
        }
    }

    void matchBodies(const Node& node, const Node& twin)
    {
        for (const GraphId body : node.bodies) {
            const auto other =
                std::ranges::find(twin.bodies, m_ours[body].name, [&](GraphId id) { return m_theirs[id].name; });
            const Graph& theirBody = m_theirs[other == twin.bodies.end() ? twin.bodies[0] : *other];
            for (const auto [ours, theirs] : std::views::zip(m_ours[body].inputs, theirBody.inputs))
                m_twins[ours] = theirs;
            matchGraph(m_ours[body], theirBody);
        }
    }

    const Model& m_ours;
    const Model& m_theirs;
    IdVector<ValueId, ValueId> m_twins;
    IdVector<NodeId, bool> m_taken;
    StructurePairing m_result;
};

} // namespace

StructurePairing pairByStructure(const Model& ours, const Model& theirs)
{
    return StructureMatcher(ours, theirs).take();
}

std::vector<size_t> correspondingInputs(const Model& ours, const Model& theirs)
{
    const auto& inputs = ours.main().inputs;
    std::vector<size_t> positions;
    for (const ValueId input : theirs.main().inputs)
        positions.push_back(
            std::ranges::find(inputs, theirs[input].name(), [&](ValueId id) { return ours[id].name(); }) -
            inputs.begin());
    if (!std::ranges::contains(positions, inputs.size()))
        return positions;
    if (positions.size() != inputs.size())
        throw Error("{} takes {}, but {} takes {} under other names", theirs.path.string(),
                    counted(std::ssize(positions), "input"), ours.path.string(), inputs.size());
    return {std::from_range, std::views::iota(size_t{0}, inputs.size())};
}

void pairOutputs(const Model& ours, const Model& theirs, Pairs& pairs)
{
    const auto& ourOutputs = ours.main().outputs;
    const auto& theirOutputs = theirs.main().outputs;
    const auto answersTo = [&](ValueId output, ValueId other) {
        const auto pair = pairs.find(output);
        return pair != pairs.end() &&
               (pair->second.theirs == other || std::ranges::contains(pair->second.duplicates, theirs[other].name()));
    };
    for (const auto [position, output] : ourOutputs | std::views::enumerate) {
        const auto named =
            std::ranges::find(theirOutputs, ours[output].name(), [&](ValueId id) { return theirs[id].name(); });
        const bool isNamed = named != theirOutputs.end();
        if (!isNamed && ourOutputs.size() != theirOutputs.size())
            continue;
        const ValueId other = isNamed ? *named : theirOutputs[position];
        const bool isSettled = isNamed ? answersTo(output, other)
                                       : std::ranges::any_of(theirOutputs, std::bind_front(answersTo, output)) ||
                                             std::ranges::any_of(ourOutputs, std::bind_back(answersTo, other));
        if (!isSettled && ours[output].producer != NodeId::None && theirs[other].producer != NodeId::None)
            pairs[output] = {
                .name = theirs[other].name(), .how = isNamed ? PairedBy::Name : PairedBy::Position, .theirs = other};
    }
}

Pairs identityPairs(const Model& model)
{
    Pairs pairs(model.nodes.size());
    for (const Value& value : model.values) {
        if (value.producer != NodeId::None)
            pairs[value.id] = {.name = value.name(), .how = PairedBy::Name, .theirs = value.id};
    }
    return pairs;
}

} // namespace opscope
