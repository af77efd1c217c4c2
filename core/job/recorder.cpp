#include "core/job/recorder.h"

#include "core/graph/test_data.h"

namespace opscope {

Recorder::Recorder(const Plan& plan, bool allLayers) : m_model(plan.model()), m_allLayers(allLayers)
{
    // An output may also be an input or a weight, which no step makes.
    const Graph& graph = m_model.main();
    for (const Data& inputs : plan.inputs.samples) {
        Data& outputs = m_outputs.emplace_back();
        for (const ValueId id : graph.outputs) {
            const size_t input = std::ranges::find(graph.inputs, id) - graph.inputs.begin();
            outputs.push_back(m_model[id].weight      ? m_model[id].weight->read()
                              : input < inputs.size() ? inputs[input]
                                                      : Datum());
        }
    }
}

void Recorder::record(const StepResult& step)
{
    for (const Layer& layer : step.layers) {
        const Datum& datum = step.values.ours[layer.slot];
        for (const auto [id, output] : std::views::zip(m_model.main().outputs, m_outputs[step.site.sample])) {
            if (id == layer.value)
                output = datum;
        }
        if (!m_allLayers || datum.isAbsent() || step.site.sample > 0)
            continue;
        // Bodies may reuse names, and loops make a tensor many times.
        const std::string path = graphPath(m_model, m_model[layer.value].graph);
        const std::string iterations = step.site.iterations.empty() ? "" : "#" + joined(step.site.iterations, ".");
        m_layers.emplace_back(
            formatted("{}{}{}{}", path, path.empty() ? "" : "/", m_model[layer.value].name(), iterations), datum);
    }
}

std::vector<std::string> Recorder::outputNames() const
{
    return {std::from_range,
            m_model.main().outputs | std::views::transform([&](ValueId id) { return m_model[id].name(); })};
}

NamedData Recorder::outputs() const
{
    return {std::from_range, std::views::zip(outputNames(), m_outputs[0])};
}

void Recorder::save(const std::filesystem::path& path) const
{
    if (path.extension() == ".npz" && m_outputs.size() > 1)
        throw Error("{}: an .npz holds one sample, but there are {}; save to a folder", path.string(),
                    m_outputs.size());
    if (path.extension() == ".npz") {
        writeNpz(path, m_allLayers ? m_layers : outputs());
        return;
    }
    Drafts drafts;
    for (const auto& [sample, data] : m_outputs | std::views::enumerate)
        writeTestData(drafts, m_outputs.size() == 1 ? path : path / formatted("test_data_set_{}", sample), "output",
                      outputNames(), data);
    drafts.commit();
}

} // namespace opscope
