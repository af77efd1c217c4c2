#include "backends/cuda/plugin/dnn.h"

#include "backends/cuda/plugin/runtime.h"
#include "core/execution/backend.h"

#include <cudnn.h>

#include <climits>

namespace opscope {
namespace {

constexpr size_t mostSpatialAxes = 3;

bool isRefusal(cudnnStatus_t status)
{
    return CUDNN_STATUS_CATEGORY(status) == CUDNN_STATUS_NOT_SUPPORTED;
}

void check(cudnnStatus_t status)
{
    if (isRefusal(status))
        throw Unsupported("cuDNN has no kernel for it: {}", cudnnGetErrorString(status));
    if (status != CUDNN_STATUS_SUCCESS)
        throw DeviceFailure("cuDNN failed: {}", cudnnGetErrorString(status));
}

template <class T>
std::shared_ptr<T> create(cudnnStatus_t (*make)(T**), cudnnStatus_t (*destroy)(T*))
{
    T* made = nullptr;
    check(make(&made));
    return {made, destroy};
}

cudnnDataType_t typeOf(const GpuTensor& tensor)
{
    return tensor.held() == DType::Float64   ? CUDNN_DATA_DOUBLE
           : tensor.held() == DType::Float16 ? CUDNN_DATA_HALF
                                             : CUDNN_DATA_FLOAT;
}

// cuDNN needs at least two spatial axes, so a single one gets an axis of 1 in front.

std::vector<int> intsOf(const Tensor& tensor)
{
    if (tensor.count() > INT_MAX || tensor.shape().size() > 2 + mostSpatialAxes)
        throw Unsupported("cuDNN has no kernel for a tensor of shape {}", toString(tensor.shape()));
    std::vector<int> sizes(std::from_range, tensor.shape());
    if (sizes.size() == 3)
        sizes.insert(sizes.begin() + 2, 1);
    return sizes;
}

std::vector<int> intsOf(const Dnn::Axes& axes, int64_t WindowAxis::* member)
{
    std::vector<int> sizes(std::from_range, axes | std::views::transform(member));
    if (sizes.size() == 1)
        sizes.insert(sizes.begin(), static_cast<int>(WindowAxis().*member));
    return sizes;
}

std::shared_ptr<cudnnTensorStruct> describeTensor(const GpuTensor& tensor)
{
    const std::vector<int> sizes = intsOf(tensor);
    auto description = create(cudnnCreateTensorDescriptor, cudnnDestroyTensorDescriptor);
    check(cudnnSetTensorNdDescriptorEx(description.get(), CUDNN_TENSOR_NCHW, typeOf(tensor), std::ssize(sizes),
                                       sizes.data()));
    return description;
}

/// What both directions of a convolution need.
struct Convolution {
    std::shared_ptr<cudnnTensorStruct> x;
    std::shared_ptr<cudnnTensorStruct> y;
    std::shared_ptr<cudnnFilterStruct> filter = create(cudnnCreateFilterDescriptor, cudnnDestroyFilterDescriptor);
    std::shared_ptr<cudnnConvolutionStruct> window =
        create(cudnnCreateConvolutionDescriptor, cudnnDestroyConvolutionDescriptor);
    Scalar one;
    Scalar zero;

