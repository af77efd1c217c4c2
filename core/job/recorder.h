#pragma once

#include "core/dumps/npz.h"
#include "core/job/plan.h"

namespace opscope {

/// Gathers a run's outputs, or all of its layers, to be shown or saved.
class Recorder {
public:
    Recorder(const Plan& plan, bool allLayers);

    void record(const StepResult& step);
    /// Of the first sample.
    NamedData outputs() const;
    /// As an .npz, or else as a folder of ONNX's test data.
    void save(const std::filesystem::path& path) const;

private:
    std::vector<std::string> outputNames() const;

    const Model& m_model;
    bool m_allLayers;
    std::vector<Data> m_outputs; ///< By sample.
    NamedData m_layers;
};

} // namespace opscope
