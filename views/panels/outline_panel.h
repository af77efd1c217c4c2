#pragma once

#include "views/panels/outline_model.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTreeView;

namespace opscope {

/// The model's outline, under a field that searches it.
class OutlinePanel : public QWidget {
    Q_OBJECT

public:
    explicit OutlinePanel(Document& document, QWidget* parent = nullptr);
    void startSearch();

private:
    void search();
    void chooseNext();
    void followSelection();

    Document& m_document;
    OutlineModel m_outline;
    QLineEdit* m_query;
    QLabel* m_count;
    QTreeView* m_tree;
    bool m_isFollowing = false;
    std::shared_ptr<QStringList> m_descriptions; ///< Of each node. The worker fills it on the first search.
    JobQueue m_searcher;
};

} // namespace opscope
