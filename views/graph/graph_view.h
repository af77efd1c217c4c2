#pragma once

#include "core/drawing/rank_placer.h"
#include "views/graph/graph_canvas.h"
#include "views/state/run_controller.h"

namespace opscope {

/// The document's model on a canvas: it folds and lays out, marks the run's results, and follows the selection.
class GraphView : public GraphCanvas {
    Q_OBJECT

public:
    enum class Focus : uint8_t { Everything, Upstream, Downstream };

    GraphView(Document& document, const RunController& run, QWidget* parent = nullptr);

    bool isLayingOut() const { return m_layouter.isBusy(); }
    void cancelLayout();
    /// Its own box, or that of the folded block around it. Null until there is a scene.
    const Box* boxOf(NodeId node) const;

    void setAllOpen(bool isOpen);
    void showOverview();
    /// Opens a selected folded block; otherwise folds the selected block, or the one around the selected node.
    void toggleSelected();
    /// Unfolds whatever hides a node, and scrolls to it.
    void showNode(NodeId node);
    /// Selects without unfolding or scrolling, which any other change of the selection does.
    void selectHere(const Selection& selection);

    /// Dims all but what the selection depends on, or affects.
    void setFocusOn(Focus focus);
    void setColouredByTime(bool isOn);

    bool canGoBack() const { return m_visit > 0; }
    bool canGoForward() const { return m_visit + 1 < m_visits.size(); }
    void goBy(int visits);

signals:
    void layoutBusyChanged();
    void tensorActivated();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// `then` runs once the new scene is in place. Without it, the view keeps its place.
    void layOut(std::function<void()> then = {});
    void setOpen(BlockId block, bool isOpen);
    void followSelection();
    const Box* selectedBox() const;
    size_t unitOf(const Selection& selection) const;
    Selection selectionAt(const QPointF& point) const;
    void showTooltip(const QPointF& point, const QPoint& onScreen);
    static Selection selectionOf(const Box& box) { return {box.node, box.value, box.block}; }

    // graph_view_marks.cpp
    void refreshOverlay();
    void addRunMarks(Overlay& overlay) const;
    void addFocusMarks(Overlay& overlay) const;

    // graph_view_keys.cpp
    void scrollByKey(int key);
    std::vector<const Box*> neighboursOf(const Box& box, bool downwards) const;

    Document& m_document;
    const RunController& m_run;
    Folding m_folding;
    Folding m_shownFolding;
    Focus m_focus = Focus::Everything;
    bool m_isColouredByTime = false;
    bool m_isSelectingHere = false;
    std::vector<Selection> m_visits;
    size_t m_visit = 0;
    std::shared_ptr<RankPlacer> m_placer;
    JobQueue m_layouter;
};

} // namespace opscope
