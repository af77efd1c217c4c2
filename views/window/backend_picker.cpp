#include "views/window/backend_picker.h"

#include "views/common/text.h"

#include <QStandardItemModel>

namespace opscope {

BackendPicker::BackendPicker(std::shared_ptr<const BackendCatalog> backends, QWidget* parent)
    : QComboBox(parent), m_backends(std::move(backends))
{}

void BackendPicker::addBackends()
{
    for (const BackendCatalog::Entry& entry : m_backends->entries())
        addItem(entry.isSimulated ? tr("%1 (simulated)").arg(qs(entry.name)) : qs(entry.name), qs(entry.name));
    describeBackends();
}

void BackendPicker::enterEvent(QEnterEvent* event)
{
    QComboBox::enterEvent(event);
    probe();
}

void BackendPicker::focusInEvent(QFocusEvent* event)
{
    QComboBox::focusInEvent(event);
    probe();
}

void BackendPicker::probe()
{
    if (!m_found.empty() || m_prober.isBusy())
        return;
    m_prober.post([this, backends = m_backends](const JobQueue::Context& job) {
        for (const BackendCatalog::Entry& entry : backends->entries()) {
            job.deliver([this, name = entry.name, found = backends->probe(entry.name)] {
                m_found[name] = found;
                describeBackends();
            });
        }
    });
}

void BackendPicker::describeBackends()
{
    for (const BackendCatalog::Entry& entry : m_backends->entries()) {
        const auto known = m_found.find(entry.name);
        const auto found = known == m_found.end() ? std::string() : known->second;
        if (QStandardItem* item = qobject_cast<QStandardItemModel*>(model())->item(findData(qs(entry.name)))) {
            item->setEnabled(found.has_value());
            item->setToolTip(tooltipOf(qs(entry.describe(found))));
        }
    }
}

} // namespace opscope
