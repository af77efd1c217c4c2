#include "views/panels/outline_panel.h"

#include "core/system/cancellation.h"
#include "views/common/text.h"

#include <QLabel>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QTreeView>
#include <QVBoxLayout>

namespace opscope {
namespace {

/// One fact on each line, so that ^ and $ anchor to a fact.
QString descriptionOf(const OpenModel& open, const Node& node)
{
    std::string text = node.label + "\n" + node.opType + "\n" + open.tree->pathOf(open.tree->blockOf(node.id));
    for (const Attribute& attribute : node.attributes) {
        std::string value = std::holds_alternative<LazyTensor>(attribute.value) ? "" : toString(attribute.value);
        std::erase(value, ' ');
        text += formatted("\n{}={}", attribute.name, value);
    }
    for (const auto* values : {&node.outputs, &node.inputs}) {
        for (const ValueId value : *values) {
            if (value == ValueId::None || (values == &node.inputs && !weightBehind(*open.model, value)))
                continue;
            const TensorDesc& desc = (*open.analysis)[value];
            text += formatted("\n{}\n{}\n{}\n{}", desc.name, desc.shapeText(), desc.typeText(), desc.format.axes);
        }
    }
    return qs(text);
}

/// Each word is a regular expression, or plain text if it is no valid one, and all must match.
std::vector<NodeId> nodesMatching(const QString& query, const QStringList& descriptions, const std::stop_token& stop)
{
    std::vector<QRegularExpression> patterns;
    for (const QString& word : QString(query).replace(u'×', 'x').split(' ', Qt::SkipEmptyParts)) {
        const bool isList = word.contains("=[");
        patterns.emplace_back(QRegularExpression(word).isValid() && !isList ? word : QRegularExpression::escape(word),
                              QRegularExpression::CaseInsensitiveOption | QRegularExpression::MultilineOption);
    }
    std::vector<NodeId> found;
    for (const auto& [node, description] : descriptions | std::views::enumerate) {
        throwIfStopped(stop);
        if (std::ranges::all_of(patterns,
                                [&](const QRegularExpression& pattern) { return description.contains(pattern); }))
            found.push_back(static_cast<NodeId>(node));
    }
    return found;
}

} // namespace

OutlinePanel::OutlinePanel(Document& document, QWidget* parent)
    : QWidget(parent), m_document(document), m_query(new QLineEdit), m_count(new QLabel), m_tree(new QTreeView)
{
    m_query->setObjectName("search");
    m_query->setPlaceholderText(tr("Search (Ctrl+F)"));
    m_query->setToolTip(tr("Names, types, attributes, shapes and dtypes, such as: conv strides=[2,2] 1x64x\nEach word "
                           "may be a regular expression."));
    m_query->setClearButtonEnabled(true);
    m_count->hide();
    m_tree->setObjectName("outline");
    m_tree->setModel(&m_outline);
    m_tree->setHeaderHidden(true);
    m_tree->setUniformRowHeights(true);
    m_tree->setIndentation(12);
    m_tree->setIconSize({9, 9});
    m_tree->setFrameShape(QFrame::NoFrame);
    m_tree->setTextElideMode(Qt::ElideLeft);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 0, 0);
    layout->setSpacing(4);
    for (QWidget* part : std::initializer_list<QWidget*>{m_query, m_count, m_tree})
        layout->addWidget(part);

    for (const auto signal : {&Document::modelChanged, &Document::analysisChanged}) {
        connect(&document, signal, this, [this] {
            m_descriptions = std::make_shared<QStringList>();
            m_outline.display(m_document.opened(), {});
            search();
        });
    }
    connect(&document, &Document::selectionChanged, this, &OutlinePanel::followSelection);
    connect(m_query, &QLineEdit::textChanged, this, &OutlinePanel::search);
    connect(m_query, &QLineEdit::returnPressed, this, &OutlinePanel::chooseNext);
    connect(m_tree->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) {
                if (!m_isFollowing && !selected.isEmpty())
                    m_document.select(m_outline.selectionAt(selected.indexes().first()));
            });
}

void OutlinePanel::startSearch()
{
    m_query->setFocus();
    m_query->selectAll();
}

void OutlinePanel::search()
{
    m_searcher.cancel();
    const QString query = m_query->text().trimmed();
    m_count->setVisible(!query.isEmpty());
    if (query.isEmpty() || !m_document.isOpen()) {
        m_outline.display(m_document.opened(), {});
        return;
    }
    m_searcher.post(
        [this, query, open = m_document.opened(), descriptions = m_descriptions](const JobQueue::Context& job) {
            for (const Node& node : open.model->nodes | std::views::drop(descriptions->size()))
                *descriptions << descriptionOf(open, node);
            job.deliver([this, open, found = nodesMatching(query, *descriptions, job.stop())] {
                m_outline.display(open, found);
                m_count->setText(tr("Nodes found: %1").arg(found.size()));
            });
        });
}

void OutlinePanel::chooseNext()
{
    if (const int rows = m_outline.rowCount(); rows > 0)
        m_tree->setCurrentIndex(m_outline.index((m_tree->currentIndex().row() + 1) % rows, 0));
}

void OutlinePanel::followSelection()
{
    const QScopedValueRollback following(m_isFollowing, true);
    if (const QModelIndex index = m_outline.indexOf(m_document.selection()); index.isValid())
        m_tree->setCurrentIndex(index);
}

} // namespace opscope
