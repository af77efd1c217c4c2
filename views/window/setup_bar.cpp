#include "views/window/setup_bar.h"

#include "views/common/text.h"
#include "views/window/backend_picker.h"
#include "views/window/inputs_dialog.h"

#include <QFileDialog>
#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace opscope {
namespace {

/// A choice is one of these, or else a backend's name or a path.
enum Browse : uint8_t { ForFile, ForFolder };

QString shortName(const std::filesystem::path& path)
{
    return qs((path.has_filename() ? path : path.parent_path()).filename().native()).right(28);
}

} // namespace

SetupBar::SetupBar(Document& document, QWidget* parent)
    : QWidget(parent),
      m_document(document),
      m_subject(new BackendPicker(document.environment().backends)),
      m_inputs(new QPushButton),
      m_reference(new BackendPicker(document.environment().backends))
{
    m_subject->setObjectName("backend");
    m_subject->setToolTip(tr("The backend under test, or a device's dump"));
    m_inputs->setToolTip(tr("Choose the inputs (Ctrl+I)"));
    m_reference->setToolTip(tr("What is taken to be right: a backend, another model, or a framework's tensors"));
    m_inputs->setObjectName("inputs");
    m_reference->setObjectName("reference");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 0, 8, 0);
    for (const auto& [text, field] : std::initializer_list<std::pair<QString, QWidget*>>{
             {tr("Run &on"), m_subject}, {tr("w&ith"), m_inputs}, {tr("&against"), m_reference}}) {
        auto* label = new QLabel(text);
        label->setBuddy(field);
        layout->addWidget(label);
        layout->addWidget(field);
    }
    layout->addStretch();
    for (BackendPicker* box : {m_subject, m_reference}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        connect(box, &QComboBox::activated, this, [this, box] { choose(box == m_reference, box->currentData()); });
    }
    connect(m_inputs, &QPushButton::clicked, this, &SetupBar::editInputs);
    connect(&document, &Document::requestChanged, this, &SetupBar::load);
    load();
}

void SetupBar::editInputs()
{
    auto* dialog = new InputsDialog(m_document, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

void SetupBar::load()
{
    const Request& request = m_document.request();
    for (const auto& [box, current] :
         {std::pair(m_subject, request.dump.empty() ? request.backend : request.dump.string()),
          {m_reference, request.reference}}) {
        box->clear();
        if (box == m_reference)
            box->addItem(tr("nothing"), "");
        box->addBackends();
        if (box->findData(qs(current)) < 0)
            box->addItem(shortName(current), qs(current));
        box->setCurrentIndex(box->findData(qs(current)));
        box->insertSeparator(box->count());
        box->addItem(box == m_reference ? tr("Model or tensors…") : tr("Device's file…"), ForFile);
        box->addItem(box == m_reference ? tr("Folder of tensors…") : tr("Device's folder…"), ForFolder);
    }
    const auto& files = request.inputs.files;
    const bool mayComeFromDump = !request.dump.empty() || (!request.reference.empty() &&
                                                           !m_document.environment().backends->has(request.reference) &&
                                                           !request.reference.ends_with(".onnx"));
    m_inputs->setText(files.size() == 1 ? shortName(files[0]).replace('&', "&&")
                      : !files.empty()  ? tr("%1 input files").arg(files.size())
                      : mayComeFromDump ? tr("the dump's inputs")
                                        : tr("random inputs"));
    setEnabled(m_document.isOpen());
}

void SetupBar::choose(bool isReference, const QVariant& choice)
{
    QString chosen = choice.toString();
    if (choice.typeId() != QMetaType::QString) {
        const QString folder = qs(m_document.model().path.parent_path().native());
        const QString title = isReference ? tr("Choose the reference") : tr("Choose the device's dump");
        chosen = choice == ForFolder
                     ? QFileDialog::getExistingDirectory(this, title, folder)
                     : QFileDialog::getOpenFileName(
                           this, title, folder,
                           tr("Models and tensors (*.onnx *.npz *.npy *.safetensors *.json *.pb);;All files (*)"));
        if (chosen.isEmpty()) {
            load();
            return;
        }
    }
    const std::string name = chosen.toStdString();
    m_document.changeRequest([&](Request& request) {
        const BackendCatalog& backends = *m_document.environment().backends;
        if (isReference)
            request.reference = name;
        else if (backends.has(name))
            std::tie(request.backend, request.dump) = std::pair(name, "");
        else
            std::tie(request.dump, request.reference) =
                std::pair(name, backends.has(request.reference) ? request.reference : trustedBackend);
    });
}

} // namespace opscope
