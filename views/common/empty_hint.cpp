#include "views/common/empty_hint.h"

#include <QLabel>
#include <QVBoxLayout>

namespace opscope {

void addEmptyHint(QAbstractItemView* view, const QString& text)
{
    auto* hint = new QLabel(text);
    hint->setObjectName("emptyHint");
    hint->setAlignment(Qt::AlignCenter);
    hint->setWordWrap(true);
    hint->setForegroundRole(QPalette::PlaceholderText);
    (new QVBoxLayout(view->viewport()))->addWidget(hint);

    const QAbstractItemModel* model = view->model();
    const auto update = [hint, model] { hint->setVisible(model->rowCount() == 0); };
    QObject::connect(model, &QAbstractItemModel::rowsInserted, hint, update);
    QObject::connect(model, &QAbstractItemModel::rowsRemoved, hint, update);
    QObject::connect(model, &QAbstractItemModel::modelReset, hint, update);
    QObject::connect(model, &QAbstractItemModel::layoutChanged, hint, update);
    update();
}

} // namespace opscope
