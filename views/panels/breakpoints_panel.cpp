#include "views/panels/breakpoints_panel.h"

#include "views/common/empty_hint.h"
#include "views/common/text.h"

#include <QCheckBox>
#include <QDoubleValidator>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QScopedValueRollback>

namespace opscope {

BreakpointsPanel::BreakpointsPanel(Document& document, QWidget* parent)
    : QWidget(parent),
      m_document(document),
      m_divergence(new QCheckBox(tr("A layer diverges from the reference"))),
      m_nonFinite(new QCheckBox(tr("A NaN or inf appears that no constant explains"))),
      m_bound(new QLineEdit),
      m_opTypes(new QLineEdit),
      m_nodes(new QListWidget)
{
    m_divergence->setObjectName("breakOnDivergence");
    m_nonFinite->setObjectName("breakOnNonFinite");
    m_bound->setObjectName("breakAbove");
    addEmptyHint(m_nodes, tr("Select a node and press F9 to stop before it."));
    m_bound->setPlaceholderText(tr("such as 65504, the largest float16"));
    auto* validator = new QDoubleValidator(this);
    validator->setLocale(QLocale::c());
    m_bound->setValidator(validator);
    m_opTypes->setObjectName("breakOnTypes");
    m_opTypes->setPlaceholderText(tr("such as Softmax, Resize"));
    m_nodes->setToolTip(tr("F9 sets or clears a breakpoint on the selected node"));

    auto* form = new QFormLayout;
    form->addRow(tr("Stop when"), m_divergence);
    form->addRow(QString(), m_nonFinite);
    form->addRow(tr("Max |x| exceeds"), m_bound);
    form->addRow(tr("Before every"), m_opTypes);
    auto* layout = new QHBoxLayout(this);
    layout->addLayout(form, 1);
    layout->addWidget(m_nodes, 1);

    for (const QCheckBox* box : {m_divergence, m_nonFinite})
        connect(box, &QCheckBox::clicked, this, &BreakpointsPanel::store);
    for (const QLineEdit* edit : {m_bound, m_opTypes})
        connect(edit, &QLineEdit::textEdited, this, &BreakpointsPanel::store);
    connect(m_nodes, &QListWidget::itemActivated, this, [this](const QListWidgetItem* item) {
        m_document.select({static_cast<NodeId>(item->data(Qt::UserRole).toInt())});
    });
    m_nodes
        ->addAction(tr("Remove"), QKeySequence::Delete, this,
                    [this] {
                        if (const QListWidgetItem* item = m_nodes->currentItem())
                            m_document.changeBreakpoints(
                                [node = static_cast<NodeId>(item->data(Qt::UserRole).toInt())](
                                    Breakpoints& breakpoints) { breakpoints.nodes.erase(node); });
                    })
        ->setShortcutContext(Qt::WidgetShortcut);
    m_nodes->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(&document, &Document::breakpointsChanged, this, &BreakpointsPanel::load);
    load();
}

void BreakpointsPanel::load()
{
    const Breakpoints& breakpoints = m_document.breakpoints();
    m_divergence->setChecked(breakpoints.onDivergence);
    m_nonFinite->setChecked(breakpoints.onNonFinite);
    if (!m_isStoring) {
        m_bound->setText(breakpoints.bound ? QString::number(*breakpoints.bound) : "");
        m_opTypes->setText(qs(joined(breakpoints.opTypes)));
    }
    m_nodes->clear();
    for (const NodeId node : breakpoints.nodes)
        (new QListWidgetItem(qs(m_document.model()[node].title()), m_nodes))
            ->setData(Qt::UserRole, static_cast<int>(node));
}

void BreakpointsPanel::store()
{
    const QScopedValueRollback storing(m_isStoring, true);
    m_document.changeBreakpoints([this](Breakpoints& breakpoints) {
        breakpoints.onDivergence = m_divergence->isChecked();
        breakpoints.onNonFinite = m_nonFinite->isChecked();
        breakpoints.bound = m_bound->hasAcceptableInput() ? std::optional(m_bound->text().toDouble()) : std::nullopt;
        breakpoints.opTypes.clear();
        for (const QString& opType : m_opTypes->text().replace(',', ' ').split(' ', Qt::SkipEmptyParts))
            breakpoints.opTypes.insert(opType.toStdString());
    });
}

} // namespace opscope
