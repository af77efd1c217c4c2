#include "views/graph/scene_painter.h"

#include "views/common/text.h"

#include <QObject>
#include <QPainter>
#include <QPainterPath>

namespace opscope {
namespace {

using namespace geometry;

constexpr double smallTextScale = 0.5;
constexpr double titleScale = 0.3;
constexpr double smoothScale = 0.2;
constexpr size_t mostBoxesPainted = 2500;
constexpr double cornerRadius = 5;

const Overlay::Marks& marksOf(const Overlay& overlay, size_t box)
{
    static constexpr Overlay::Marks none;
    return box < overlay.boxes.size() ? overlay.boxes[box] : none;
}

QColor fillOf(const Box& box, const Overlay::Marks& marks, const Theme& theme)
{
    if (marks.heat >= 0)
        return mixed(theme.of(Category::Other), QColor(0xe8590c), std::sqrt(marks.heat));
    return marks.status == Status::Origin ? theme.of(Status::Origin) : theme.of(box.category);
}

/// From afar, a run's statuses matter more than the operators' kinds.
QColor distantColourOf(const Box& box, const Overlay::Marks& marks, const Theme& theme)
{
    const QColor colour =
        marks.heat < 0 && marks.status > Status::Unchecked ? theme.of(*marks.status) : fillOf(box, marks, theme);
    return marks.isDimmed ? mixed(colour, theme.canvas(), 0.75) : colour;
}

class ScenePainter {
public:
    ScenePainter(QPainter& painter, const Scene& scene, const Overlay& overlay, const Theme& theme,
                 const GraphFonts& fonts, const QRectF& area, double scale)
        : m_painter(painter),
          m_scene(scene),
          m_drawing(scene.drawing()),
          m_overlay(overlay),
          m_theme(theme),
          m_fonts(fonts),
          m_area(area),
          m_scale(scale)
    {}

    void paint()
    {
        m_painter.save();
        m_painter.scale(m_scale, m_scale);
        const std::vector<size_t> boxes = m_scene.boxesIn(m_area.adjusted(-24, -8, 24, 8));
        paintFrames(boxes);
        m_painter.setRenderHint(QPainter::Antialiasing, m_scale >= smoothScale);
        paintFused();
        paintWires();
        if (m_scale >= smallTextScale)
            paintLabels();
        for (const size_t index : boxes) {
            const Box& box = m_drawing.boxes[index];
            const Overlay::Marks& marks = marksOf(m_overlay, index);
            if (box.kind == Box::Kind::Frame)
                continue;
            if (m_scale < titleScale)
                m_painter.fillRect(local(box.rect), distantColourOf(box, marks, m_theme));
            else
                paintBox(box, marks);
        }
        m_painter.setRenderHint(QPainter::Antialiasing);
        outline(m_overlay.selected, m_theme.accent(), 2.5);
        outline(m_overlay.current, m_theme.cursor(), m_overlay.current == m_overlay.selected ? 5 : 2.5);
        if (m_overlay.current)
            paintCursor(local(m_overlay.current->rect));
        m_painter.restore();
    }

private:
    QPointF local(const Point& point) const { return {point.x - m_area.x(), point.y - m_area.y()}; }
    QRectF local(const Rect& rect) const { return toQt(rect).translated(-m_area.topLeft()); }
    /// A frame may be a million pixels tall, which the rasteriser would walk.
    QRectF clipped(const QRectF& rect) const
    {
        return rect & QRectF(QPointF(), m_area.size()).adjusted(-40, -40, 40, 40);
    }

    /// A line of at most one pixel is drawn many times faster than a wider one.
    QPen thinPen(const QColor& colour) const { return {colour, m_scale > 1.3 ? 1.0 : 0.0}; }

    void write(const QFont& font, const QColor& colour, double x, double top, double height, std::string_view text)
    {
        m_painter.setFont(font);
        m_painter.setPen(colour);
        m_painter.drawText(QPointF(x, top + height / 2 + 0.36 * font.pixelSize()), qs(text));
    }

