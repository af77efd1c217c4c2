#pragma once

#include "views/common/rich_page.h"
#include "views/state/run_controller.h"

namespace opscope {

/// All about the selected node, tensor or block; with nothing selected, about the model.
class Inspector : public RichPage {
    Q_OBJECT

public:
    Inspector(Document& document, const RunController& run, QWidget* parent = nullptr);

signals:
    void attributeChosen(const std::string& name);
    void tensorChosen();
    void formatChosen();

protected:
    QString compose() override;

private:
    QString modelPage();
    QString blockPage(BlockId block);
    QString nodePage(const Node& node);
    QString valuePage(const Value& value);

    QString valueRows(const std::vector<ValueId>& values, const std::vector<Schema::Parameter>* parameters);
    QString attributeRows(const Node& original);
    QString verdictOf(ValueId value);
    QString costRows(std::span<const NodeId> nodes);
    QString nodeLink(NodeId node);
    QString guideTo(const Node& node);

    Document& m_document;
    const RunController& m_run;
};

} // namespace opscope
