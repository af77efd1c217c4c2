#pragma once

#include "core/compare/tolerance.h"
#include "core/dumps/image.h"
#include "core/execution/simulation.h"
#include "core/graph/analysis.h"
#include "core/graph/edit.h"
#include "core/pairing/pair_map.h"

namespace opscope {

/// Our own kernels.
constexpr auto ownBackend = "cpu";
/// The backend that runs reference models, and nodes that the chosen backend lacks.
constexpr auto trustedBackend = "ort";

/// Where a model's inputs come from.
struct InputSources {
    std::vector<std::string> files; ///< Each PATH or NAME=PATH.
    Preprocessing preprocessing;    ///< Of those that are images.
    uint64_t seed = 0;              ///< For random values.

    bool operator==(const InputSources&) const = default;
};

/// One what-if, which is undone as a whole.
struct Change {
    std::string description;
    Edits edits;
    std::map<NodeId, std::string> backends;
};

/// What the user asks for, alike on the command line, in the window and in a workspace.
struct Request {
    std::filesystem::path model;
    InputSources inputs;
    Assumptions assumptions;

    std::string backend = ownBackend;
    bool allowsFallback = true;
    SimulatorOptions simulator;
    std::filesystem::path dump; ///< If set, these tensors are under test instead of the backend.
    std::string reference;      ///< A backend, a model or a dump. Empty for a plain run.
    PairMap pairs;
    std::filesystem::path pairMapFile; ///< Where `pairs` came from, if from a file of their own.
    Tolerance tolerance;

    std::vector<Change> changes; ///< A later one overrides an earlier one on the same node.

    /// The latest edit of the node that leaves it the same operator, or null.
    const Edit* standingEdit(const Node& node) const
    {
        for (const Change& change : changes | std::views::reverse) {
            if (const auto edit = change.edits.find(node.id);
                edit != change.edits.end() && edit->second.core().node.opType == node.opType)
                return &edit->second;
        }
        return nullptr;
    }
};

} // namespace opscope
