#include "views/graph/scene.h"

#include <QFontInfo>
#include <QFontMetricsF>
#include <QGuiApplication>

namespace opscope {
namespace {

constexpr double bandHeight = 512;

size_t bandAt(double y)
{
    return static_cast<size_t>(std::clamp(y / bandHeight, 0.0, 1e9));
}

QFont sizedFont(int pixels, QFont::Weight weight)
{
    QFont font(QFontInfo(QGuiApplication::font()).family()); // A real name, which an SVG reader can find.
    font.setPixelSize(pixels);
    font.setWeight(weight);
    font.setKerning(false);
    font.setHintingPreference(QFont::PreferNoHinting); // Hinted widths would not scale with the zoom.
    return font;
}

LetterWidths widthsOf(const QFont& font)
{
    const QFontMetricsF metrics(font);
    LetterWidths widths{.narrowOther = static_cast<float>(metrics.horizontalAdvance(u'×')),
                        .wideOther = static_cast<float>(font.pixelSize())};
    for (char letter = ' '; letter <= '~'; ++letter)
        widths.ascii[letter] = static_cast<float>(metrics.horizontalAdvance(QLatin1Char(letter)));
    return widths;
}

} // namespace

GraphFonts::GraphFonts()
    : title(sizedFont(12, QFont::DemiBold)),
      small(sizedFont(10, QFont::Normal)),
      typeface{widthsOf(title), widthsOf(small)}
{}

void Scene::Bands::add(const QRectF& extent)
{
    m_bands.resize(std::max(m_bands.size(), bandAt(extent.bottom()) + 1));
    for (size_t band = bandAt(extent.top()); band <= bandAt(extent.bottom()); ++band)
        m_bands[band].push_back(static_cast<uint32_t>(m_extents.size()));
    m_extents.push_back(extent);
}

std::vector<size_t> Scene::Bands::within(const QRectF& area) const
{
    std::vector<size_t> found;
    const size_t first = bandAt(area.top());
    for (size_t band = first; band <= bandAt(area.bottom()) && band < m_bands.size(); ++band) {
        for (const uint32_t index : m_bands[band]) {
            if ((band == first || bandAt(m_extents[index].top()) == band) && m_extents[index].intersects(area))
                found.push_back(index);
        }
    }
    std::ranges::sort(found);
    return found;
}

Scene::Scene(Drawing drawing) : m_drawing(std::move(drawing))
{
    for (const Box& box : m_drawing.boxes)
        m_boxes.add(toQt(box.rect));
    for (const Label& label : m_drawing.labels)
        m_labels.add(toQt(label.rect));
    for (const Wire& wire : m_drawing.wires) {
        const auto [left, right] = std::ranges::minmax(wire.points | std::views::transform(&Point::x));
        m_wires.add(
            QRectF(QPointF(left - 4, wire.points.front().y - 1), QPointF(right + 12, wire.points.back().y + 1)));
    }
}

const Box* Scene::boxAt(const QPointF& point) const
{
    for (const size_t index : boxesIn({point, QSizeF(0.1, 0.1)}) | std::views::reverse) {
        const Box& box = m_drawing.boxes[index];
        if (box.kind != Box::Kind::Frame || point.y() < box.rect.y + geometry::frameHeader)
            return &box;
    }
    return nullptr;
}

ValueId Scene::valueAt(const QPointF& point, double slack) const
{
    const QRectF spot(point, QSizeF(0.1, 0.1));
    if (const auto labels = labelsIn(spot); !labels.empty())
        return m_drawing.labels[labels[0]].value;
    for (const size_t index : wiresIn(spot)) {
        for (const auto [from, to] : m_drawing.wires[index].points | std::views::pairwise) {
            const double middle = (from.y + to.y) / 2;
            const QRectF run = from.x == to.x ? QRectF(from.x, from.y, 0, to.y - from.y)
                                              : QRectF(from.x, middle - 2, to.x - from.x, 4).normalized();
            if (run.adjusted(-slack, -slack, slack, slack).contains(point))
                return m_drawing.wires[index].value;
        }
    }
    return ValueId::None;
}

const Box* Scene::boxOf(BlockId block) const
{
    const auto found = std::ranges::find(m_drawing.boxes, block, &Box::block);
    return found == m_drawing.boxes.end() ? nullptr : &*found;
}

size_t Scene::boxCountIn(double top, double bottom) const
{
    const double height = std::max(m_drawing.bounds.height, 1.0);
    return static_cast<size_t>(static_cast<double>(m_drawing.boxes.size()) *
                               std::max(0.0, std::min(bottom, height) - std::max(top, 0.0)) / height);
}

} // namespace opscope
