#include "views/graph/graph_view.h"

#include "core/drawing/graph_layout.h"
#include "views/common/text.h"

#include <QScopedValueRollback>
#include <QToolTip>

namespace opscope {
namespace {

constexpr size_t noUnit = -1;

} // namespace

GraphView::GraphView(Document& document, const RunController& run, QWidget* parent)
    : GraphCanvas(parent), m_document(document), m_run(run)
{
    connect(&document, &Document::modelAboutToChange, this, [this] { setScene(nullptr); });
    connect(&document, &Document::modelChanged, this, [this] {
        m_placer = std::make_shared<RankPlacer>();
        m_visits.clear();
        m_visit = 0;
        showOverview();
    });
    connect(&document, &Document::analysisChanged, this, [this] { layOut(); });
    connect(&document, &Document::selectionChanged, this, &GraphView::followSelection);
    connect(&document, &Document::breakpointsChanged, this, &GraphView::refreshOverlay);
    connect(&run, &RunController::resultsChanged, this, &GraphView::refreshOverlay);
    connect(&m_layouter, &JobQueue::busyChanged, this, &GraphView::layoutBusyChanged);
    connect(&m_layouter, &JobQueue::failed, &document, &Document::failed);
    connect(this, &GraphCanvas::tooltipRequested, this, &GraphView::showTooltip);
    connect(this, &GraphCanvas::clicked, this, [this](const QPointF& point) {
        const Box* box = scene()->boxAt(point);
        selectHere(selectionAt(point));
        if (box && box->block != BlockId::None && point.x() < box->rect.x + geometry::markWidth + 4 &&
            point.y() < box->rect.y + geometry::titleHeight)
            setOpen(box->block, box->kind == Box::Kind::Folded);
    });
    connect(this, &GraphCanvas::doubleClicked, this, [this](const QPointF& point) {
        const Selection selection = selectionAt(point);
        selectHere(selection);
        if (selection.block != BlockId::None)
            setOpen(selection.block, !m_shownFolding[selection.block]);
        else if (selection != Selection())
            emit tensorActivated();
    });
}

void GraphView::layOut(std::function<void()> then)
{
    if (!m_document.isOpen())
        return;
    m_layouter.replace([this, open = m_document.opened(), folding = m_folding, typeface = fonts().typeface,
                        placer = m_placer, then = std::move(then)](const JobQueue::Context& job) {
        const Captions captions(*open.model, *open.analysis, *open.tree, typeface);
        job.deliver(
            [this, folding, then,
             laidOut = std::make_shared<const Scene>(layOutGraph(captions, *open.tree, folding, *placer, job.stop()))] {
                const bool isFirst = !scene();
                m_shownFolding = folding;
                setScene(laidOut);
                refreshOverlay();
                if (isFirst)
                    showStart();
                if (then)
                    then();
            });
    });
}

void GraphView::cancelLayout()
{
    if (!scene())
        return;
    m_layouter.cancel();
    m_folding = m_shownFolding;
}

const Box* GraphView::boxOf(NodeId node) const
{
    return scene() ? &scene()->drawing().boxes[scene()->drawing().boxOfUnit[m_document.tree().unitOfNode[node]]]
                   : nullptr;
}

void GraphView::showOverview()
{
    m_folding = overviewFolding(m_document.tree());
    layOut([this] { showStart(); });
}

void GraphView::setAllOpen(bool isOpen)
{
    m_folding = Folding(m_document.tree().blocks.size(), isOpen);
    layOut([this] {
        showStart();
        if (const Box* box = selectedBox())
            reveal(toQt(box->rect));
    });
}

void GraphView::setOpen(BlockId block, bool isOpen)
{
    const Box* before = scene() ? scene()->boxOf(block) : nullptr;
    if (!before)
        return;
    m_folding[block] = isOpen;
    // The block's title stays where it is on the screen, unless it was scrolled away.
    const QPointF title = toView({toQt(before->rect).center().x(), before->rect.y});
    layOut([this, block, place = QPointF(title.x(), std::max(title.y(), 20.0))] {
        if (const Box* after = scene()->boxOf(block))
            pin({toQt(after->rect).center().x(), after->rect.y}, place, scale());
    });
}

void GraphView::toggleSelected()
{
    const Box* box = selectedBox();
    if (!box)
        return;
    const BlockId block =
        box->block != BlockId::None ? box->block : m_document.tree().units[unitOf(m_document.selection())].parent;
    if (block == BlockId::Root)
        return;
    selectHere({.block = block});
    setOpen(block, box->kind == Box::Kind::Folded);
}

void GraphView::showNode(NodeId node)
{
    const BlockTree& tree = m_document.tree();
    for (BlockId block = tree.blockOf(node); block != BlockId::Root; block = tree[block].parent)
        m_folding[block] = true;
    if (const Box* box = boxOf(node); box && box->kind != Box::Kind::Folded && !isLayingOut())
        reveal(toQt(box->rect));
    else
        layOut(
            [this, node] { pin(toQt(boxOf(node)->rect).center(), QRectF(rect()).center(), std::max(scale(), 0.7)); });
}

size_t GraphView::unitOf(const Selection& selection) const
{
    const BlockTree& tree = m_document.tree();
    if (selection.node != NodeId::None)
        return tree.unitOfNode[selection.node];
    if (selection.block != BlockId::None)
        return tree[selection.block].begin;
    if (selection.value == ValueId::None)
        return noUnit;
    const Value& value = m_document.model()[selection.value];
    if (value.producer != NodeId::None || (value.weight && !value.readers.empty()))
        return tree.unitOfNode[value.weight ? value.readers.back() : value.producer];
    const auto unit = std::ranges::find(tree.units, value.id, &Unit::value);
    return unit == tree.units.end() ? noUnit : unit - tree.units.begin();
}

const Box* GraphView::selectedBox() const
{
    const Selection& selection = m_document.selection();
    const size_t unit = scene() ? unitOf(selection) : noUnit;
    if (unit == noUnit)
        return nullptr;
    const Box* ofBlock = selection.block == BlockId::None ? nullptr : scene()->boxOf(selection.block);
    return ofBlock ? ofBlock : &scene()->drawing().boxes[scene()->drawing().boxOfUnit[unit]];
}

void GraphView::selectHere(const Selection& selection)
{
    const QScopedValueRollback selecting(m_isSelectingHere, true);
    m_document.select(selection);
}

void GraphView::followSelection()
{
    const Selection& selection = m_document.selection();
    if (selection != Selection() && (m_visits.empty() || m_visits[m_visit] != selection)) {
        m_visits.resize(std::min(m_visits.size(), m_visit + 1));
        m_visits.push_back(selection);
        m_visit = m_visits.size() - 1;
    }
    refreshOverlay();
    if (m_isSelectingHere)
        return;
    if (selection.node != NodeId::None) {
        showNode(selection.node);
    } else if (selection.block != BlockId::None && scene() && !scene()->boxOf(selection.block)) {
        for (BlockId block = m_document.tree()[selection.block].parent; block != BlockId::None;
             block = m_document.tree()[block].parent)
            m_folding[block] = true;
        layOut([this] { followSelection(); });
    } else if (const Box* box = selectedBox()) {
        reveal(toQt(box->rect));
    }
}

void GraphView::goBy(int visits)
{
    if (visits < 0 ? canGoBack() : canGoForward())
        m_document.select(m_visits[m_visit += visits]);
}

Selection GraphView::selectionAt(const QPointF& point) const
{
    const Box* box = scene()->boxAt(point);
    return box ? selectionOf(*box) : Selection{.value = scene()->valueAt(point, 4 / scale())};
}

void GraphView::showTooltip(const QPointF& point, const QPoint& onScreen)
{
    const Selection under = selectionAt(point);
    std::string text;
    if (under.node != NodeId::None)
        text = m_document.model()[under.node].title();
    else if (under.block != BlockId::None)
        text = m_document.tree().pathOf(under.block);
    else if (under.value != ValueId::None)
        text =
            formatted("{}\n{} {}", m_document.analysis()[under.value].name,
                      toString(m_document.analysis()[under.value]), m_document.analysis()[under.value].format.name());
    QToolTip::showText(onScreen, tooltipOf(qs(text)), this);
}

} // namespace opscope
