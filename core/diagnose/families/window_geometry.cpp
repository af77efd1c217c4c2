// Padding, dilation, strides and window sizes of convolutions and pools.

#include "core/diagnose/families/families.h"
#include "core/semantics/mappings.h"
#include "core/semantics/window.h"

namespace opscope {
namespace {

using Axes = std::vector<WindowAxis>;

Shape padsOf(const Axes& axes)
{
    Shape pads = sizesOf(axes, &WindowAxis::padBegin);
    pads.append_range(sizesOf(axes, &WindowAxis::padEnd));
    return pads;
}

class WindowSearch {
public:
    WindowSearch(const Suspect& suspect, const Shape& kernel)
        : m_suspect(suspect),
          m_isTransposed(suspect.node().is("ConvTranspose")),
          m_now(windowOf(suspect.node(), kernel).axes)
    {
        const Tensor* target = suspect.wanted() ? suspect.wanted() : suspect.output();
        const Datum& result =
            suspect.inquiry().values().back().empty() ? Datum() : suspect.inquiry().values().back()[0];
        // Further up a gap, the size is known to be right only if the gap's result has the right one.
        if (target &&
            (suspect.wanted() || describe(result).shape == describe(suspect.inquiry().expected().value).shape))
            m_outputShape = target->shape();
    }

    void run()
    {
        varyPadding(m_now);
        for (const auto member : {&WindowAxis::dilation, &WindowAxis::stride, &WindowAxis::kernel}) {
            if (member == &WindowAxis::kernel && traitsOf(m_suspect.node()).category != Category::Pooling)
                continue;
            for (const int64_t size : {1, 2, 3, 4, 5, 7}) {
                Axes axes = m_now;
                for (WindowAxis& axis : axes)
                    axis.*member = size;
                if (sizesOf(axes, member) != sizesOf(m_now, member) && m_suspect.inquiry().confirmed().empty())
                    varyPadding(axes);
            }
            Axes crossed = m_now; // Height and width exchanged.
            std::swap(crossed.front().*member, crossed.back().*member);
            if (sizesOf(crossed, member) != sizesOf(m_now, member))
                varyPadding(crossed);
        }
        varyBorder();
    }

private:
    Window windowOf(const Node& node, const Shape& kernel) const
    {
        const Shape& input = m_suspect.input(0)->shape();
        return m_isTransposed ? Window::transposed(node, input, kernel) : Window(node, input, kernel);
    }

    /// The same padding on every axis, or one axis's moved from one end to the other.
    void varyPadding(const Axes& base)
    {
        std::set<Shape> seen{padsOf(m_now)};
        if (&base != &m_now)
            seen.clear();
        const auto tryOnce = [&](const Axes& axes) {
            if (seen.insert(padsOf(axes)).second)
                tryWindow(axes);
        };
        Axes unpadded = base; // Below, an axis that the kernel does not span keeps its padding.
        for (WindowAxis& axis : unpadded)
            axis.padBegin = axis.padEnd = 0;
        tryOnce(unpadded);
        const int64_t reach =
            std::min<int64_t>(std::ranges::max(base | std::views::transform([](const WindowAxis& axis) {
                                                   return (axis.kernel - 1) * axis.dilation;
                                               })),
                              16);
        for (int64_t begin = 0; begin <= reach; ++begin) {
            for (int64_t turn = 0; turn <= reach; ++turn) {
                const int64_t end =
                    (begin + turn) % (reach + 1); // Equal ends first: of two that tie, that is the plainer.
                Axes axes = base;
                for (WindowAxis& axis : axes)
                    std::tie(axis.padBegin, axis.padEnd) =
                        axis.kernel > 1 ? std::pair(begin, end) : std::pair(axis.padBegin, axis.padEnd);
                if (&base == &m_now || std::abs(begin - end) <= 1)
                    tryOnce(axes);
                for (size_t index = 0; index < base.size() && &base == &m_now; ++index) {
                    axes = base;
                    std::tie(axes[index].padBegin, axes[index].padEnd) = std::pair(begin, end);
                    tryOnce(axes);
                }
            }
        }
    }

