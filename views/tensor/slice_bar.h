#pragma once

#include "views/tensor/tensor_set.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QSpinBox;

namespace opscope {

/// Chooses the two axes to show, and an index on each of the others.
class SliceBar : public QWidget {
    Q_OBJECT

public:
    explicit SliceBar(QWidget* parent = nullptr);

    /// Keeps the choice if the shape and format are as before.
    void setShape(const Shape& shape, const Format& format);
    Slice slice() const { return {m_shape, m_rowAxis, m_columnAxis, m_indices}; }
    /// At index 0 of an axis, which does not count as one of the two even if it was chosen.
    Slice sliceWithout(int64_t axis) const;
    void setIndices(const Shape& indices);
    const Shape& indices() const { return m_indices; }

signals:
    void changed();

private:
    QString nameOf(int64_t axis) const;
    void refresh();

    Shape m_shape{-1};
    Format m_format;
    Shape m_indices;
    int64_t m_rowAxis = -1;
    int64_t m_columnAxis = -1;
    QHBoxLayout* m_layout;
    QComboBox* m_rows;
    QComboBox* m_columns;
    std::vector<QSpinBox*> m_spinners;
};

} // namespace opscope
