#include "views/tensor/tensor_viewer.h"

#include "core/dumps/npy.h"
#include "core/report/text_report.h"
#include "core/system/output_file.h"
#include "core/tensor/layout.h"
#include "views/common/text.h"
#include "views/tensor/heat_map.h"
#include "views/tensor/slice_bar.h"
#include "views/tensor/tensor_plot.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QListView>
#include <QPushButton>
#include <QStackedWidget>
#include <QStandardItemModel>
#include <QTableView>
#include <QVBoxLayout>

namespace opscope {
namespace {

/// The first tensor in a sequence or optional.
const Datum& tensorIn(const Datum& datum)
{
    return datum.items().empty() ? datum : tensorIn(datum.items()[0]);
}

/// The same buffer, taken to be in another layout.
Tensor readAs(const Tensor& tensor, Layout layout)
{
    const Tensor flat = tensor.reshaped({tensor.count()});
    return fittingBlock(flat.shape(), tensor.shape(), layout) ? fromLayout(flat, layout, tensor.shape()) : tensor;
}

QStringList factsOf(const TensorSet& tensors)
{
    const auto figure = [](double value) { return QString::number(value, 'g', 4); };
    const Statistics& ours = tensors.statistics(Side::Ours);
    const Metrics& metrics = tensors.deviation().metrics;
    QStringList parts{qs(toString(tensors.exact(Side::Ours)) + " " + tensors.format().name()),
                      TensorViewer::tr("%1 to %2, mean %3").arg(figure(ours.min), figure(ours.max), figure(ours.mean))};
    if (ours.nans + ours.infs > 0)
        parts << TensorViewer::tr("%1 NaN (magenta), %2 inf (cyan)").arg(ours.nans).arg(ours.infs);
    if (tensors.hasReference())
        parts << TensorViewer::tr("%1, largest difference %2").arg(qs(summaryOf(metrics)), figure(metrics.maxAbs));
    if (!metrics.incomparable.empty())
        parts << qs(metrics.incomparable);
    return parts;
}

} // namespace

TensorViewer::TensorViewer(Workers workers, QWidget* parent)
    : QWidget(parent), m_workers(std::move(workers)), m_summary(new QLabel), m_pages(new QStackedWidget)
{
    m_summary->setTextFormat(Qt::PlainText);
    m_summary->setObjectName("tensorSummary");
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_controls = new QWidget;
    m_controls->setLayout(makeControls());
    m_controls->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    makePages();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 4, 6, 2);
    layout->setSpacing(2);
    layout->addWidget(m_controls);
    layout->addWidget(m_pages, 1);
    layout->addWidget(m_summary);
    connect(&m_worker, &JobQueue::failed, this, &TensorViewer::displayMessage);
    connect(&m_saver, &JobQueue::failed, m_summary, &QLabel::setText);
    displayMessage({});
}

QLayout* TensorViewer::makeControls()
{
    m_mode = new QComboBox;
    m_mode->setObjectName("tensorMode");
    m_mode->addItems({tr("Heat map"), tr("All channels"), tr("RGB image"), tr("Values"), tr("Histogram"),
                      tr("Error by channel"), tr("Against reference")});
    m_side = new QComboBox;
    m_side->addItems({titleOf(Side::Ours), titleOf(Side::Reference), titleOf(Side::Difference)});
    m_readAs = new QComboBox;
    m_readAs->setObjectName("readAs");
    m_readAs->setToolTip(tr("Take our buffer to be in another layout"));
    m_readAs->addItems({tr("Read as it is"), tr("Read as channels last"), tr("Read as channels first"),
                        tr("Read as NC1HWC0"), tr("Read as FRACTAL_Z"), tr("Read as FRACTAL_NZ")});
    m_worstFirst = new QCheckBox(tr("Worst first"));
    m_worst = new QPushButton(tr("Worst element"));
    m_worst->setObjectName("worstElement");
    m_sliceBar = new SliceBar;
    auto* saveButton = new QPushButton(tr("Save…"));
    saveButton->setObjectName("saveTensor");
    saveButton->setToolTip(tr("Save the tensor as an .npy file"));
    m_worst->setToolTip(tr("Go to the element that differs most"));
    m_mode->setToolTip(tr("How to show the tensor"));

    auto* layout = new QHBoxLayout;
    layout->setContentsMargins({});
    for (QWidget* control : std::initializer_list<QWidget*>{m_mode, m_side, m_worstFirst, m_sliceBar})
        layout->addWidget(control);
    layout->addStretch();
    for (QWidget* control : std::initializer_list<QWidget*>{m_readAs, m_worst, saveButton})
        layout->addWidget(control);
    connect(m_mode, &QComboBox::currentIndexChanged, this, &TensorViewer::refresh);
    connect(m_side, &QComboBox::currentIndexChanged, this, &TensorViewer::refresh);
    connect(m_worstFirst, &QCheckBox::toggled, this, &TensorViewer::refresh);
    connect(m_sliceBar, &SliceBar::changed, this, &TensorViewer::refresh);
    connect(m_readAs, &QComboBox::activated, this, &TensorViewer::prepare);
    connect(m_worst, &QPushButton::clicked, this, &TensorViewer::jumpToWorst);
    connect(saveButton, &QPushButton::clicked, this, &TensorViewer::save);
    return layout;
}

