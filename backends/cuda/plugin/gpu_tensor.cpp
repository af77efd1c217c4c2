#include "backends/cuda/plugin/gpu_tensor.h"

#include "backends/cuda/plugin/runtime.h"
#include "core/compare/device_storage.h"
#include "core/execution/backend.h"
#include "core/tensor/convert.h"
#include "core/tensor/strided_walk.h"

namespace opscope {
namespace {

/// Bounds, scales and the like, which a kernel may read in order to plan its work.
constexpr int64_t largestParameter = 16;

thread_local bool areHostReadsForbidden = false;

class GpuComparer final : public DeviceComparer {
public:
    std::vector<Tally> tally(const Tensor& ours, const Tensor& reference, AxisSplit split) const override
    {
        return kernels::tally(elementsOf(ours), elementsOf(reference), split);
    }

    SpecialCounts countSpecials(const Tensor& ours, const Tensor& reference) const override
    {
        return kernels::countSpecials(elementsOf(ours), elementsOf(reference), ours.count());
    }

    int64_t countBeyond(const Tensor& ours, const Tensor& reference, double absolute, double relative) const override
    {
        return kernels::countBeyond(elementsOf(ours), elementsOf(reference), ours.count(), absolute, relative);
    }

private:
    static Elements elementsOf(const GpuTensor& tensor) { return tensor.elements(); }
};

const GpuComparer gpuComparer;

class GpuStorage final : public DeviceStorage {
public:
    GpuStorage(DType dtype, DType heldType, int64_t count, std::shared_ptr<const Buffer> memory)
        : held(heldType), buffer(std::move(memory)), m_dtype(dtype), m_count(count)
    {}

    const void* host() const override
    {
        if (areHostReadsForbidden && isFloat(m_dtype) && m_count > largestParameter)
            throw Unsupported("no kernel for these inputs");
        const std::scoped_lock lock(m_mutex);
        if (!m_copy) {
            NewTensor copy(held, {m_count});
            buffer->read(copy.writableBytes().data(), copy.bytes().size());
            m_copy = convert(copy, m_dtype).storage();
        }
        return m_copy->host();
    }

    /// It compares in double, which cannot tell all 64-bit integers apart.
    const DeviceComparer* comparer() const override
    {
        return isInteger(held) && elementSize(held) == 8 ? nullptr : &gpuComparer;
    }

    const DType held;
    const std::shared_ptr<const Buffer> buffer;

private:
    DType m_dtype;
    int64_t m_count;
    mutable std::mutex m_mutex;
    mutable std::shared_ptr<const Storage> m_copy;
};

template <class Content>
Tensor tensorOnGpu(DType dtype, const Shape& shape, DType held, Content content)
{
    if (!canConvert(DType::Float32, held))
        throw Unsupported("no kernel for {}", nameOf(held));
    return {dtype, shape,
            std::make_shared<GpuStorage>(dtype, held, elementCount(shape), std::make_shared<Buffer>(content))};
}

const GpuStorage& storageOf(const GpuTensor& tensor)
{
    return static_cast<const GpuStorage&>(*tensor.storage());
}

} // namespace

GpuTensor::GpuTensor(DType dtype, const Shape& shape, DType held)
    : Tensor(tensorOnGpu(dtype, shape, held, elementCount(shape) * elementSize(held)))
{}

GpuTensor::GpuTensor(const Tensor& tensor)
    : Tensor(isOne(tensor) ? tensor : tensorOnGpu(tensor.dtype(), tensor.shape(), tensor.dtype(), tensor.bytes()))
{}

bool GpuTensor::isOne(const Tensor& tensor)
{
    return dynamic_cast<const GpuStorage*>(tensor.storage().get()) != nullptr;
}

DType GpuTensor::held() const
{
    return storageOf(*this).held;
}

Elements GpuTensor::elements(int64_t offset) const
{
    return {storageOf(*this).buffer->as<std::byte>() + offset * elementSize(held()), held()};
}

GpuTensor GpuTensor::heldAs(DType type) const
{
    if (held() == type)
        return *this;
    GpuTensor copy(dtype(), shape(), type);
    kernels::copy(copy.elements(), elements(), walkOver({count()}, {{1}, {1}}));
    return copy;
}

GpuTensor GpuTensor::relabelled(DType dtype) const
{
    return Tensor(dtype, shape(), std::make_shared<GpuStorage>(dtype, held(), count(), storageOf(*this).buffer));
}

Walk walkOver(const Shape& shape, const std::vector<Shape>& operandStrides)
{
    const StridedWalk merged(shape, operandStrides);
    if (std::ssize(merged.shape()) > mostWalkedAxes)
        throw Unsupported("no kernel for more than {} axes", mostWalkedAxes);
    Walk walk{elementCount(shape), static_cast<int>(merged.shape().size())};
    std::ranges::copy(merged.shape(), walk.sizes);
    for (int axis = 0; axis < walk.rank; ++axis)
        std::ranges::copy(merged.strides()[axis], walk.strides[axis]);
    return walk;
}

HostReadsForbidden::HostReadsForbidden()
{
    areHostReadsForbidden = true;
}

HostReadsForbidden::~HostReadsForbidden()
{
    areHostReadsForbidden = false;
}

} // namespace opscope
