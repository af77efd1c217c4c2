#include "backends/npu/transfer.h"

#include <immintrin.h>

namespace opscope::npu {
namespace {

constexpr int64_t lanes = 8;

template <Overflow overflow>
__m256 limited(__m256 x)
{
    if constexpr (overflow == Overflow::Infinity)
        return x;
    const __m256 clamped = _mm256_max_ps(_mm256_set1_ps(-largestHalf), _mm256_min_ps(_mm256_set1_ps(largestHalf), x));
    if constexpr (overflow == Overflow::Saturate)
        return _mm256_and_ps(clamped, _mm256_cmp_ps(x, x, _CMP_ORD_Q));
    const __m256 magnitude = _mm256_andnot_ps(_mm256_set1_ps(-0.0F), x);
    return _mm256_blendv_ps(clamped, x, _mm256_cmp_ps(magnitude, _mm256_set1_ps(HUGE_VALF), _CMP_EQ_OQ));
}

// Most of a simulation's time outside its products goes on these, and the compiler does not vectorise them.

template <Overflow overflow>
void narrowRun(uint16_t* y, int64_t yStep, const float* x, int64_t xStep, int64_t count)
{
    int64_t i = 0;
    for (; yStep == 1 && i + lanes <= count; i += lanes) {
        const float* at = x + i * xStep;
        const __m256 wide = xStep == 1 ? _mm256_loadu_ps(at)
                                       : _mm256_setr_ps(at[0], at[xStep], at[2 * xStep], at[3 * xStep], at[4 * xStep],
                                                        at[5 * xStep], at[6 * xStep], at[7 * xStep]);
        _mm_storeu_si128(reinterpret_cast<__m128i*>(y + i),
                         _mm256_cvtps_ph(limited<overflow>(wide), _MM_FROUND_TO_NEAREST_INT));
    }
    for (; i < count; ++i)
        y[i * yStep] =
            _cvtss_sh(_mm256_cvtss_f32(limited<overflow>(_mm256_set1_ps(x[i * xStep]))), _MM_FROUND_TO_NEAREST_INT);
}

void widenRun(float* y, int64_t yStep, const uint16_t* x, int64_t xStep, int64_t count)
{
    int64_t i = 0;
    for (; yStep == 1 && xStep == 1 && i + lanes <= count; i += lanes)
        _mm256_storeu_ps(y + i, _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(x + i))));
    for (; i < count; ++i)
        y[i * yStep] = _cvtsh_ss(x[i * xStep]);
}

template <class To, class From>
void castRun(To* y, int64_t yStep, const From* x, int64_t xStep, int64_t count)
{
    constexpr int64_t block = 16; // Most runs are one block of channels, which a call of memcpy would swamp.
    int64_t i = 0;
    for (; yStep == 1 && xStep == 1 && i + block <= count; i += block) {
#pragma omp simd
        for (int64_t lane = 0; lane < block; ++lane)
            y[i + lane] = static_cast<To>(x[i + lane]);
    }
    for (; i < count; ++i)
        y[i * yStep] = static_cast<To>(x[i * xStep]);
}

template <class To, class From, void (*run)(To*, int64_t, const From*, int64_t, int64_t)>
void forEachRun(const Elements& to, const Elements& from, Extents sizes)
{
    const Extents t = to.strides;
    const Extents f = from.strides;
    for (int axis = 2; axis >= 0 && (sizes[axis] == 1 || (t[axis] == sizes[3] * t[3] && f[axis] == sizes[3] * f[3]));
         --axis)
        sizes[3] *= std::exchange(sizes[axis], 1);
    for (int64_t i = 0; i < sizes[0]; ++i) {
        for (int64_t j = 0; j < sizes[1]; ++j) {
            for (int64_t k = 0; k < sizes[2]; ++k)
                run(reinterpret_cast<To*>(to.data) + i * t[0] + j * t[1] + k * t[2], t[3],
                    reinterpret_cast<const From*>(from.data) + i * f[0] + j * f[1] + k * f[2], f[3], sizes[3]);
        }
    }
}

template <class To, class From>
constexpr auto casting = forEachRun<To, From, castRun<To, From>>;
template <Overflow overflow>
constexpr auto narrowing = forEachRun<uint16_t, float, narrowRun<overflow>>;

auto copierFor(DType to, DType from, Overflow overflow)
{
    using enum DType;
    if (to == from)
        return elementSize(to) == 4   ? casting<uint32_t, uint32_t>
               : elementSize(to) == 2 ? casting<uint16_t, uint16_t>
                                      : casting<int8_t, int8_t>;
    if (to == Float32)
        return from == Float16 ? forEachRun<float, uint16_t, widenRun>
               : from == Int32 ? casting<float, int32_t>
                               : casting<float, int8_t>;
    assert(from == Float32);
    if (to != Float16)
        return to == Int32 ? casting<int32_t, float> : casting<int8_t, float>;
    return overflow == Overflow::Infinity ? narrowing<Overflow::Infinity>
           : overflow == Overflow::Clamp  ? narrowing<Overflow::Clamp>
                                          : narrowing<Overflow::Saturate>;
}

} // namespace

void transfer(const Elements& to, const Elements& from, const Extents& sizes, Overflow overflow)
{
    copierFor(to.type, from.type, overflow)(to, from, sizes);
}

} // namespace opscope::npu