    void paintFrames(const std::vector<size_t>& boxes)
    {
        std::vector<const Box*> around;
        for (const size_t index : boxes) {
            const Box& box = m_drawing.boxes[index];
            if (box.kind != Box::Kind::Frame)
                continue;
            while (!around.empty() && !toQt(around.back()->rect).contains(toQt(box.rect)))
                around.pop_back();
            around.push_back(&box);
            const QRectF rect = local(box.rect);
            m_painter.setRenderHint(QPainter::Antialiasing, false);
            m_painter.fillRect(clipped(rect),
                               mixed(m_theme.canvas(), m_theme.wire(), around.size() % 2 == 1 ? 0.09 : 0.02));
            m_painter.setPen(QPen(mixed(m_theme.border(), m_theme.canvas(), 0.25), 0));
            m_painter.setBrush(Qt::NoBrush);
            m_painter.drawRect(clipped(rect));
            if (m_scale < titleScale || rect.top() < -frameHeader)
                continue;
            m_painter.setRenderHint(QPainter::Antialiasing);
            paintChevron(rect.topLeft() + QPointF(12, titleHeight / 2), true, m_theme.dimText());
            write(m_fonts.title, m_theme.dimText(), rect.left() + markWidth + 4, rect.top(), titleHeight, box.title);
        }
    }

    void paintFused()
    {
        for (const QRectF& around : m_overlay.fused) {
            if (!around.intersects(m_area))
                continue;
            const QRectF rect = around.translated(-m_area.topLeft()).adjusted(-7, -7, 7, 7);
            fillRounded(clipped(rect), mixed(m_theme.canvas(), m_theme.accent(), 0.1),
                        QPen(m_theme.accent(), 0, Qt::DashLine), 9);
            if (m_scale >= smallTextScale)
                write(m_fonts.small, m_theme.accent(), rect.right() + 5, rect.top(), titleHeight,
                      QObject::tr("fused").toStdString());
        }
    }

    void paintChevron(const QPointF& centre, bool isOpen, const QColor& colour)
    {
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(colour);
        m_painter.drawPolygon(
            (isOpen ? QPolygonF{{-4, -2}, {4, -2}, {0, 3}} : QPolygonF{{-2, -4}, {3, 0}, {-2, 4}}).translated(centre));
    }

    static void addBend(QPainterPath& path, const QPointF& from, const QPointF& to)
    {
        const double middle = (from.y() + to.y()) / 2;
        const double radius = std::copysign(middle - from.y(), to.x() - from.x());
        if (std::abs(to.x() - from.x()) < 6 * (to.y() - from.y())) {
            path.cubicTo({from.x(), middle}, {to.x(), middle}, to);
        } else { // A long way across is easier to follow level.
            path.quadTo({from.x(), middle}, {from.x() + radius, middle});
            path.lineTo(to.x() - radius, middle);
            path.quadTo({to.x(), middle}, to);
        }
    }

    QPainterPath pathOf(const Wire& wire) const
    {
        QPainterPath path;
        const auto first = std::ranges::lower_bound(wire.points, m_area.top(), {}, &Point::y);
        for (auto point = std::max(first, wire.points.begin() + 1);
             point != wire.points.end() && point[-1].y <= m_area.bottom(); ++point) {
            QPointF from = local(point[-1]);
            QPointF to = local(*point);
            const bool isStraight = std::abs(from.x() - to.x()) < 0.01;
            if (isStraight) {
                from.setY(std::max(from.y(), -10.0));
                to.setY(std::min(to.y(), m_area.height() + 10));
            }
            if (path.elementCount() == 0)
                path.moveTo(from);
            if (isStraight || m_scale < smoothScale)
                path.lineTo(to);
            else
                addBend(path, from, to);
        }
        return path;
    }

