// Moving through a GraphView by keyboard.

#include "views/graph/graph_view.h"

#include <QKeyEvent>

namespace opscope {

std::vector<const Box*> GraphView::neighboursOf(const Box& box, bool downwards) const
{
    const Drawing& drawing = scene()->drawing();
    std::vector<const Box*> neighbours;
    IdVector<ValueId, const Box*> sources(m_document.model().values.size());
    for (const auto& [unit, index] : std::views::zip(m_document.tree().units, drawing.boxOfUnit)) {
        const Box* reader = &drawing.boxes[index];
        for (const Unit::Read& read : unit.reads) {
            if (const Box* source = sources[read.value];
                source && source != reader && (downwards ? source : reader) == &box)
                neighbours.push_back(downwards ? reader : source);
        }
        for (const ValueId value : unit.writes)
            sources[value] = reader;
    }
    return neighbours;
}

void GraphView::scrollByKey(int key)
{
    const QRectF bounds = scene()->bounds();
    const QPointF centre = QRectF(rect()).center();
    const QPointF shown = bounds.topLeft() + (centre - toView(bounds.topLeft())) / scale();
    const double page = 0.9 * height() / scale();
    const double y = key == Qt::Key_PageUp     ? shown.y() - page
                     : key == Qt::Key_PageDown ? shown.y() + page
                     : key == Qt::Key_Home     ? bounds.top() + page / 2
                                               : bounds.bottom() - page / 2;
    pin({shown.x(), std::clamp(y, bounds.top(), bounds.bottom())}, centre, scale());
}

void GraphView::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    const bool isArrow = key >= Qt::Key_Left && key <= Qt::Key_Down;
    if (scene() && (key == Qt::Key_PageUp || key == Qt::Key_PageDown || key == Qt::Key_Home || key == Qt::Key_End)) {
        scrollByKey(key);
        return;
    }
    if (!scene() || scene()->drawing().boxes.empty() ||
        (!isArrow && key != Qt::Key_Return && key != Qt::Key_Enter && key != Qt::Key_Escape)) {
        GraphCanvas::keyPressEvent(event);
        return;
    }
    const Box* from = selectedBox();
    if (key == Qt::Key_Escape) {
        isLayingOut() ? cancelLayout() : selectHere({});
        return;
    }
    if (!isArrow) {
        from && from->block != BlockId::None ? toggleSelected() : emit tensorActivated();
        return;
    }

    const Drawing& drawing = scene()->drawing();
    std::vector<const Box*> choices;
    if (!from || from->kind == Box::Kind::Frame) {
        choices = {&drawing.boxes[drawing.boxOfUnit[from ? m_document.tree()[from->block].begin : 0]]};
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        choices = neighboursOf(*from, key == Qt::Key_Down);
    } else {
        const QRectF side(key == Qt::Key_Left ? 0 : from->rect.right() + 1, from->rect.y,
                          key == Qt::Key_Left ? from->rect.x - 1 : drawing.bounds.width, from->rect.height);
        for (const size_t index : scene()->boxesIn(side)) {
            if (drawing.boxes[index].kind != Box::Kind::Frame && &drawing.boxes[index] != from)
                choices.push_back(&drawing.boxes[index]);
        }
    }
    if (choices.empty())
        return;
    const Box* nearest = std::ranges::min(choices, {}, [&](const Box* box) {
        return from ? (toQt(box->rect).center() - toQt(from->rect).center()).manhattanLength() : 0;
    });
    selectHere(selectionOf(*nearest));
    reveal(toQt(nearest->rect));
}

} // namespace opscope
