#pragma once

#include "views/common/job_queue.h"
#include "views/tensor/tensor_models.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QPushButton;
class QStackedWidget;

namespace opscope {

class HeatMap;
class SliceBar;
class TensorPlot;

/// Shows a tensor beside its reference, in every way that there is. It does not know where they come from.
class TensorViewer : public QWidget {
    Q_OBJECT

public:
    enum Mode : uint8_t { Heat, Channels, Image, Values, Histogram, ChannelErrors, Scatter };

    explicit TensorViewer(Workers workers, QWidget* parent = nullptr);

    /// `read` gives ours and the reference, and is called on a worker.
    void display(const QString& name, const Format& format, std::function<std::pair<Datum, Datum>()> read);
    void displayMessage(const QString& message);
    /// Null while there is nothing to show.
    const TensorSetPtr& tensors() const { return m_tensors; }

protected:
    void addControl(QWidget* control);

private:
    QLayout* makeControls();
    void makePages();
    void prepare();
    void adopt(TensorSetPtr tensors);
    void refresh();
    void showChannel(int64_t channel);
    void jumpToWorst();
    void describeElement(int64_t offset);
    void save();
    Side side() const;

    Workers m_workers;
    QString m_name;
    Format m_format;
    std::function<std::pair<Datum, Datum>()> m_read;
    TensorSetPtr m_tensors;

    QWidget* m_controls = nullptr;
    QComboBox* m_mode = nullptr;
    QComboBox* m_side = nullptr;
    QComboBox* m_readAs = nullptr;
    QCheckBox* m_worstFirst = nullptr;
    QPushButton* m_worst = nullptr;
    SliceBar* m_sliceBar = nullptr;
    QLabel* m_summary;
    QStackedWidget* m_pages;
    HeatMap* m_heatMap = nullptr;
    HeatMap* m_image = nullptr;
    std::vector<TensorPlot*> m_plots;
    ValueTableModel m_values;
    ChannelGridModel m_channels;
    JobQueue m_worker;
    JobQueue m_saver; ///< Apart, as showing another tensor must not cancel a save.
};

} // namespace opscope