void TensorViewer::addControl(QWidget* control)
{
    auto* layout = static_cast<QHBoxLayout*>(m_controls->layout());
    layout->insertWidget(layout->indexOf(m_readAs), control);
}

void TensorViewer::makePages()
{
    auto* grid = new QListView;
    grid->setModel(&m_channels);
    grid->setViewMode(QListView::IconMode);
    grid->setMovement(QListView::Static);
    grid->setResizeMode(QListView::Adjust);
    grid->setUniformItemSizes(true);
    grid->setGridSize({ChannelGridModel::thumbnailSize + 24, ChannelGridModel::thumbnailSize + 26});
    connect(grid, &QListView::activated, this,
            [this](const QModelIndex& index) { showChannel(m_channels.channelAt(index)); });
    auto* table = new QTableView;
    table->setModel(&m_values);
    table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);

    m_heatMap = new HeatMap(false);
    m_image = new HeatMap(true);
    for (QWidget* page : std::initializer_list<QWidget*>{m_heatMap, grid, m_image, table})
        m_pages->addWidget(page);
    for (const auto kind : {TensorPlot::Kind::Histogram, TensorPlot::Kind::ChannelErrors, TensorPlot::Kind::Scatter}) {
        m_pages->addWidget(m_plots.emplace_back(new TensorPlot(kind)));
        connect(m_plots.back(), &TensorPlot::channelChosen, this, &TensorViewer::showChannel);
    }
    for (const HeatMap* map : {m_heatMap, m_image})
        connect(map, &HeatMap::pointedAt, this, &TensorViewer::describeElement);
}

void TensorViewer::display(const QString& name, const Format& format, std::function<std::pair<Datum, Datum>()> read)
{
    if (name != m_name)
        m_readAs->setCurrentIndex(0);
    std::tie(m_name, m_format, m_read) = std::tuple(name, format, std::move(read));
    prepare();
}

void TensorViewer::displayMessage(const QString& message)
{
    m_worker.cancel();
    m_read = nullptr;
    adopt(nullptr);
    m_summary->setText(message);
}

void TensorViewer::prepare()
{
    m_worker.replace([this, read = m_read, format = m_format, layout = static_cast<Layout>(m_readAs->currentIndex()),
                      workers = m_workers](const JobQueue::Context& job) {
        const auto [ours, reference] = read();
        if (!tensorIn(ours).isTensor()) {
            job.deliver([this, text = qs(toString(ours))] {
                displayMessage(tr("There is no tensor to show: it is %1.").arg(text));
            });
            return;
        }
        const Tensor& tensor = tensorIn(ours).tensor();
        job.deliver([this, tensors = std::make_shared<const TensorSet>(
                               layout == Layout::Plain ? tensor : readAs(tensor, layout), tensorIn(reference), format,
                               workers)] { adopt(tensors); });
    });
}

void TensorViewer::adopt(TensorSetPtr tensors)
{
    const bool hasNewShape = tensors && (!m_tensors || m_tensors->shape() != tensors->shape());
    m_tensors = std::move(tensors);
    m_controls->setEnabled(m_tensors != nullptr);
    if (m_tensors) {
        const QSignalBlocker blocked(m_sliceBar);
        m_sliceBar->setShape(m_tensors->shape(), m_tensors->format());
        const Metrics& metrics = m_tensors->deviation().metrics;
        if (hasNewShape && metrics.worstElement >= 0 && metrics.count == elementCount(m_tensors->shape()))
            m_sliceBar->setIndices(coordinatesOf(metrics.worstElement, m_tensors->shape()));
        describeElement(-1);
    }
    refresh();
}

