#include "views/window/backends_dialog.h"

#include "views/common/text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCompleter>
#include <QDialogButtonBox>
#include <QFileSystemModel>
#include <QFormLayout>
#include <QGroupBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSettings>
#include <QTreeWidget>

namespace opscope {
namespace {

constexpr auto runtimeKey = "ort/runtime";
constexpr auto providersKey = "ort/providers";
constexpr auto optionsKey = "ort/providerOptions";
constexpr auto operatorsKey = "ort/operators";

std::vector<std::string> savedLines(const char* key)
{
    std::vector<std::string> lines;
    for (const QString& line : QSettings().value(key).toString().split('\n')) {
        if (!line.trimmed().isEmpty())
            lines.push_back(line.trimmed().toStdString());
    }
    return lines;
}

QLineEdit* pathField(const QString& text, const QString& placeholder)
{
    auto* field = new QLineEdit(text);
    auto* files = new QFileSystemModel(field);
    files->setRootPath("/");
    field->setCompleter(new QCompleter(files, field));
    field->setPlaceholderText(placeholder);
    return field;
}

} // namespace

UserLibraries BackendsDialog::savedLibraries()
{
    return {QSettings().value(runtimeKey).toString().toStdString(), savedLines(providersKey), savedLines(optionsKey),
            savedLines(operatorsKey)};
}

BackendsDialog::BackendsDialog(Document& document, QWidget* parent) : QDialog(parent), m_document(document)
{
    setWindowTitle(tr("Backends"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(makeList(), 1);
    layout->addWidget(makeSimulator());
    layout->addWidget(makeLibraries());
    layout->addWidget(buttons);
    resize(760, 660);
}

QWidget* BackendsDialog::makeList()
{
    auto* list = new QTreeWidget;
    list->setObjectName("backendList");
    list->setHeaderLabels({tr("Backend"), tr("What it is")});
    list->setRootIsDecorated(false);
    list->setColumnWidth(0, 120);
    m_prober.post([list, backends = m_document.environment().backends](const JobQueue::Context& job) {
        for (const BackendCatalog::Entry& entry : backends->entries()) {
            job.deliver([list, entry, found = backends->probe(entry.name)] {
                auto* item =
                    new QTreeWidgetItem(list, {qs(entry.name), found ? qs(entry.describe(found))
                                                                     : tr("Not available: %1").arg(qs(found.error()))});
                item->setToolTip(1, tooltipOf(item->text(1)));
                item->setDisabled(!found);
            });
        }
    });
    return list;
}

QWidget* BackendsDialog::makeSimulator()
{
    const SimulatorOptions now = m_document.request().simulator;
    auto* target = new QComboBox;
    target->setObjectName("npuTarget");
    target->setEditable(true);
    target->addItems({qs(SimulatorOptions().target), "edge"});
    target->setCurrentText(qs(now.target));
    target->setToolTip(tr("Or the path of your own .json file"));
    QLineEdit* calibration =
        pathField(qs(now.calibration.native()), tr("a folder of inputs; with none, the run's own"));
    auto* perChannel = new QCheckBox(tr("Scale int8 &weights per channel"));
    perChannel->setChecked(now.isPerChannel);

    auto* group = new QGroupBox(tr("The simulated NPU, for this model"));
    group->setEnabled(m_document.isOpen());
    auto* form = new QFormLayout(group);
    form->addRow(tr("&Target"), target);
    form->addRow(tr("&Calibrate on"), calibration);
    form->addRow({}, perChannel);
    connect(this, &QDialog::accepted, this, [=, this] {
        const SimulatorOptions chosen{target->currentText().toStdString(), now.fuses, now.reuses,
                                      pathOf(calibration->text()), perChannel->isChecked()};
        if (chosen != now)
            m_document.changeRequest([&](Request& request) { request.simulator = chosen; });
    });
    return group;
}

QWidget* BackendsDialog::makeLibraries()
{
    auto* group = new QGroupBox(tr("ONNX Runtime, from the next time that the window starts"));
    auto* form = new QFormLayout(group);
    QLineEdit* runtime = pathField(QSettings().value(runtimeKey).toString(), tr("your own libonnxruntime.so"));
    form->addRow(tr("&Runtime"), runtime);
    connect(this, &QDialog::accepted, this, [runtime] { QSettings().setValue(runtimeKey, runtime->text().trimmed()); });
    for (const auto& [key, label, placeholder] :
         {std::tuple(providersKey, tr("&Provider plugins"), tr("one .so file on each line")),
          {optionsKey, tr("Provider opt&ions"), tr("one KEY=VALUE on each line")},
          {operatorsKey, tr("Operator &libraries"), tr("one .so file on each line")}}) {
        auto* lines = new QPlainTextEdit(QSettings().value(key).toString());
        lines->setPlaceholderText(placeholder);
        lines->setTabChangesFocus(true);
        lines->setFixedHeight(3 * fontMetrics().height());
        form->addRow(label, lines);
        connect(this, &QDialog::accepted, this, [key, lines] { QSettings().setValue(key, lines->toPlainText()); });
    }
    return group;
}

} // namespace opscope
