#include "core/tensor/lazy_tensor.h"

#include <mutex>

namespace opscope {

struct LazyTensor::State {
    DType dtype;
    Shape shape;
    Reader reader;
    std::mutex mutex;
    std::weak_ptr<const Storage> loaded;
};

LazyTensor::LazyTensor(DType dtype, Shape shape, Reader reader)
    : m_state(std::make_shared<State>(dtype, std::move(shape), std::move(reader)))
{}

LazyTensor::LazyTensor(const Tensor& inMemory)
    : LazyTensor(inMemory.dtype(), inMemory.shape(), [inMemory](const Workers&) { return inMemory; })
{}

DType LazyTensor::dtype() const
{
    return m_state->dtype;
}

const Shape& LazyTensor::shape() const
{
    return m_state->shape;
}

Tensor LazyTensor::read(const Workers& workers) const
{
    const std::scoped_lock lock(m_state->mutex);
    if (auto storage = m_state->loaded.lock())
        return {m_state->dtype, m_state->shape, std::move(storage)};
    Tensor tensor = m_state->reader(workers);
    m_state->loaded = tensor.storage();
    return tensor;
}

} // namespace opscope
