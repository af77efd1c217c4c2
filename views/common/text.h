#pragma once

#include "core/system/formatted.h"

#include <QString>

#include <filesystem>

namespace opscope {

inline QString qs(std::string_view text)
{
    return QString::fromUtf8(text);
}

/// For rich text, where a name from a model must stay a name.
inline QString escaped(std::string_view text)
{
    return qs(text).toHtmlEscaped();
}

/// Qt guesses whether a tooltip is rich text, so every tooltip is made rich, and escaped.
inline QString tooltipOf(const QString& text)
{
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

/// For menus and tabs, where an ampersand would mark a shortcut.
inline QString menuText(std::string_view text)
{
    return qs(text).replace('&', "&&");
}

inline std::filesystem::path pathOf(const QString& text)
{
    return text.toStdString();
}

} // namespace opscope
