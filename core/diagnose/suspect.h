#pragma once

#include "core/compare/comparison.h"

#include <chrono>
#include <stop_token>

namespace opscope {

/// An edit that might explain an origin, in the words of "<observation>; with <change> the error falls".
struct Hypothesis {
    std::string cause; ///< One word for JSON, such as "attribute".
    std::string observation;
    std::string change;
    std::string hint; ///< Where to look on the framework's side.
    Edits edits;
    NodeId culprit = NodeId::None;
    double distance = 0;
    bool isConfirmed = false;
};

/// Thrown when the search has run out of time.
struct OutOfTime {};

/// Replays one origin under hypotheses, and remembers how they did.
class Inquiry {
public:
    /// `adopted` are edits from an earlier round, which hypotheses build on.
    Inquiry(const Origin& origin, Edits adopted, std::chrono::steady_clock::time_point deadline, std::stop_token stop);

    const Gap& gap() const { return m_origin.gap; }
    const Expectation& expected() const { return m_origin.expected; }
    const Gap::Values& values() const { return m_values; }
    const Edits& adopted() const { return m_adopted; }

    /// Absent if the edited gap fails to run.
    Datum replay(const Edits& edits) const;
    double distanceOf(const Datum& result) const;
    void test(Hypothesis hypothesis);

    const std::vector<Hypothesis>& confirmed() const { return m_confirmed; }
    /// The one that came nearest without being confirmed.
    const std::optional<Hypothesis>& nearest() const { return m_nearest; }

private:
    const Origin& m_origin;
    Edits m_adopted;
    std::chrono::steady_clock::time_point m_deadline;
    std::stop_token m_stop;
    Gap::Values m_values;
    double m_distance;
    std::vector<Tensor> m_weights;
    int64_t m_sizeLimit = 0;
    std::vector<Hypothesis> m_confirmed;
    std::optional<Hypothesis> m_nearest;
};

/// An operator to pass a tensor through. `others` follow the tensor as operands.
struct Operation {
    std::string opType;
    std::vector<Edit::Operand> others;
    std::vector<Attribute> attributes;
};

/// One node of a gap, as the families of hypotheses see it.
class Suspect {
public:
    /// `twin` is its counterpart in `theirModel`, if the other side is another model and it has one.
    Suspect(Inquiry& inquiry, size_t step, const Model* theirModel, const Node* twin);

    Inquiry& inquiry() const { return m_inquiry; }
    const Model& model() const { return *m_inquiry.gap().program().model; }
    const Node& node() const { return m_start.core().node; }
    const Model* theirModel() const { return m_theirModel; }
    const Node* twin() const { return m_twin; }

    size_t inputCount() const { return m_inputs.size(); }
    /// Null where the input is omitted or no tensor.
    const Tensor* input(size_t slot) const;
    bool isWeight(size_t slot) const;
    /// Whether the input comes from outside the gap, so that no earlier suspect could change it.
    bool isGiven(size_t slot) const;
    /// "constant W", "input X"
    std::string inputName(size_t slot) const;
    /// Its first output. Null if it failed.
    const Tensor* output() const;
    /// What that output should be. Known only for the gap's last node.
    const Tensor* wanted() const;

    /// The node as it stands, to be changed.
    Edit edit() const { return m_start; }
    /// With an input passed through operations. For a weight, that is done now, and the edit holds the new weight.
    Edit withInput(Edit edit, size_t slot, const std::vector<Operation>& operations) const;
    Edit withOutput(const std::vector<Operation>& operations) const;

    /// Tests the edit that `make` gives. It may throw Error if there is no such edit, say in this opset.
    void propose(Hypothesis words, const std::function<Edit()>& make) const;

private:
    Inquiry& m_inquiry;
    size_t m_step;
    const Model* m_theirModel;
    const Node* m_twin;
    Edit m_start;
    Data m_originalInputs;
    Data m_inputs;
};

Tensor integersOf(const Shape& values);
/// A scalar of the tensor's dtype.
Tensor numberLike(const Tensor& tensor, double value);
Operation castingTo(DType dtype);
/// Clip with its bounds where this opset wants them.
Operation clipping(const Suspect& suspect, const Tensor& like, double low, double high);

} // namespace opscope
