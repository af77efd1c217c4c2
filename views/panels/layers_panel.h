#pragma once

#include "views/panels/layer_model.h"

#include <QSortFilterProxyModel>
#include <QSplitter>

class QTreeView;

namespace opscope {

class ErrorChart;

/// The table of layers and the chart of their errors, linked to each other and to the selection.
class LayersPanel : public QSplitter {
    Q_OBJECT

public:
    LayersPanel(Document& document, const RunController& run, QWidget* parent = nullptr);

signals:
    void tensorChosen();

private:
    void choose(size_t index);
    void followSelection();

    Document& m_document;
    const RunController& m_run;
    LayerModel m_layers;
    QSortFilterProxyModel m_byStatus;
    QSortFilterProxyModel m_shown;
    QTreeView* m_table;
    ErrorChart* m_chart;
    bool m_isFollowing = false;
};

} // namespace opscope
