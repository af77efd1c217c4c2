#include "views/common/translation.h"

#include <QCoreApplication>
#include <QLibraryInfo>
#include <QTranslator>

namespace opscope {

void installTranslation(QObject* owner, const QLocale& locale)
{
    // Qt's dialogs follow only where ours do, as half a translation is worse than none.
    for (const auto& [name, folder] :
         {std::pair("opscope", QString(":/i18n")), {"qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath)}}) {
        auto* translator = new QTranslator(owner);
        if (!translator->load(locale, name, "_", folder))
            return;
        QCoreApplication::installTranslator(translator);
    }
}

} // namespace opscope