    Convolution(const Dnn::Axes& axes, int64_t groups, const GpuTensor& input, const GpuTensor& weight,
                const GpuTensor& output, bool allowsTf32)
        : x(describeTensor(input)), y(describeTensor(output)), one(1, input.held()), zero(0, input.held())
    {
        const cudnnDataType_t type = typeOf(weight);
        const std::vector<int> sizes = intsOf(weight);
        check(cudnnSetFilterNdDescriptor(filter.get(), type, CUDNN_TENSOR_NCHW, std::ssize(sizes), sizes.data()));
        check(cudnnSetConvolutionNdDescriptor(
            window.get(), std::ssize(sizes) - 2, intsOf(axes, &WindowAxis::padBegin).data(),
            intsOf(axes, &WindowAxis::stride).data(), intsOf(axes, &WindowAxis::dilation).data(),
            CUDNN_CROSS_CORRELATION, type == CUDNN_DATA_DOUBLE ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT));
        check(cudnnSetConvolutionGroupCount(window.get(), groups));
        // cuDNN's default allows TF32, but not the tensor cores for float16.
        check(cudnnSetConvolutionMathType(window.get(), type == CUDNN_DATA_HALF ? CUDNN_TENSOR_OP_MATH
                                                        : allowsTf32            ? CUDNN_DEFAULT_MATH
                                                                                : CUDNN_FMA_MATH));
    }
};

/// Runs the first algorithm that cuDNN does not refuse. Only those that sum the products directly are ever listed:
/// Winograd's and the FFT's round more than a right layer may, and spread one NaN over a whole tile.
template <class Algorithm, class Measure, class Run>
void runFirstOf(std::initializer_list<Algorithm> algorithms, Measure measureWorkspace, Run run)
{
    cudnnStatus_t status = CUDNN_STATUS_NOT_SUPPORTED;
    for (const Algorithm algorithm : algorithms) {
        size_t bytes = 0;
        status = measureWorkspace(algorithm, &bytes);
        if (status != CUDNN_STATUS_SUCCESS)
            continue;
        status = run(algorithm, Buffer(bytes).as<void>(), bytes);
        if (!isRefusal(status))
            break;
    }
    check(status);
}

} // namespace

cudnnContext* Dnn::handle()
{
    if (!m_handle)
        m_handle = create(cudnnCreate, cudnnDestroy);
    return m_handle.get();
}

bool Dnn::isPlain(const WindowAxis& axis)
{
    const int64_t room = axis.input + 2 * axis.padBegin - (axis.kernel - 1) * axis.dilation - 1;
    return axis.padBegin == axis.padEnd && room >= 0 && axis.output == room / axis.stride + 1;
}

bool Dnn::canPool(Pooling pooling, const Axes& axes, const Tensor& x)
{
    const auto fits = [](const WindowAxis& axis) {
        return isPlain(axis) && axis.dilation == 1 && 2 * axis.padBegin <= axis.kernel;
    };
    return pooling != Pooling::Sum && axes.size() <= mostSpatialAxes && x.count() > 0 && x.count() <= INT_MAX / 2 &&
           std::ranges::all_of(axes, fits);
}

void Dnn::convolve(const Axes& axes, int64_t groups, const GpuTensor& x, const GpuTensor& weight, const GpuTensor& y,
                   bool allowsTf32)
{
    const Convolution c(axes, groups, x, weight, y, allowsTf32);
    runFirstOf({CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM, CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM},
               std::bind_front(cudnnGetConvolutionForwardWorkspaceSize, handle(), c.x.get(), c.filter.get(),
                               c.window.get(), c.y.get()),
               [&](auto algorithm, void* workspace, size_t bytes) {
                   return cudnnConvolutionForward(handle(), c.one.address(), c.x.get(), x.data<void>(), c.filter.get(),
                                                  weight.data<void>(), c.window.get(), algorithm, workspace, bytes,
                                                  c.zero.address(), c.y.get(), y.data<void>());
               });
}

void Dnn::convolveBackward(const Axes& axes, int64_t groups, const GpuTensor& x, const GpuTensor& weight,
                           const GpuTensor& y, bool allowsTf32)
{
    const Convolution c(axes, groups, x, weight, y, allowsTf32);
    runFirstOf(
        {CUDNN_CONVOLUTION_BWD_DATA_ALGO_1, CUDNN_CONVOLUTION_BWD_DATA_ALGO_0}, // The first always sums in one order.
        std::bind_front(cudnnGetConvolutionBackwardDataWorkspaceSize, handle(), c.filter.get(), c.x.get(),
                        c.window.get(), c.y.get()),
        [&](auto algorithm, void* workspace, size_t bytes) {
            return cudnnConvolutionBackwardData(handle(), c.one.address(), c.filter.get(), weight.data<void>(),
                                                c.x.get(), x.data<void>(), c.window.get(), algorithm, workspace, bytes,
                                                c.zero.address(), c.y.get(), y.data<void>());
        });
}

void Dnn::pool(Pooling pooling, const Axes& axes, const GpuTensor& x, const GpuTensor& y)
{
    const cudnnPoolingMode_t mode = pooling == Pooling::Max    ? CUDNN_POOLING_MAX
                                    : pooling == Pooling::Mean ? CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING
                                                               : CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING;
    const std::vector<int> kernel = intsOf(axes, &WindowAxis::kernel);
    const auto window = create(cudnnCreatePoolingDescriptor, cudnnDestroyPoolingDescriptor);
    check(cudnnSetPoolingNdDescriptor(window.get(), mode, CUDNN_PROPAGATE_NAN, std::ssize(kernel), kernel.data(),
                                      intsOf(axes, &WindowAxis::padBegin).data(),
                                      intsOf(axes, &WindowAxis::stride).data()));
    check(cudnnPoolingForward(handle(), window.get(), Scalar(1, x.held()).address(), describeTensor(x).get(),
                              x.data<void>(), Scalar(0, x.held()).address(), describeTensor(y).get(), y.data<void>()));
}

} // namespace opscope
