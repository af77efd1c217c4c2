#pragma once

#include "views/state/run_controller.h"

#include <QAbstractTableModel>
#include <QIcon>

namespace opscope {

/// A row for each layer of the run.
class LayerModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : uint8_t {
        Order,
        Verdict,
        Type,
        Name,
        Accumulated,
        Isolated,
        Cosine,
        Largest,
        Size,
        Device,
        Time,
        Reference,
        ColumnCount
    };
    /// Numbers sort as numbers.
    static constexpr int sortRole = Qt::UserRole;

    explicit LayerModel(const RunController& run, QObject* parent = nullptr);

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : m_rows; }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : ColumnCount; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void follow(size_t firstChanged);
    QString textOf(const Layer& layer, int row, int column) const;

    const RunController& m_run;
    int m_rows = 0;
    mutable std::map<Status, QIcon> m_icons;
};

} // namespace opscope
