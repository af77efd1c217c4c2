#pragma once

#include <QAbstractItemView>

namespace opscope {

/// Shows a line in the middle of a view whenever it has no rows. Its model must be set already.
void addEmptyHint(QAbstractItemView* view, const QString& text);

} // namespace opscope
