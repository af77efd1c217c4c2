#include "views/panels/tensor_panel.h"

#include "views/common/text.h"

#include <QCheckBox>

namespace opscope {

TensorPanel::TensorPanel(const Document& document, RunController& run, QWidget* parent)
    : TensorViewer(document.environment().workers, parent),
      m_document(document),
      m_run(run),
      m_isolated(new QCheckBox(tr("Isolated"))),
      m_physical(new QCheckBox(tr("Physical")))
{
    m_isolated->setToolTip(
        tr("Show what this node gives on the reference's inputs, so that only its own error remains"));
    addControl(m_isolated);
    m_physical->setObjectName("physical");
    m_physical->setToolTip(tr("Show the elements as they lie in the simulated NPU's memory, padding included"));
    addControl(m_physical);
    connect(m_physical, &QCheckBox::toggled, this, &TensorPanel::follow);
    connect(m_isolated, &QCheckBox::toggled, this, &TensorPanel::follow);
    connect(&document, &Document::modelChanged, this, [this] { m_shown.reset(); });
    connect(&document, &Document::selectionChanged, this, &TensorPanel::follow);
    connect(&run, &RunController::busyChanged, this, &TensorPanel::follow);
    connect(&run, &RunController::resultsChanged, this, &TensorPanel::follow);
}

void TensorPanel::showEvent(QShowEvent* event)
{
    TensorViewer::showEvent(event);
    follow();
}

void TensorPanel::follow()
{
    if (!isVisible() || !m_document.isOpen())
        return;
    const Model& model = m_document.model();
    const Selection& selection = m_document.selection();
    const ValueId id = m_document.selectedValue();
    const int sample = m_run.site() ? m_run.site()->sample : 0;
    const Layer* layer = m_run.layerOf(id, selection.step);
    const PlanPtr& plan = m_run.results().plan;
    if (const std::tuple shown(id, layer ? layer->step : -1 - sample, plan, m_isolated->isChecked(),
                               m_physical->isChecked());
        std::exchange(m_shown, shown) == shown)
        return;

    const auto input = std::ranges::find(model.main().inputs, id);
    m_isolated->setEnabled(layer && layer->isolated);
    m_physical->setVisible(layer && layer->record.simulation);
    if (id == ValueId::None) {
        displayMessage(tr("Select a node, an edge or a weight to see its values."));
    } else if (layer && layer->record.isDeferred) {
        displayMessage(tr("%1 is never made, as its node is fused with the next. Turn Fusion off under Instructions.")
                           .arg(qs(model[id].name())));
    } else if (layer) {
        showLayer(*layer);
    } else if (const Value* weight = weightBehind(model, id)) {
        display(qs(weight->name()), m_document.analysis()[id].format,
                [lazy = *weight->weight] { return std::pair(Datum(lazy.read()), Datum()); });
    } else if (plan && input != model.main().inputs.end()) {
        const Datum& datum = plan->inputs.samples[sample][input - model.main().inputs.begin()];
        display(qs(model[id].name()), m_document.analysis()[id].format, [datum] { return std::pair(datum, Datum()); });
    } else {
        displayMessage(tr("%1 has not been computed yet. Run to it with Ctrl+F10.").arg(qs(model[id].name())));
    }
}

void TensorPanel::showLayer(const Layer& layer)
{
    if (m_run.canPause()) // It waits its turn, and another tensor must not pass for it meanwhile.
        displayMessage(tr("%1 will be shown when the run stops.").arg(qs(m_document.model()[layer.value].name())));
    m_run.fetch(
        layer.step, this, [this, id = layer.value, slot = layer.slot, asked = m_shown](const StepValues& values) {
            if (asked != m_shown)
                return;
            auto sides = m_run.sidesOf(values, slot, m_isolated->isChecked());
            const auto* held = sides.first.isTensor()
                                   ? dynamic_cast<const PhysicalStorage*>(sides.first.tensor().storage().get())
                                   : nullptr;
            if (held && m_physical->isChecked())
                return display(qs(m_document.model()[id].name()), {},
                               [stored = held->physical()] { return std::pair(Datum(stored), Datum()); });
            display(qs(m_document.model()[id].name()), m_document.analysis()[id].format, [sides] { return sides; });
        });
}

} // namespace opscope
