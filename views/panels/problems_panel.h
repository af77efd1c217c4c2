#pragma once

#include "views/common/rich_page.h"
#include "views/state/document.h"

namespace opscope {

/// The model's static warnings, and the nodes that the chosen backend lacks.
class ProblemsPanel : public RichPage {
    Q_OBJECT

public:
    explicit ProblemsPanel(Document& document, QWidget* parent = nullptr);

protected:
    QString compose() override;

private:
    Document& m_document;
};

} // namespace opscope
