#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace opscope {

// Each numbers its kind across a whole model, bodies included.
// NOLINTBEGIN(performance-enum-size): they hold far more numbers than they name.
enum class NodeId : int32_t { None = -1, First = 0 };
enum class ValueId : int32_t { None = -1, First = 0 };
enum class GraphId : int32_t { None = -1, Main = 0 };
// NOLINTEND(performance-enum-size)

/// A vector that only its own kind of id can index.
template <class Id, class T>
class IdVector {
public:
    IdVector() = default;
    explicit IdVector(size_t size, const T& value = {}) : m_items(size, value) {}

    decltype(auto) operator[](Id id) { return m_items[static_cast<size_t>(id)]; }
    decltype(auto) operator[](Id id) const { return m_items[static_cast<size_t>(id)]; }

    Id nextId() const { return static_cast<Id>(m_items.size()); }
    Id add(T item)
    {
        m_items.push_back(std::move(item));
        return static_cast<Id>(m_items.size() - 1);
    }
    void reserve(size_t size) { m_items.reserve(size); }

    size_t size() const { return m_items.size(); }
    auto begin() { return m_items.begin(); }
    auto end() { return m_items.end(); }
    auto begin() const { return m_items.begin(); }
    auto end() const { return m_items.end(); }

private:
    std::vector<T> m_items;
};

} // namespace opscope
