#pragma once

#include "core/execution/control_flow.h"
#include "core/execution/program.h"
#include "core/execution/site.h"

#include <unordered_map>

namespace opscope {

/// A run of a program on one sample, stopped before a node. It holds only the values that are still to be read.
/// A copy shares those values and goes on independently, so a copy is a checkpoint.
class Execution {
public:
    Execution(ProgramPtr program, const Data& modelInputs, int sample = 0);

    const Program& program() const { return *m_program; }
    /// Goes on with another program of the same model.
    void runOn(ProgramPtr program) { m_program = std::move(program); }
    bool finished() const { return m_frames.size() == 1 && m_frames[0].position == model().main().nodes.size(); }

    /// The step that is due. A node with bodies is due once they have run.
    const Node& node() const;
    Site site() const;
    /// Its inputs, then its captures. Reads the weights.
    Data inputs() const;

    /// Runs the step on any inputs, changing nothing. A failure's message names the node.
    Outcome evaluate(const Data& inputs) const;
    /// Takes these as the step's outputs and moves on.
    void commit(const Data& outputs);
    Outcome step();

    /// The model's outputs, once finished.
    Data outputs() const;
    /// What a checkpoint keeps alive.
    int64_t liveBytes() const;

private:
    struct Frame {
        GraphId graph;
        size_t position = 0;
        std::optional<ControlFlow> flow; ///< Of the node at `position`, once it has started.
        double repeats = 1;              ///< How often this graph is sure to run, for the loops around it.
    };

    const Model& model() const { return *m_program->model; }
    Datum read(ValueId id) const;
    Data read(const std::vector<ValueId>& values) const;
    void bind(const std::vector<ValueId>& values, const Data& data);
    void advance();
    void leaveBody();

    ProgramPtr m_program;
    int m_sample;
    std::vector<Frame> m_frames;
    std::unordered_map<ValueId, Datum> m_values;
    /// Weights that a running loop has read, which it would otherwise read from disk every time round.
    mutable std::unordered_map<ValueId, Tensor> m_pinnedWeights;
    mutable int64_t m_pinnedBytes = 0;
    int m_runningLoops = 0;
};

/// Runs to the end and gives the model's outputs.
Data runToEnd(ProgramPtr program, const Data& modelInputs);

} // namespace opscope
