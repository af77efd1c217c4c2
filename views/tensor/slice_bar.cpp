#include "views/tensor/slice_bar.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QSpinBox>

namespace opscope {

SliceBar::SliceBar(QWidget* parent)
    : QWidget(parent), m_layout(new QHBoxLayout(this)), m_rows(new QComboBox), m_columns(new QComboBox)
{
    m_layout->setContentsMargins({});
    m_rows->setToolTip(tr("The axis that runs down"));
    m_columns->setToolTip(tr("The axis that runs across"));
    for (QComboBox* box : {m_rows, m_columns}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        m_layout->addWidget(box);
        connect(box, &QComboBox::activated, this, [this, box](int index) {
            auto [chosen, other] =
                box == m_rows ? std::tie(m_rowAxis, m_columnAxis) : std::tie(m_columnAxis, m_rowAxis);
            const int64_t before = std::exchange(chosen, index - 1);
            if (other == chosen)
                other = before;
            refresh();
        });
    }
}

QString SliceBar::nameOf(int64_t axis) const
{
    return m_format.isKnown() ? QString(QLatin1Char(m_format.axes[axis])) : tr("axis %1").arg(axis);
}

void SliceBar::setShape(const Shape& shape, const Format& format)
{
    if (shape == m_shape && format == m_format)
        return;
    m_shape = shape;
    m_format = format;
    m_indices.assign(shape.size(), 0);
    std::tie(m_rowAxis, m_columnAxis) = naturalAxes(shape, format);
    qDeleteAll(std::exchange(m_spinners, {}));
    for (const auto& [box, arrow] : {std::pair(m_rows, QString("↓ ")), {m_columns, QString("→ ")}}) {
        box->clear();
        box->addItem(arrow + tr("none"));
        for (int64_t axis = 0; axis < std::ssize(shape); ++axis)
            box->addItem(arrow + nameOf(axis));
    }
    for (int64_t axis = 0; axis < std::ssize(shape); ++axis) {
        QSpinBox* spinner = m_spinners.emplace_back(new QSpinBox);
        spinner->setRange(0, static_cast<int>(std::clamp<int64_t>(shape[axis] - 1, 0, INT_MAX)));
        spinner->setPrefix(nameOf(axis) + " = ");
        m_layout->addWidget(spinner);
        connect(spinner, &QSpinBox::valueChanged, this, [this, axis](int index) {
            if (std::exchange(m_indices[axis], index) != index)
                emit changed();
        });
    }
    refresh();
}

Slice SliceBar::sliceWithout(int64_t axis) const
{
    Shape indices = m_indices;
    indices[axis] = 0;
    if (axis != m_rowAxis && axis != m_columnAxis)
        return {m_shape, m_rowAxis, m_columnAxis, indices};
    return {m_shape, -1, axis == m_rowAxis ? m_columnAxis : m_rowAxis, indices};
}

void SliceBar::setIndices(const Shape& indices)
{
    m_indices = indices;
    refresh();
}

void SliceBar::refresh()
{
    m_rows->setCurrentIndex(static_cast<int>(m_rowAxis + 1));
    m_columns->setCurrentIndex(static_cast<int>(m_columnAxis + 1));
    for (const auto [axis, spinner] : m_spinners | std::views::enumerate) {
        spinner->setValue(static_cast<int>(m_indices[axis]));
        spinner->setVisible(axis != m_rowAxis && axis != m_columnAxis && m_shape[axis] > 1);
    }
    emit changed();
}

} // namespace opscope
