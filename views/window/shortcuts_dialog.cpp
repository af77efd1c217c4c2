#include "views/window/shortcuts_dialog.h"

#include <QDialog>
#include <QHeaderView>
#include <QMenuBar>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace opscope {
namespace {

void addShortcuts(const QMenu& menu, QTreeWidgetItem* group)
{
    for (const QAction* action : menu.actions()) {
        if (action->menu())
            addShortcuts(*action->menu(), group);
        else if (!action->shortcut().isEmpty())
            group->addChild(
                new QTreeWidgetItem({action->iconText(), action->shortcut().toString(QKeySequence::NativeText)}));
    }
}

} // namespace

void showShortcuts(const QMenuBar& menus, QWidget* parent)
{
    auto* list = new QTreeWidget;
    list->setObjectName("shortcutList");
    list->setColumnCount(2);
    list->setHeaderHidden(true);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    for (const QAction* menu : menus.actions())
        addShortcuts(*menu->menu(), new QTreeWidgetItem(list, {menu->iconText()}));
    list->expandAll();

    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(QObject::tr("Keyboard shortcuts"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    (new QVBoxLayout(dialog))->addWidget(list);
    dialog->resize(440, 600);
    dialog->show();
}

} // namespace opscope
