#pragma once

#include "views/state/run_controller.h"

#include <QWidget>

namespace opscope {

/// Relative error along the order of execution: the accumulated as a line, the isolated as dots.
class ErrorChart : public QWidget {
    Q_OBJECT

public:
    explicit ErrorChart(const RunController& run, QWidget* parent = nullptr);
    void setCurrent(std::optional<size_t> layer);

signals:
    void layerChosen(size_t layer);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override { mousePressEvent(event); }

private:
    QRectF plotArea() const;
    /// How many layers the axis has room for. While a run goes on, that is more than there are yet.
    double span() const;
    double xOf(size_t layer) const;

    const RunController& m_run;
    std::optional<size_t> m_current;
};

} // namespace opscope
