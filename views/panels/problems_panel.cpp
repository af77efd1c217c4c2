#include "views/panels/problems_panel.h"

#include "core/report/operator_guide.h"
#include "views/common/text.h"
#include "views/common/theme.h"

namespace opscope {
namespace {

constexpr size_t mostShown = 300;

} // namespace

ProblemsPanel::ProblemsPanel(Document& document, QWidget* parent) : RichPage(parent), m_document(document)
{
    connect(&document, &Document::problemsChanged, this, &RichPage::invalidate);
    connect(&document, &Document::requestChanged, this, &RichPage::invalidate);
}

QString ProblemsPanel::compose()
{
    if (!m_document.isOpen())
        return {};
    const Theme theme(palette());
    const auto line = [&](const QColor& colour, const QString& kind, const QString& message, NodeId node) {
        return row("<b style='color:" + colour.name() + "'>" + kind + "</b>",
                   message + (node == NodeId::None ? "" : "&nbsp;&nbsp;" + link(tr("Show"), [this, node] {
                                                              m_document.select({node});
                                                          })));
    };
    QString rows;
    for (const Problem& problem : m_document.problems() | std::views::take(mostShown))
        rows += line(theme.of(problem.severity == Severity::Error ? Status::Origin : Status::Inherited),
                     escaped(problem.kind), escaped(problem.message), problem.node);
    const std::string& backend = m_document.request().backend;
    if (const BackendCatalog& backends = *m_document.environment().backends; backends.has(backend)) {
        for (const auto& [reason, nodes] : unsupportedNodes(m_document.model(), *backends.get(backend)))
            rows += line(theme.dimText(), tr("fallback"),
                         tr("%1 cannot run %2 of the nodes: %3")
                             .arg(escaped(backend), QString::number(nodes.size()), escaped(reason)),
                         nodes[0]);
    }
    if (m_document.problems().size() > mostShown)
        rows += row({}, dim(tr("There are more; opscope info --json lists them all.")));
    return rows.isEmpty() ? "<p>" + dim(tr("Nothing in the model's structure looks wrong.")) + "</p>" : table(rows);
}

} // namespace opscope
