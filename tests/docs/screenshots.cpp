// Makes the manual's pictures from the bundled examples, at the smallest screen that the window is meant for.

#include "app/process.h"
#include "views/common/flat_style.h"
#include "views/common/translation.h"
#include "views/window/main_window.h"

#include <QtWidgets>

using namespace opscope;

namespace {

class Photographer {
public:
    explicit Photographer(const QString& folder) : m_folder(folder)
    {
        m_window.resize(1366, 700);
        m_window.show();
    }

    /// Chooses the menu item of this name.
    void choose(const QString& name)
    {
        const auto actions = m_window.findChildren<QAction*>();
        (*std::ranges::find_if(actions, [&](const QAction* action) {
            return action->text() == name && !action->isCheckable();
        }))->trigger();
        settle();
    }

    void take(const char* name)
    {
        settle();
        if (!m_window.grab().save(m_folder.filePath(name)))
            throw Error("{}: cannot be written", name);
    }

private:
    void settle()
    {
        QEventLoop loop;
        do {
            QTimer::singleShot(200, &loop, &QEventLoop::quit);
            loop.exec();
        } while (m_window.isBusy());
    }

    QDir m_folder;
    Document m_document{startEnvironment()};
    MainWindow m_window{m_document};
};

} // namespace

int main(int count, char** arguments)
try {
    const QTemporaryDir settings; // The user's own layout and recent files stay out of the pictures.
    qputenv("XDG_CONFIG_HOME", settings.path().toLocal8Bit());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QApplication application(count, arguments);
    const QString folder = QApplication::arguments().value(1, ".");
    installTranslation(&application);
    QApplication::setStyle(new FlatStyle);
    MainWindow::applyTheme();

    Photographer photographer(folder);
    photographer.take("welcome.png");
    photographer.choose(Example::all()[0].title);
    photographer.take("layout-fault.png");
    photographer.choose(MainWindow::tr("Tensor"));
    photographer.take("tensor.png");
    photographer.choose(Example::all()[2].title);
    photographer.choose(MainWindow::tr("Instructions"));
    photographer.take("overflow.png");
    return 0;
} catch (const std::exception& failure) {
    return reportFailure(failure);
}
