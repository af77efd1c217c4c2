#pragma once

#include "core/graph/model.h"

namespace opscope {

/// Stands in for one node: a few operators that make its outputs from its inputs and from constants.
/// What-if runs, hypotheses and repairs are all Edits. The model itself never changes.
struct Edit {
    struct Omitted {};
    /// An input of the node that is replaced.
    struct Input {
        size_t slot;
    };
    /// The first output of an earlier step.
    struct Result {
        size_t step;
    };
    using Operand = std::variant<Omitted, Input, Result, Tensor>;

    struct Step {
        Node node;
        std::vector<Operand> operands;
    };

    /// Starts as the node itself.
    explicit Edit(const Node& original);

    /// The step that began as the node.
    Step& core() { return steps[coreStep]; }
    const Step& core() const { return steps[coreStep]; }

    Edit& set(const std::string& attribute, AttributeValue value);
    Edit& feed(size_t slot, Operand operand);
    /// Makes the node another operator.
    Edit& become(const std::string& opType, std::vector<Operand> operands, std::vector<Attribute> attributes = {});
    /// Passes an input through an operator first. `others` follow it as operands.
    Edit& before(size_t slot, const std::string& opType, std::vector<Operand> others = {},
                 std::vector<Attribute> attributes = {});
    /// Passes the first output through an operator.
    Edit& after(const std::string& opType, std::vector<Operand> others = {}, std::vector<Attribute> attributes = {});

    NodeId node;
    /// The last step makes the first output; the core step makes any others.
    std::vector<Step> steps;
    size_t coreStep = 0;
};

using Edits = std::map<NodeId, Edit>;

} // namespace opscope
