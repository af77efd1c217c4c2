#include "ops/primitives/convolve.h"

#include "ops/primitives/matrix_product.h"
#include "ops/primitives/unfolding.h"

namespace opscope {
namespace {

template <class T>
struct Convolution {
    const Window& window;
    const T* x;
    const T* weight;
    const T* bias;
    T* y;
    int64_t batch;
    int64_t groups;
    int64_t inputsPerGroup;
    int64_t outputsPerGroup;
    int64_t inputPlane = elementCount(window.sizes(&WindowAxis::input));
    int64_t outputPlane = elementCount(window.sizes(&WindowAxis::output));
    int64_t taps = elementCount(window.sizes(&WindowAxis::kernel));

    void runDepthwise(const Workers& workers) const
    {
        const int64_t channels = groups * outputsPerGroup;
        PlaneSweep(window).run<T>(
            y, batch * channels, 0, workers, [&](int64_t plane) { return x + plane / outputsPerGroup * inputPlane; },
            [&](int64_t plane) { return bias[plane % channels]; },
            [&](int64_t plane, int64_t tap) {
                return [factor = weight[static_cast<uint32_t>(plane) % static_cast<uint32_t>(channels) * taps + tap]](
                           T total, T value) { return total + factor * value; };
            });
    }

    /// Multiplies the weights by tiles of the unfolded input, each small enough to stay in cache.
    void runAsProducts(const Workers& workers) const
    {
        constexpr int64_t tileElements = 1 << 17;
        constexpr int64_t narrowestTile = 384; // Each tile packs the weights anew.
        const int64_t width =
            std::max(narrowestTile, tileElements / std::max({inputsPerGroup * taps, outputsPerGroup, 1L}));
        const int64_t tiles = (outputPlane + width - 1) / width;
        const int64_t tasks = batch * groups * tiles;
        const bool sharesTiles = tasks >= 2L * workers.count();
        (sharesTiles ? workers : Workers()).forRanges(tasks, 1, [&](int64_t begin, int64_t end) {
            for (int64_t task = begin; task < end; ++task) {
                const int64_t tile = task % tiles;
                runTile(task / tiles, outputPlane * tile / tiles, outputPlane * (tile + 1) / tiles,
                        sharesTiles ? Workers() : workers);
            }
        });
    }

    void runTile(int64_t imageAndGroup, int64_t begin, int64_t end, const Workers& workers) const
    {
        const int64_t depth = inputsPerGroup * taps;
        const int64_t width = end - begin;
        const T* planes = x + imageAndGroup * inputsPerGroup * inputPlane;
        MatrixView<const T> unfolded{planes + begin, depth, width, inputPlane};
        std::unique_ptr<T[]> buffer;
        const auto isPointwise = [](const WindowAxis& axis) {
            return axis.kernel == 1 && axis.stride == 1 && axis.input == axis.output;
        };
        if (!std::ranges::all_of(window.axes, isPointwise)) {
            buffer = std::make_unique_for_overwrite<T[]>(depth * width);
            unfolded = {buffer.get(), depth, width};
            const Unfolding unfolding(window.axes, begin, end);
            workers.forRanges(inputsPerGroup, Workers::grainFor(taps * width), [&](int64_t first, int64_t last) {
                for (int64_t channel = first; channel < last; ++channel) {
                    std::fill_n(&buffer[channel * taps * width], taps * width, 0);
                    unfolding.gather(planes + channel * inputPlane, &buffer[channel * taps * width]);
                }
            });
        }
        const int64_t firstOutput = imageAndGroup % groups * outputsPerGroup;
        T* out = y + imageAndGroup * outputsPerGroup * outputPlane + begin;
        workers.forRanges(outputsPerGroup, Workers::grainFor(width), [&](int64_t first, int64_t last) {
            for (int64_t channel = first; channel < last; ++channel)
                std::fill_n(out + channel * outputPlane, width, bias[firstOutput + channel]);
        });
        addProduct<T>({weight + firstOutput * depth, outputsPerGroup, depth}, unfolded, false,
                      {out, outputsPerGroup, width, outputPlane}, workers);
    }
};

} // namespace

void checkConvWeight(const Node& node, const Tensor& x, const Tensor& weight)
{
    requireRank(x, "X", 3);
    requireRank(weight, "W", x.rank(), x.rank());
    const int64_t groups = node.attribute<int64_t>("group");
    if (groups < 1 || x.shape()[1] % groups != 0 || x.shape()[1] / groups != weight.shape()[1] ||
        weight.shape()[0] % groups != 0)
        throw Error("a weight of shape {} in {} does not fit an input of shape {}", toString(weight.shape()),
                    counted(groups, "group"), toString(x.shape()));
    const Shape kernel(weight.shape().begin() + 2, weight.shape().end());
    if (node.attributeOr("kernel_shape", kernel) != kernel)
        throw Error("kernel_shape differs from the weight's, {}", toString(kernel));
}

Tensor convolve(const Node& node, const Tensor& x, const Tensor& weight, const Tensor& bias, const Workers& workers)
{
    checkConvWeight(node, x, weight);
    requireShape(bias, "B", {weight.shape()[0]});
    const int64_t groups = node.attribute<int64_t>("group");
    const Window window(node, x.shape(), Shape(weight.shape().begin() + 2, weight.shape().end()));
    NewTensor y(x.dtype(), window.outputShape(x.shape()[0], weight.shape()[0]));
    withFloatType(x.dtype(), [&]<class T>(T) {
        const Convolution<T> convolution{
            window, x.values<T>().data(), weight.values<T>().data(), bias.values<T>().data(), y.data<T>(), x.shape()[0],
            groups, weight.shape()[1],    weight.shape()[0] / groups};
        if (convolution.inputsPerGroup == 1 && convolution.outputsPerGroup <= 4)
            convolution.runDepthwise(workers);
        else
            convolution.runAsProducts(workers);
    });
    return y;
}

} // namespace opscope
