#pragma once

#include "views/state/document.h"

#include <QWidget>

class QCheckBox;
class QLineEdit;
class QListWidget;

namespace opscope {

class BreakpointsPanel : public QWidget {
    Q_OBJECT

public:
    explicit BreakpointsPanel(Document& document, QWidget* parent = nullptr);

private:
    void load();
    void store();

    Document& m_document;
    QCheckBox* m_divergence;
    QCheckBox* m_nonFinite;
    QLineEdit* m_bound;
    QLineEdit* m_opTypes;
    QListWidget* m_nodes;
    bool m_isStoring = false; ///< What is being typed must not be rewritten.
};

} // namespace opscope
