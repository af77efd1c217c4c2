#pragma once

#include "views/state/run_controller.h"

#include <QTreeWidget>

namespace opscope {

/// Time and achieved FLOP/s by operator type, and within each type by node.
class ProfilePanel : public QTreeWidget {
    Q_OBJECT

public:
    ProfilePanel(Document& document, const RunController& run, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void rebuild();

    const RunController& m_run;
};

} // namespace opscope
