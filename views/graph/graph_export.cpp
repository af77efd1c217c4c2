#include "views/graph/graph_export.h"

#include "core/system/error.h"
#include "core/system/output_file.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace opscope {
namespace {

constexpr double margin = 24;
constexpr double longestImageSide = 32000;
constexpr double mostPixels = 150e6;
constexpr double tallestPage = 14000; // PDF readers stop at 200 inches.

} // namespace

void exportScene(const Scene& scene, const Overlay& overlay, const Theme& theme, const GraphFonts& fonts,
                 const std::filesystem::path& path)
{
    const QRectF whole = scene.bounds().adjusted(-margin, -margin, 2 * margin, margin);
    const auto paint = [&](QPainter& painter, const QRectF& area, double scale) {
        painter.fillRect(QRectF(QPointF(), area.size() * scale), theme.canvas());
        paintScene(painter, scene, overlay, theme, fonts, area, scale);
    };
    QBuffer buffer;
    buffer.open(QBuffer::WriteOnly);
    if (path.extension() == ".svg") {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setSize(whole.size().toSize());
        svg.setViewBox(QRectF(QPointF(), whole.size()));
        QPainter painter(&svg);
        paint(painter, whole, 1);
    } else if (path.extension() == ".pdf") {
        const double pageHeight = whole.height() / std::ceil(whole.height() / tallestPage);
        QPdfWriter pdf(&buffer);
        pdf.setResolution(72);
        pdf.setPageLayout({QPageSize({whole.width(), pageHeight}, QPageSize::Point, {}, QPageSize::ExactMatch),
                           QPageLayout::Portrait,
                           {}});
        QPainter painter(&pdf);
        for (QRectF page(whole.topLeft(), QSizeF(whole.width(), pageHeight)); page.top() < whole.bottom() - 1;
             page.translate(0, pageHeight)) {
            if (page.top() > whole.top())
                pdf.newPage();
            paint(painter, page, 1);
        }
    } else if (path.extension() == ".png") {
        const double scale = std::min({2.0, longestImageSide / std::max(whole.width(), whole.height()),
                                       std::sqrt(mostPixels / (whole.width() * whole.height()))});
        QImage image((whole.size() * scale).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
        QPainter painter(&image);
        paint(painter, whole, scale);
        image.save(&buffer, "PNG", 80);
    } else {
        throw Error("{}: a drawing can be saved as .svg, .png or .pdf", path.string());
    }
    writeFile(path, buffer.data().toStdString());
}

} // namespace opscope
