#include "views/window/inputs_dialog.h"

#include "views/common/text.h"
#include "views/common/theme.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QGroupBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>

namespace opscope {
namespace {

constexpr size_t mostInputsListed = 256;
constexpr QChar pathSeparator = ';';

QLabel* plainLabel(std::string_view text)
{
    auto* label = new QLabel(qs(text));
    label->setTextFormat(Qt::PlainText);
    return label;
}

std::vector<double> numbersIn(const QLineEdit* edit)
{
    std::vector<double> numbers;
    for (const QString& word : edit->text().replace(',', ' ').split(' ', Qt::SkipEmptyParts)) {
        bool isNumber = false;
        numbers.push_back(word.startsWith("1/") ? 1 / word.mid(2).toDouble(&isNumber) : word.toDouble(&isNumber));
        if (!isNumber)
            throw Error("{}", InputsDialog::tr("'%1' is not a number").arg(word).toStdString());
    }
    if (numbers.empty())
        throw Error("{}", InputsDialog::tr("The scale, the mean and the deviation each need a number").toStdString());
    return numbers;
}

} // namespace

InputsDialog::InputsDialog(Document& document, QWidget* parent)
    : QDialog(parent), m_document(document), m_error(plainLabel({}))
{
    setWindowTitle(tr("Inputs"));
    setMinimumWidth(560);
    m_error->setStyleSheet("color:" + Theme(palette()).of(Status::Origin).name());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &InputsDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* groups = new QWidget;
    auto* stack = new QVBoxLayout(groups);
    stack->setContentsMargins({});
    for (QWidget* group : {makeSources(), makeRandom(), makeImages()})
        stack->addWidget(group);
    auto* scroller = new QScrollArea;
    scroller->setWidget(groups);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setMinimumSize(groups->sizeHint().boundedTo({900, 560}));
    auto* layout = new QVBoxLayout(this);
    for (QWidget* part : std::initializer_list<QWidget*>{scroller, m_error, buttons})
        layout->addWidget(part);
    m_allInputs->setFocus();
}

QLayout* InputsDialog::withBrowseButton(QLineEdit* edit)
{
    auto* button = new QPushButton(tr("Browse…"));
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, [this, edit] {
        const QString path = QFileDialog::getOpenFileName(this, tr("Choose an input"),
                                                          qs(m_document.model().path.parent_path().native()),
                                                          tr("Tensors and images (*.npz *.npy *.pb *.safetensors "
                                                             "*.json *.bin *.raw *.png *.jpg *.jpeg);;All files (*)"));
        if (!path.isEmpty())
            edit->setText(path);
    });
    auto* layout = new QHBoxLayout;
    layout->addWidget(edit);
    layout->addWidget(button);
    return layout;
}

QWidget* InputsDialog::makeSources()
{
    const Model& model = m_document.model();
    const Request& request = m_document.request();
    std::vector<std::string> files = request.inputs.files;
    auto* group = new QGroupBox(tr("From files"));
    auto* form = new QFormLayout(group);
    m_allInputs = new QLineEdit;
    m_allInputs->setObjectName("allInputs");
    m_allInputs->setPlaceholderText(tr("an .npz, or a folder of test data"));
    form->addRow(tr("All inputs"), withBrowseButton(m_allInputs));
    for (const ValueId input : model.main().inputs | std::views::take(mostInputsListed)) {
        const TensorDesc& desc = model[input].declared;
        InputRow& row = m_rows.emplace_back(desc.name, new QLineEdit, desc.staticShape() ? nullptr : new QLineEdit);
        row.file->setPlaceholderText(qs(toString(desc)));
        if (const auto given = std::ranges::find_if(
                files, [&](const std::string& source) { return source.starts_with(desc.name + "="); });
            given != files.end()) {
            row.file->setText(qs(given->substr(desc.name.size() + 1)));
            files.erase(given);
        }
        form->addRow(plainLabel(desc.name), withBrowseButton(row.file));
    }
    m_allInputs->setText(qs(joined(files, ";")));
    return group;
}