Side TensorViewer::side() const
{
    return m_tensors && m_tensors->hasReference() ? static_cast<Side>(m_side->currentIndex()) : Side::Ours;
}

void TensorViewer::refresh()
{
    const bool hasReference = m_tensors && m_tensors->hasReference();
    const std::optional<int64_t> channelAxis = m_tensors ? m_tensors->channelAxis() : std::nullopt;
    const std::array isPossible{true,
                                channelAxis.has_value(),
                                channelAxis && m_tensors->shape()[*channelAxis] == 3,
                                true,
                                true,
                                hasReference && channelAxis,
                                hasReference};
    for (const auto [index, possible] : isPossible | std::views::enumerate)
        static_cast<QStandardItemModel*>(m_mode->model())->item(static_cast<int>(index))->setEnabled(possible);
    const auto mode = static_cast<Mode>(isPossible[m_mode->currentIndex()] ? m_mode->currentIndex() : Heat);

    const Slice slice = m_tensors ? m_sliceBar->slice() : Slice();
    const Slice ofFirstChannel = channelAxis ? m_sliceBar->sliceWithout(*channelAxis) : Slice();
    const auto shownIn = [&](Mode page) { return mode == page ? m_tensors : nullptr; };
    m_heatMap->display(m_tensors, slice);
    m_image->display(shownIn(Image), ofFirstChannel);
    m_values.display(shownIn(Values), slice, side());
    m_channels.display(shownIn(Channels), ofFirstChannel, side(), m_worstFirst->isChecked());
    for (TensorPlot* plot : m_plots)
        plot->display(m_tensors);
    m_pages->setCurrentIndex(mode);
    m_side->setVisible(hasReference && (mode == Channels || mode == Values));
    m_worstFirst->setVisible(hasReference && mode == Channels);
    m_sliceBar->setVisible(m_tensors && mode <= Values);
    m_worst->setEnabled(hasReference && m_tensors->deviation().metrics.worstElement >= 0 &&
                        m_tensors->deviation().metrics.count == elementCount(m_tensors->shape()));
}

void TensorViewer::showChannel(int64_t channel)
{
    Shape indices = m_sliceBar->indices();
    indices[*m_tensors->channelAxis()] = channel;
    m_mode->setCurrentIndex(Heat);
    m_sliceBar->setIndices(indices);
}

void TensorViewer::jumpToWorst()
{
    const Shape worst = coordinatesOf(m_tensors->deviation().metrics.worstElement, m_tensors->shape());
    m_sliceBar->setIndices(worst);
    const auto [row, column] = m_sliceBar->slice().cellOf(worst);
    if (auto* table = qobject_cast<QTableView*>(m_pages->currentWidget()))
        table->setCurrentIndex(m_values.index(static_cast<int>(row), static_cast<int>(column)));
    else
        m_mode->setCurrentIndex(Heat);
    m_heatMap->focusOn(row, column);
}

void TensorViewer::describeElement(int64_t offset)
{
    if (!m_tensors)
        return;
    QString text = m_name + "  ·  " +
                   (offset < 0 ? factsOf(*m_tensors).join("  ·  ")
                               : qs(formatted("[{}]", joined(coordinatesOf(offset, m_tensors->shape())))));
    for (const Side shown : offset < 0 ? std::vector<Side>() : m_tensors->sides())
        text += "  ·  " + titleOf(shown) + " " + qs(m_tensors->exactText(shown, offset));
    m_summary->setText(text);
}

void TensorViewer::save()
{
    const Side saved = m_side->isVisible() ? side() : Side::Ours;
    const QString path = QFileDialog::getSaveFileName(this, tr("Save “%1”").arg(titleOf(saved)), "tensor.npy",
                                                      tr("NumPy arrays (*.npy)"));
    if (!path.isEmpty() && m_tensors)
        m_saver.post([tensors = m_tensors, saved, path](const JobQueue::Context&) {
            writeFile(pathOf(path), encodeNpy(tensors->exact(saved)));
        });
}

} // namespace opscope
