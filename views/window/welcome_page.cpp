#include "views/window/welcome_page.h"

#include "views/window/file_commands.h"

#include <QFileInfo>

namespace opscope {

QString WelcomePage::cardOf(const Example& example)
{
    const auto open = [this, example] { m_files.openExample(example); };
    return QString("<td width=33% bgcolor='%1' style='padding:14px; border:1px solid %2'>")
               .arg(Theme(palette()).canvas().name(), Theme(palette()).border().name()) +
           "<p style='font-size:large; font-weight:600'>" + link(example.title, open) + "</p><p>" +
           link(dim(example.description), open) + "</p></td>";
}

QString WelcomePage::compose()
{
    QStringList cards;
    for (const Example& example : Example::all())
        cards << cardOf(example);
    QString recent;
    for (const QString& path : FileCommands::recentFiles()) {
        if (const QFileInfo file(path); file.exists())
            recent += row(link(file.fileName().toHtmlEscaped(), [this, path] { m_files.open(path); }),
                          dim(file.path().toHtmlEscaped()));
    }
    const auto section = [](const QString& title) {
        return "<p style='margin-top:36px; font-weight:600'>" + title + "</p>";
    };
    return "<table align=center width=720 style='margin-top:100px'><tr><td>"
           "<p style='font-size:30px; font-weight:600'>" +
           picture(Theme(palette()).icon("opscope").pixmap(40).toImage()) + "&nbsp;opscope</p><p>" +
           dim(tr("Find where an ONNX model goes wrong, and why.")) +
           "</p><p style='margin-top:26px; font-size:large; font-weight:600'>" +
           link(tr("Open a model…"), [this] { m_files.chooseAndOpen(); }) + "</p><p>" +
           dim(tr("Or drop one here. Then press F5 to check every layer.")) + "</p>" +
           section(tr("Or watch it find a fault")) + "<table width=100% cellspacing=0 style='margin-top:10px'><tr>" +
           cards.join("<td width=12></td>") + "</tr></table>" +
           (recent.isEmpty() ? "" : section(tr("Recent")) + table(recent)) + "</td></tr></table>";
}

} // namespace opscope