    void paintWires()
    {
        for (const size_t index : m_scene.wiresIn(m_area)) {
            const Wire& wire = m_drawing.wires[index];
            const bool isHighlighted = std::ranges::contains(m_overlay.highlighted, wire.value);
            const QColor colour = isHighlighted ? m_theme.accent() : m_theme.wire();
            m_painter.strokePath(pathOf(wire),
                                 isHighlighted ? QPen(colour, std::max(2.0, 1.5 / m_scale)) : thinPen(colour));
            if (!wire.endsAtBox || m_scale < titleScale)
                continue;
            const QPointF tip = local(wire.points.back());
            m_painter.setPen(Qt::NoPen);
            m_painter.setBrush(colour);
            m_painter.drawPolygon(QPolygonF{tip, tip + QPointF(-3, -6), tip + QPointF(3, -6)});
            if (wire.slot >= 0 && m_scale >= smallTextScale)
                write(m_fonts.small, m_theme.dimText(), tip.x() + 4, tip.y() - 11, 10, std::to_string(wire.slot));
        }
    }

    void paintLabels()
    {
        for (const size_t index : m_scene.labelsIn(m_area)) {
            const Label& label = m_drawing.labels[index];
            const QRectF rect = local(label.rect);
            m_painter.fillRect(rect.adjusted(2, 1, -2, -1), m_theme.canvas());
            write(m_fonts.small,
                  std::ranges::contains(m_overlay.highlighted, label.value) ? m_theme.accent() : m_theme.dimText(),
                  rect.left() + 4, rect.top(), rect.height(), label.text);
        }
    }

    void fillRounded(const QRectF& rect, const QColor& fill, const QPen& pen, double radius = cornerRadius)
    {
        m_painter.setPen(pen);
        m_painter.setBrush(fill);
        m_painter.drawRoundedRect(rect, radius, radius);
    }

    void paintBox(const Box& box, const Overlay::Marks& marks)
    {
        const QRectF rect = local(box.rect);
        m_painter.setOpacity(marks.isDimmed ? 0.25 : 1);
        if (box.kind == Box::Kind::Input || box.kind == Box::Kind::Output) {
            fillRounded(rect, m_theme.card(), thinPen(m_theme.wire()), titleHeight / 2);
            write(m_fonts.title, m_theme.text(), rect.center().x() - m_fonts.typeface.title.of(box.title) / 2,
                  rect.top(), titleHeight, box.title);
        } else {
            paintCard(box, marks, rect);
        }
        m_painter.setOpacity(1);
    }

    void paintCard(const Box& box, const Overlay::Marks& marks, const QRectF& rect)
    {
        const bool isFolded = box.kind == Box::Kind::Folded;
        const bool isWrong = marks.status >= Status::Inherited;
        const QColor fill = fillOf(box, marks, m_theme);
        const QPen border = thinPen(marks.status > Status::Unchecked ? m_theme.of(*marks.status) : m_theme.border());
        if (isFolded) // A stack of cards.
            fillRounded(rect.adjusted(3, 6, 3, 3), m_theme.card(), border);
        if (!box.lines.empty())
            fillRounded(rect,
                        marks.status > Status::Unchecked
                            ? mixed(m_theme.card(), m_theme.of(*marks.status), isWrong ? 0.16 : 0.08)
                            : m_theme.card(),
                        border);
        const QRectF header(rect.topLeft(), QSizeF(rect.width(), titleHeight));
        fillRounded(header, fill, Qt::NoPen);
        if (!box.lines.empty())
            m_painter.fillRect(header.adjusted(0, titleHeight / 2, 0, 0), fill);

        if (isFolded)
            paintChevron(header.topLeft() + QPointF(12, titleHeight / 2), false, Qt::white);
        write(m_fonts.title, Qt::white, rect.left() + (isFolded ? markWidth + 4 : textPadding), rect.top(), titleHeight,
              box.title);
        for (size_t line = 0; line < box.lines.size() && m_scale >= smallTextScale; ++line)
            write(m_fonts.small, line == 0 ? m_theme.text() : m_theme.dimText(), rect.left() + textPadding,
                  header.bottom() + 3 + lineHeight * static_cast<double>(line), lineHeight, box.lines[line]);

        if (marks.status)
            m_theme.paintMark(m_painter, {header.right() - markWidth, header.top() + 4, 14, 14}, *marks.status);
        if (marks.hasBreakpoint) {
            m_painter.setPen(QPen(m_theme.canvas(), 1.5));
            m_painter.setBrush(m_theme.of(Status::Origin));
            m_painter.drawEllipse(rect.topLeft(), 5.5, 5.5);
        }
        if (marks.isEdited || marks.fellBack)
            write(m_fonts.small, marks.isEdited ? m_theme.accent() : m_theme.dimText(), rect.right() + 6, rect.top(),
                  titleHeight, (marks.isEdited ? QObject::tr("edited") : QObject::tr("fallback")).toStdString());
    }

