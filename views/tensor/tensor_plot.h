#pragma once

#include "views/tensor/tensor_set.h"

#include <QWidget>

namespace opscope {

/// A chart of a whole tensor against its reference.
class TensorPlot : public QWidget {
    Q_OBJECT

public:
    enum class Kind : uint8_t { Histogram, ChannelErrors, Scatter };

    explicit TensorPlot(Kind kind, QWidget* parent = nullptr) : QWidget(parent), m_kind(kind) {}
    void display(TensorSetPtr tensors);

signals:
    void channelChosen(qint64 channel);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    QRectF plotArea() const;
    void paintAxes(QPainter& painter, std::pair<double, double> x, std::pair<double, double> y,
                   const QString& caption) const;
    void paintHistograms(QPainter& painter) const;
    void paintChannelErrors(QPainter& painter) const;
    void paintScatter(QPainter& painter) const;

    Kind m_kind;
    TensorSetPtr m_tensors;
};

} // namespace opscope
