#pragma once

#include "tests/support/examples.h"
#include "views/common/rich_page.h"
#include "views/common/text.h"
#include "views/window/main_window.h"

#include <QAbstractItemModelTester>
#include <QTest>
#include <QtWidgets>

namespace opscope {

/// The real window, driven as a user drives it.
class WindowDriver : public QObject {
protected:
    /// A new window, with nothing open.
    void start()
    {
        quit();
        QCoreApplication::setOrganizationName("opscope-tests");
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, qs((m_scratch / "settings").native()));
        m_document = std::make_unique<Document>(testEnvironment());
        m_window = std::make_unique<MainWindow>(*m_document);
        for (const char* view : {"layerTable", "outline"})
            new QAbstractItemModelTester(child<QTreeView>(view)->model(), child<QTreeView>(view));
        m_window->show();
        activate();
    }

    void startOnTheFaultyModel()
    {
        m_faulty = {.model = m_scratch.model("wrong.onnx", classifierWithWrongPads()),
                    .reference = m_scratch.model("right.onnx", classifier)};
        start();
        open(m_faulty);
    }

    void quit()
    {
        m_window.reset();
        m_document.reset();
    }

    void settle()
    {
        for (int round = 0; round < 2; ++round) { // One piece of work may start another.
            QCoreApplication::processEvents();
            QTRY_VERIFY_WITH_TIMEOUT(!m_window->isBusy(), 60000);
        }
    }

    void open(const Request& request)
    {
        m_document->open(request);
        settle();
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        QTest::keyClick(m_window->windowHandle(), key, modifiers);
        settle();
    }

    template <class Widget>
    Widget* child(const char* name = nullptr) const
    {
        return m_window->findChild<Widget*>(name);
    }

    NodeId node(const char* label) const { return findNode(m_document->model(), label).id; }
    std::string next() const
    {
        return m_window->run().site() ? describe(m_document->model(), *m_window->run().site()) : "nothing";
    }
    QString culprits() const { return culpritsOf(m_window->run().results()); }

    const Overlay::Marks& marksOf(const char* label) const
    {
        const GraphView& graph = m_window->graph();
        return graph.overlay().boxes.at(graph.boxOf(node(label)) - graph.scene()->drawing().boxes.data());
    }

    QPoint pointOn(const char* label) const
    {
        GraphView& graph = m_window->graph();
        graph.reveal(toQt(graph.boxOf(node(label))->rect));
        return graph.toView(toQt(graph.boxOf(node(label))->rect).center()).toPoint();
    }

    void click(const char* label)
    {
        QTest::mouseClick(&m_window->graph(), Qt::LeftButton, {}, pointOn(label));
        settle();
    }

    static void clickLink(RichPage* page, const QString& text)
    {
        QTRY_VERIFY(!page->isAboutToChange() && !page->document()->find(text).isNull());
        QTextCursor cursor = page->document()->find(text);
        cursor.setPosition(cursor.selectionStart() + 1);
        page->setTextCursor(cursor);
        QTest::mouseClick(page->viewport(), Qt::LeftButton, {}, page->cursorRect(cursor).center());
    }

    /// Types into the next dialog that opens, and presses Enter.
    void answerWith(const QString& text)
    {
        auto* timer = new QTimer(m_window.get());
        connect(
            timer, &QTimer::timeout, this,
            [timer, text] {
                if (QWidget* dialog = QApplication::activeModalWidget()) {
                    delete timer;
                    QWidget* field = dialog->focusWidget();
                    if (const auto* box = qobject_cast<QComboBox*>(field); !box || box->isEditable())
                        QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
                    QTest::keyClicks(field, text);
                    QTest::keyClick(field, Qt::Key_Return);
                }
            },
            Qt::QueuedConnection);
        timer->start(20);
    }

    void pressAndAnswer(Qt::Key key, Qt::KeyboardModifiers modifiers, const QString& text)
    {
        answerWith(text);
        press(key, modifiers);
        activate();
    }

    /// Opens a menu and chooses from it, by their underlined letters.
    void chooseAndAnswer(Qt::Key menu, Qt::Key item, const std::filesystem::path& path)
    {
        answerWith(qs(path.native()));
        QTest::keyClick(m_window->windowHandle(), menu, Qt::AltModifier);
        QTRY_VERIFY(QApplication::activePopupWidget());
        QTest::keyClick(QApplication::activePopupWidget(), item);
        settle();
        activate();
    }

    void activate()
    {
        m_window->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
    }

    Scratch m_scratch;
    Request m_faulty;
    std::unique_ptr<Document> m_document;
    std::unique_ptr<MainWindow> m_window;
};

} // namespace opscope
