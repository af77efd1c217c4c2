#pragma once

#include <QLocale>

namespace opscope {

/// Puts the window and Qt's own dialogs into this language, if there is a translation, for as long as `owner` lives.
void installTranslation(QObject* owner, const QLocale& locale = {});

} // namespace opscope
