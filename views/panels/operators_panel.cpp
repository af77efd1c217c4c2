#include "views/panels/operators_panel.h"

#include "core/report/operator_guide.h"
#include "views/common/text.h"

#include <QLineEdit>
#include <QVBoxLayout>

namespace opscope {
namespace {

class GuidePage : public RichPage {
public:
    GuidePage(std::shared_ptr<const BackendCatalog> backends, QLineEdit* query)
        : m_backends(std::move(backends)), m_query(query)
    {
        connect(query, &QLineEdit::textChanged, this, &RichPage::invalidate);
    }

protected:
    QString compose() override
    {
        const std::vector<OperatorGuide> guides = findOperators(m_query->text().trimmed().toStdString(), *m_backends);
        QString rows;
        if (guides.size() != 1) {
            for (const OperatorGuide& guide : guides)
                rows += row(link(escaped(guide.opType), [this, name = qs(guide.opType)] { m_query->setText(name); }),
                            dim(escaped(guide.category)));
            return guides.empty() ? dim(OperatorsPanel::tr("No operator goes by that name.")) : table(rows);
        }
        const OperatorGuide& guide = guides[0];
        for (const auto& [name, text] : factsOf(guide))
            rows += row(dim(escaped(name)), escaped(text));
        return heading(escaped(guide.opType)) + "<p>" + escaped(guide.summary) + "</p>" + table(rows);
    }

private:
    std::shared_ptr<const BackendCatalog> m_backends;
    QLineEdit* m_query;
};

} // namespace

OperatorsPanel::OperatorsPanel(std::shared_ptr<const BackendCatalog> backends, QWidget* parent) : QWidget(parent)
{
    auto* query = new QLineEdit;
    query->setPlaceholderText(tr("Conv, nn.Linear, layers.Dense…"));
    query->setClearButtonEnabled(true);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 0);
    layout->addWidget(query);
    layout->addWidget(new GuidePage(std::move(backends), query));
}

} // namespace opscope