QWidget* InputsDialog::makeRandom()
{
    const Request& request = m_document.request();
    auto* group = new QGroupBox(tr("Sizes, and random values for inputs that have no file"));
    auto* form = new QFormLayout(group);
    m_seed = new QLineEdit(QString::number(request.inputs.seed));
    m_seed->setObjectName("seed");
    m_seed->setValidator(new QRegularExpressionValidator(QRegularExpression(R"(\d{1,19})"), m_seed));
    form->addRow(tr("Seed"), m_seed);
    for (const ValueId input : m_document.model().main().inputs) {
        for (const Dim& dim : m_document.model()[input].declared.shape.value_or(std::vector<Dim>())) {
            if (dim.symbol.empty() || m_dimensions.contains(dim.symbol))
                continue;
            QSpinBox* size = m_dimensions[dim.symbol] = new QSpinBox;
            size->setObjectName(qs(dim.symbol));
            size->setRange(-1, INT_MAX);
            size->setSpecialValueText(tr("free"));
            size->setValue(request.assumptions.dimensions.contains(dim.symbol)
                               ? static_cast<int>(request.assumptions.dimensions.at(dim.symbol))
                               : -1);
            form->addRow(plainLabel(dim.symbol), size);
        }
    }
    for (const InputRow& row : m_rows | std::views::filter(&InputRow::shape)) {
        row.shape->setPlaceholderText(tr("such as 1x3x224x224"));
        if (const auto shape = request.assumptions.inputShapes.find(row.name);
            shape != request.assumptions.inputShapes.end())
            row.shape->setText(qs(toString(shape->second)));
        form->addRow(plainLabel(tr("Shape of %1").arg(qs(row.name)).toStdString()), row.shape);
    }
    return group;
}

QWidget* InputsDialog::makeImages()
{
    const Preprocessing& now = m_document.request().inputs.preprocessing;
    auto* group = new QGroupBox(tr("Images are resized to the input, and become (pixel × scale − mean) / deviation"));
    auto* form = new QFormLayout(group);
    m_channelOrder = new QComboBox;
    m_channelOrder->setObjectName("channelOrder");
    m_channelOrder->addItems({"RGB", "BGR"});
    m_channelOrder->setCurrentIndex(now.bgr ? 1 : 0);
    form->addRow(tr("Channels"), m_channelOrder);
    form->addRow(tr("Scale"), m_scale = new QLineEdit(
                                  now.scale == Preprocessing().scale ? "1/255" : qs(formatted("{}", now.scale))));
    form->addRow(tr("Mean"), m_mean = new QLineEdit(qs(joined(now.mean))));
    form->addRow(tr("Deviation"), m_deviation = new QLineEdit(qs(joined(now.deviation))));
    return group;
}

void InputsDialog::accept()
{
    Request request = m_document.request();
    try {
        request.inputs = {
            {},
            {m_channelOrder->currentIndex() == 1, numbersIn(m_scale)[0], numbersIn(m_mean), numbersIn(m_deviation)},
            m_seed->text().toULongLong()};
        for (const QString& path : m_allInputs->text().split(pathSeparator, Qt::SkipEmptyParts))
            request.inputs.files.push_back(path.trimmed().toStdString());
        for (const InputRow& row : m_rows) {
            if (!row.file->text().isEmpty())
                request.inputs.files.push_back(row.name + "=" + row.file->text().toStdString());
            request.assumptions.inputShapes.erase(row.name);
            const std::string text = row.shape ? row.shape->text().trimmed().toStdString() : "";
            if (!text.empty() && !parseShape(text))
                throw Error("{}", tr("'%1' is not a shape like 1x3x224x224").arg(qs(text)).toStdString());
            if (!text.empty())
                request.assumptions.inputShapes[row.name] = *parseShape(text);
        }
    } catch (const Error& failure) {
        m_error->setText(failure.what());
        return;
    }
    request.assumptions.dimensions.clear();
    for (const auto& [symbol, size] : m_dimensions) {
        if (size->value() >= 0)
            request.assumptions.dimensions[symbol] = size->value();
    }
    m_document.changeRequest([&](Request& current) { current = request; });
    QDialog::accept();
}

} // namespace opscope
