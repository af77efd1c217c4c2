#include "core/tensor/strided_walk.h"

#include <algorithm>

namespace opscope {
namespace {

void advance(StridedWalk::PerOperand& offsets, const StridedWalk::PerOperand& strides, int64_t times)
{
    for (size_t operand = 0; operand < offsets.size(); ++operand)
        offsets[operand] += strides[operand] * times;
}

} // namespace

StridedWalk::StridedWalk(const Shape& shape, const std::vector<Shape>& operandStrides)
{
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] == 1)
            continue;
        PerOperand strides{};
        for (size_t operand = 0; operand < operandStrides.size(); ++operand)
            strides[operand] = operandStrides[operand][axis];
        PerOperand acrossAxis{};
        advance(acrossAxis, strides, shape[axis]);
        if (!m_shape.empty() && m_strides.back() == acrossAxis) {
            m_shape.back() *= shape[axis];
            m_strides.back() = strides;
        } else {
            m_shape.push_back(shape[axis]);
            m_strides.push_back(strides);
        }
    }
    if (m_shape.empty()) {
        m_shape = {1};
        m_strides = {{}};
    }
}

void StridedWalk::forEachRun(const Workers& workers, const std::function<void(const Run&)>& visit) const
{
    workers.forRanges(elementCount(m_shape), Workers::grainFor(1),
                      [&](int64_t begin, int64_t end) { walk(begin, end, visit); });
}

void StridedWalk::walk(int64_t begin, int64_t end, const std::function<void(const Run&)>& visit) const
{
    Shape at = coordinatesOf(begin, m_shape);
    Run run{.output = begin, .steps = m_strides.back()};
    for (size_t axis = 0; axis < at.size(); ++axis)
        advance(run.offsets, m_strides[axis], at[axis]);

    while (run.output < end) {
        run.length = std::min(m_shape.back() - at.back(), end - run.output);
        visit(run);
        run.output += run.length;
        at.back() += run.length;
        advance(run.offsets, run.steps, run.length);
        for (size_t axis = at.size() - 1; axis > 0 && at[axis] == m_shape[axis]; --axis) {
            advance(run.offsets, m_strides[axis], -m_shape[axis]);
            advance(run.offsets, m_strides[axis - 1], 1);
            at[axis] = 0;
            ++at[axis - 1];
        }
    }
}

} // namespace opscope
