// What GraphView paints over its scene: statuses, breakpoints, edits and the focus.

#include "views/graph/graph_view.h"

namespace opscope {

void GraphView::setFocusOn(Focus focus)
{
    m_focus = focus;
    refreshOverlay();
}

void GraphView::setColouredByTime(bool isOn)
{
    m_isColouredByTime = isOn;
    refreshOverlay();
}

void GraphView::refreshOverlay()
{
    if (!scene())
        return;
    const Drawing& drawing = scene()->drawing();
    Overlay overlay{std::vector<Overlay::Marks>(drawing.boxes.size()), selectedBox(),
                    m_run.site() ? boxOf(m_run.site()->node) : nullptr};
    const auto marksOf = [&](NodeId node) -> Overlay::Marks& {
        return overlay.boxes[boxOf(node) - drawing.boxes.data()];
    };
    for (const NodeId node : m_document.breakpoints().nodes)
        marksOf(node).hasBreakpoint = true;
    for (const Change& change : m_document.request().changes) {
        for (const NodeId node : change.edits | std::views::keys)
            marksOf(node).isEdited = true;
        for (const NodeId node : change.backends | std::views::keys)
            marksOf(node).isEdited = true;
    }
    const Selection& selection = m_document.selection();
    if (selection.value != ValueId::None) {
        overlay.highlighted = {selection.value};
    } else if (selection.node != NodeId::None) {
        overlay.highlighted = m_document.model()[selection.node].inputs;
        overlay.highlighted.append_range(m_document.model()[selection.node].outputs);
    }
    addRunMarks(overlay);
    addFocusMarks(overlay);
    setOverlay(std::move(overlay));
}

void GraphView::addRunMarks(Overlay& overlay) const
{
    const Box* first = scene()->drawing().boxes.data();
    std::vector<double> seconds(m_isColouredByTime ? overlay.boxes.size() : 0);
    for (const Layer& layer : m_run.results().layers) {
        const size_t box = boxOf(layer.site.node) - first;
        // An Identity of a weight is drawn inside its reader, and its match would pass for the reader's.
        if (layer.status < Status::Origin && weightBehind(m_document.model(), layer.value))
            continue;
        overlay.boxes[box].status = std::max(overlay.boxes[box].status, std::optional(layer.status));
        overlay.boxes[box].fellBack |= !layer.record.fallbackReason.empty();
        QRectF around = toQt(first[box].rect);
        for (const NodeId partner : layer.record.partners | std::views::keys)
            around |= toQt(boxOf(partner)->rect);
        if (layer.record.fallbackReason.empty() && around != toQt(first[box].rect) &&
            std::ranges::count(layer.site.iterations, 0) == std::ssize(layer.site.iterations))
            overlay.fused.push_back(around);
        if (m_isColouredByTime && layer.slot == 0)
            seconds[box] += layer.record.seconds;
    }
    for (const Finding& finding : m_run.results().findings) {
        if (finding.cause == "fusion")
            overlay.boxes[boxOf(finding.site.node) - first].status = Status::Origin;
    }
    const double slowest = seconds.empty() ? 0 : std::ranges::max(seconds);
    for (size_t box = 0; box < seconds.size() && slowest > 0; ++box)
        overlay.boxes[box].heat = static_cast<float>(seconds[box] / slowest);
}

void GraphView::addFocusMarks(Overlay& overlay) const
{
    if (m_focus == Focus::Everything || !overlay.selected)
        return;
    const Model& model = m_document.model();
    const Selection& selection = m_document.selection();
    std::vector<ValueId> starts{selection.value};
    for (const NodeId node :
         selection.block != BlockId::None ? m_document.tree().nodesOf(selection.block) : std::vector{selection.node}) {
        if (node != NodeId::None)
            starts.append_range(model[node].outputs);
    }
    const IdVector<NodeId, bool> reached =
        m_focus == Focus::Upstream ? upstreamOf(model, starts) : downstreamOf(model, starts);
    const Drawing& drawing = scene()->drawing();
    for (const auto& [box, marks] : std::views::zip(drawing.boxes, overlay.boxes))
        marks.isDimmed = box.value == ValueId::None && &box != overlay.selected;
    for (const Node& node : model.nodes) {
        if (reached[node.id])
            overlay.boxes[boxOf(node.id) - drawing.boxes.data()].isDimmed = false;
    }
}

} // namespace opscope
