#include "core/tensor/tensor_desc.h"

#include "core/system/formatted.h"

#include <ranges>

namespace opscope {

std::optional<int64_t> Format::channelAxis() const
{
    const size_t axis = axes.find_first_of("CO");
    return axis == std::string::npos ? std::nullopt : std::optional<int64_t>(axis);
}

std::optional<int64_t> TensorDesc::rank() const
{
    return shape ? std::optional(std::ssize(*shape)) : std::nullopt;
}

std::optional<Shape> TensorDesc::staticShape() const
{
    if (!shape || !std::ranges::all_of(*shape, &Dim::isKnown))
        return std::nullopt;
    Shape sizes(shape->size());
    std::ranges::transform(*shape, sizes.begin(), &Dim::size);
    return sizes;
}

std::string TensorDesc::shapeText(std::string_view separator) const
{
    if (!shape)
        return "[?]";
    if (shape->empty())
        return "scalar";
    return joined(*shape, separator, [](const Dim& dim) {
        if (dim.isKnown())
            return std::to_string(dim.size);
        return dim.symbol.empty() ? std::string("?") : dim.symbol;
    });
}

std::string TensorDesc::typeText() const
{
    std::string text(nameOf(dtype));
    for (const Container& container : containers | std::views::reverse) {
        const std::string key = container.kind == DatumKind::Map ? formatted("{}, ", nameOf(container.key)) : "";
        text = formatted("{}<{}{}>", nameOf(container.kind), key, text);
    }
    return text;
}

TensorDesc describe(const Datum& datum)
{
    TensorDesc desc{.dtype = datum.dtype()};
    if (datum.isTensor())
        desc.shape = toDims(datum.tensor().shape());
    else if (datum.kind() == DatumKind::Map)
        desc.containers = {{DatumKind::Map, datum.items()[0].dtype()}};
    else if (!datum.isAbsent())
        desc.containers = {{datum.kind()}};
    if (datum.kind() != DatumKind::Map && !datum.items().empty())
        desc.containers.append_range(describe(datum.items()[0]).containers);
    return desc;
}

std::vector<Dim> toDims(const Shape& shape)
{
    std::vector<Dim> dims;
    dims.reserve(shape.size());
    for (const int64_t size : shape)
        dims.push_back({size});
    return dims;
}

std::string toString(const TensorDesc& desc)
{
    // "batchx3" cannot be read, so symbols get another separator.
    const bool plain = !desc.shape || desc.staticShape();
    return desc.typeText() + " " + (plain ? desc.shapeText() : "[" + desc.shapeText(", ") + "]");
}

} // namespace opscope
