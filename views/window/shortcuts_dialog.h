#pragma once

class QMenuBar;
class QWidget;

namespace opscope {

/// Lists the menus' own shortcuts, so that the list cannot go stale.
void showShortcuts(const QMenuBar& menus, QWidget* parent);

} // namespace opscope
