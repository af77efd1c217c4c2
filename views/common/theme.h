#pragma once

#include "core/compare/layer.h"
#include "core/semantics/catalogue.h"

#include <QFont>
#include <QIcon>
#include <QPalette>

class QPainter;

namespace opscope {

/// The colours that go with a palette, light or dark.
class Theme {
public:
    explicit Theme(const QPalette& palette) : m_isDark(palette.window().color().lightness() < 128) {}
    static QPalette palette(bool isDark);

    QColor canvas() const { return pick(0xf7f8fa, 0x191b20); }
    QColor card() const { return pick(0xffffff, 0x272a32); }
    QColor border() const { return pick(0xc3c8d1, 0x484e5b); }
    QColor wire() const { return pick(0x8790a0, 0x77808f); }
    QColor text() const { return pick(0x1f2430, 0xe6e8ec); }
    QColor dimText() const { return pick(0x5d6675, 0xa0a7b4); }
    QColor accent() const { return pick(0x2f6fe4, 0x6ea1ff); }
    QColor cursor() const { return pick(0xe0a000, 0xffcb3d); }
    QColor of(Category category) const;
    QColor of(Status status) const;

    /// A status as a shape, so that it reads without its colour.
    void paintMark(QPainter& painter, const QRectF& rect, Status status) const;
    QIcon markIcon(Status status) const;
    QIcon icon(const QString& name) const;

private:
    QColor pick(QRgb light, QRgb dark) const { return {m_isDark ? dark : light}; }

    bool m_isDark;
};

/// `share` of the way from one to the other.
QColor mixed(const QColor& from, const QColor& to, double share);

} // namespace opscope
