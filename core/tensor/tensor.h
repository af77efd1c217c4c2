#pragma once

#include "core/tensor/dtype.h"
#include "core/tensor/shape.h"

#include <algorithm>
#include <cassert>
#include <memory>

namespace opscope {

/// Owns a tensor's elements. They may live on a device until `host` is first called.
class Storage {
public:
    virtual ~Storage() = default;
    /// Row-major elements: one per byte for sub-byte types, std::string for strings. Thread safe.
    virtual const void* host() const = 0;
};

/// Immutable; copies share their storage.
class Tensor {
public:
    Tensor() = default;
    Tensor(DType dtype, Shape shape, std::shared_ptr<const Storage> storage);

    template <class T>
    static Tensor of(Shape shape, const std::vector<T>& values);
    template <class T>
    static Tensor scalar(T value)
    {
        return of<T>({}, {value});
    }

    DType dtype() const { return m_dtype; }
    const Shape& shape() const { return m_shape; }
    int64_t rank() const { return std::ssize(m_shape); }
    int64_t count() const { return m_count; }
    const std::shared_ptr<const Storage>& storage() const { return m_storage; }

    template <class T>
    std::span<const T> values() const
    {
        assert(sizeof(T) == elementSize(m_dtype));
        return {static_cast<const T*>(m_storage->host()), static_cast<size_t>(m_count)};
    }
    std::span<const std::byte> bytes() const;

    /// Shares the storage. Throws if the element counts differ.
    Tensor reshaped(Shape shape) const;
    /// True if both are the very same elements, not merely equal ones.
    bool isSame(const Tensor& other) const;

private:
    DType m_dtype = DType::Undefined;
    Shape m_shape;
    int64_t m_count = 0;
    std::shared_ptr<const Storage> m_storage;
};

/// A tensor that its maker is still filling. Its elements start uninitialised.
class NewTensor : public Tensor {
public:
    /// Throws if it would not fit in this machine's memory.
    NewTensor(DType dtype, const Shape& shape);

    template <class T>
    T* data()
    {
        return const_cast<T*>(values<T>().data());
    }
    std::span<std::byte> writableBytes() { return {const_cast<std::byte*>(bytes().data()), bytes().size()}; }
};

template <class T>
Tensor Tensor::of(Shape shape, const std::vector<T>& values)
{
    NewTensor tensor(dtypeOf<T>(), {std::ssize(values)});
    std::ranges::copy(values, tensor.data<T>());
    return tensor.reshaped(std::move(shape));
}

Tensor stringTensor(Shape shape, std::span<const std::string> values);
Tensor zeros(DType dtype, const Shape& shape);

/// The same dtype, shape and bits.
bool operator==(const Tensor& a, const Tensor& b);

} // namespace opscope
