#include "ops/host/unfolding.h"

#include "core/execution/backend.h"
#include "core/tensor/size_limit.h"

#include <ranges>

namespace opscope {
namespace {

int64_t phaseLength(const WindowAxis& axis)
{
    return axis.output + (axis.kernel - 1) * axis.dilation / axis.stride;
}

/// A stride longer than the window has positions that no tap reads.
int64_t phaseCount(const WindowAxis& axis)
{
    return std::min(axis.stride, (axis.kernel - 1) * axis.dilation + 1);
}

template <class Derive>
Unfolding derived(const Window& window, Derive derive)
{
    const std::vector axes(std::from_range, window.axes | std::views::transform(derive));
    constexpr int64_t mostTaps = 1 << 22;
    if (std::max(elementCount(window.sizes(&WindowAxis::kernel)), elementCount(sizesOf(axes, &WindowAxis::kernel))) >
        mostTaps)
        throw Unsupported("no kernel for a window of more than {} elements", withSeparators(mostTaps));
    SizeLimit::require(DType::Float64, {elementCount(sizesOf(axes, &WindowAxis::output)),
                                        elementCount(sizesOf(axes, &WindowAxis::kernel))}); // The padded plane.
    return {axes, 0, elementCount(sizesOf(axes, &WindowAxis::output))};
}

} // namespace

Unfolding::Unfolding(const std::vector<WindowAxis>& axes, int64_t begin, int64_t end)
    : m_step(axes.back().stride), m_positions(end - begin)
{
    const Shape kernel = sizesOf(axes, &WindowAxis::kernel);
    const WindowAxis& last = axes.back();
    m_taps.resize(begin < end ? elementCount(kernel) : 0);
    for (size_t tap = 0; tap < m_taps.size(); ++tap) {
        const Shape offsets = coordinatesOf(static_cast<int64_t>(tap), kernel);
        const auto [firstInside, lastInside] = last.positionsInside(offsets.back());
        for (int64_t row = begin / last.output; row * last.output < end; ++row) {
            const int64_t from = std::max(firstInside, begin - row * last.output);
            const int64_t to = std::min(lastInside, end - row * last.output);
            bool inside = from < to;
            int64_t input = last.source(from, offsets.back());
            int64_t pitch = last.input;
            for (int64_t axis = std::ssize(axes) - 2, rest = row; axis >= 0; rest /= axes[axis--].output) {
                const int64_t source = axes[axis].source(rest % axes[axis].output, offsets[axis]);
                inside = inside && source >= 0 && source < axes[axis].input;
                input += source * pitch;
                pitch *= axes[axis].input;
            }
            if (inside)
                m_taps[tap].push_back({row * last.output + from - begin, input, to - from});
        }
    }
}

PlaneSweep::PlaneSweep(const Window& window)
    : m_phases(derived(window,
                       [](const WindowAxis& axis) {
                           return WindowAxis{.input = axis.input,
                                             .kernel = phaseCount(axis),
                                             .stride = axis.stride,
                                             .padBegin = axis.padBegin,
                                             .output = phaseLength(axis)};
                       })),
      m_wanted(derived(
          window, [](const WindowAxis& axis) { return WindowAxis{.input = phaseLength(axis), .output = axis.output}; }))
{
    const Shape kernel = window.sizes(&WindowAxis::kernel);
    const Shape phasePitches = stridesOf({std::from_range, window.axes | std::views::transform(phaseCount)});
    const Shape pitches = stridesOf({std::from_range, window.axes | std::views::transform(phaseLength)});
    for (int64_t tap = 0; tap < elementCount(kernel); ++tap) {
        int64_t offset = 0;
        for (const auto [axis, position] : coordinatesOf(tap, kernel) | std::views::enumerate) {
            const auto [shift, phase] = std::div(position * window.axes[axis].dilation, window.axes[axis].stride);
            offset += phase * phasePitches[axis] * m_phases.positions() + shift * pitches[axis];
        }
        m_tapOffsets.push_back(offset);
    }
    for (size_t axis = 0; axis < pitches.size(); ++axis)
        m_runLength += (window.axes[axis].output - 1) * pitches[axis];
    m_runLength = m_wanted.positions() == 0 ? 0 : m_runLength;
}

} // namespace opscope
