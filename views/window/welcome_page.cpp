#include "views/window/welcome_page.h"

#include "views/window/file_commands.h"

#include <QFileInfo>

namespace opscope {

QString WelcomePage::compose()
{
    QString recent;
    for (const QString& path : FileCommands::recentFiles()) {
        if (const QFileInfo file(path); file.exists())
            recent += row(link(file.fileName().toHtmlEscaped(), [this, path] { m_files.open(path); }),
                          dim(file.path().toHtmlEscaped()));
    }
    return "<table align=center width=560 style='margin-top:90px'><tr><td>"
           "<p style='font-size:30px; font-weight:600'>" +
           picture(Theme(palette()).icon("opscope").pixmap(40).toImage()) + "&nbsp;opscope</p><p>" +
           dim(tr("Find where an ONNX model goes wrong, and why.")) +
           "</p><p style='margin-top:22px; font-size:large'>" +
           link(tr("Open a model…"), [this] { m_files.chooseAndOpen(); }) + "</p><p>" +
           dim(tr("Or drop one here. Then press F5 to check every layer.")) + "</p>" +
           (recent.isEmpty() ? "" : heading(tr("Recent")) + table(recent)) + "</td></tr></table>";
}

} // namespace opscope