    void tryWindow(const Axes& axes)
    {
        Edit edit = m_suspect.edit();
        std::erase_if(edit.core().node.attributes,
                      [](const Attribute& attribute) { return attribute.name == "auto_pad"; });
        std::vector<std::string> observations;
        std::vector<std::string> changes;
        const auto change = [&](const char* name, const Shape& now, const Shape& then) {
            if (now != then || name == std::string_view("pads"))
                edit.set(name, then);
            if (now != then) {
                observations.push_back(formatted("{} are [{}]", name, joined(now)));
                changes.push_back(formatted("{}=[{}]", name, joined(then)));
            }
        };
        change("kernel_shape", sizesOf(m_now, &WindowAxis::kernel), sizesOf(axes, &WindowAxis::kernel));
        change("strides", sizesOf(m_now, &WindowAxis::stride), sizesOf(axes, &WindowAxis::stride));
        change("dilations", sizesOf(m_now, &WindowAxis::dilation), sizesOf(axes, &WindowAxis::dilation));
        change("pads", padsOf(m_now), padsOf(axes));
        m_suspect.propose({"window", joined(observations, " and "), joined(changes, " and "),
                           trapOf(m_suspect.node().opType, "pads")},
                          [&] {
                              const Shape sizes = windowOf(edit.core().node, sizesOf(axes, &WindowAxis::kernel))
                                                      .sizes(m_isTransposed ? &WindowAxis::input : &WindowAxis::output);
                              if ((m_outputShape && !std::ranges::equal(sizes, *m_outputShape | std::views::drop(2))) ||
                                  !isAllowed(edit.core().node, axes))
                                  throw Error("it gives another size");
                              return edit;
                          });
    }

    /// What other runtimes would refuse in a repaired model.
    static bool isAllowed(const Node& node, const Axes& axes)
    {
        const bool padsFit = std::ranges::all_of(
            axes, [](const WindowAxis& axis) { return std::max(axis.padBegin, axis.padEnd) < axis.kernel; });
        return (padsFit || traitsOf(node).category != Category::Pooling) &&
               (!node.sets("dilations") || node.schema->attribute("dilations"));
    }

    /// The framework may have padded with something else than the operator does.
    void varyBorder()
    {
        if (m_isTransposed || std::ranges::all_of(padsOf(m_now), [](int64_t pad) { return pad == 0; }))
            return;
        Shape pads{0, 0};
        pads.append_range(sizesOf(m_now, &WindowAxis::padBegin));
        pads.append_range(Shape{0, 0});
        pads.append_range(sizesOf(m_now, &WindowAxis::padEnd));
        for (const std::string& mode : std::array<std::string, 4>{"reflect", "edge", "wrap", "constant"}) {
            if (mode == "wrap" && m_suspect.node().opset < 19)
                continue;
            m_suspect.propose(
                {"window", "it pads its input by itself", formatted("a Pad in mode {} before it", mode)}, [&] {
                    Edit edit = m_suspect.edit().set("pads", Shape(2 * m_now.size()));
                    std::erase_if(edit.core().node.attributes,
                                  [](const Attribute& attribute) { return attribute.name == "auto_pad"; });
                    if (m_suspect.node().opset < 11)
                        return edit.before(0, "Pad", {}, {{"mode", mode}, {"pads", pads}});
                    return edit.before(0, "Pad", {integersOf(pads)}, {{"mode", mode}});
                });
        }
    }

    const Suspect& m_suspect;
    bool m_isTransposed;
    Axes m_now;
    std::optional<Shape> m_outputShape;
};

} // namespace

void otherWindows(const Suspect& suspect)
{
    const Node& node = suspect.node();
    const Tensor* weight = suspect.input(node.is("QLinearConv") ? 3 : 1);
    if (!node.schema->attribute("auto_pad") || !suspect.input(0) || (!weight && !node.sets("kernel_shape")))
        return;
    const Shape kernel =
        weight ? Shape(std::from_range, weight->shape() | std::views::drop(2)) : node.attribute<Shape>("kernel_shape");
    if (suspect.input(0)->rank() == std::ssize(kernel) + 2)
        WindowSearch(suspect, kernel).run();
}

} // namespace opscope