    void outline(const Box* box, const QColor& colour, double margin)
    {
        if (!box)
            return;
        const double width = std::max(2.0, 1.5 / m_scale);
        fillRounded(clipped(local(box->rect).adjusted(-margin, -margin, margin, margin)), Qt::transparent,
                    QPen(colour, width), cornerRadius + margin);
    }

    void paintCursor(const QRectF& rect)
    {
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(m_theme.cursor());
        m_painter.drawPolygon(
            QPolygonF{{-22, -3}, {-15, -3}, {-15, -7}, {-7, 0}, {-15, 7}, {-15, 3}, {-22, 3}}.translated(
                rect.left(), rect.top() + titleHeight / 2));
    }

    QPainter& m_painter;
    const Scene& m_scene;
    const Drawing& m_drawing;
    const Overlay& m_overlay;
    const Theme& m_theme;
    const GraphFonts& m_fonts;
    QRectF m_area;
    double m_scale;
};

} // namespace

void paintScene(QPainter& painter, const Scene& scene, const Overlay& overlay, const Theme& theme,
                const GraphFonts& fonts, const QRectF& area, double scale)
{
    if (scale < smoothScale && scene.boxCountIn(area.top(), area.bottom()) > mostBoxesPainted)
        paintSilhouette(painter, scene, overlay, theme, area, {QPointF(), area.size() * scale});
    else
        ScenePainter(painter, scene, overlay, theme, fonts, area, scale).paint();
}

void paintSilhouette(QPainter& painter, const Scene& scene, const Overlay& overlay, const Theme& theme,
                     const QRectF& area, const QRectF& target)
{
    const double rowHeight = area.height() / target.height();
    const double scale = target.width() / area.width();
    const auto fill = [&](size_t index, double y, double height, double leastWidth) {
        const Box& box = scene.drawing().boxes[index];
        const double width = std::max(box.rect.width * scale, leastWidth);
        if (box.kind != Box::Kind::Frame)
            painter.fillRect(QRectF(target.x() + (box.rect.x + box.rect.width / 2 - area.x()) * scale - width / 2,
                                    target.y() + y, width, height),
                             distantColourOf(box, marksOf(overlay, index), theme));
    };
    for (int row = 0; row < target.height(); ++row) {
        for (const size_t index :
             scene.boxesIn({area.x(), area.y() + row * rowHeight, area.width(), std::min(rowHeight, 60.0)}) |
                 std::views::take(64))
            fill(index, row, 1, 3);
    }
    // Sampling would miss the few boxes that matter most.
    for (size_t index = 0; index < overlay.boxes.size(); ++index) {
        if (overlay.boxes[index].status == Status::Origin)
            fill(index, (scene.drawing().boxes[index].rect.y - area.y()) / rowHeight - 1, 3, 24);
    }
}

} // namespace opscope
