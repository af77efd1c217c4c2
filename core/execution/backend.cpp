#include "core/execution/backend.h"

namespace opscope {

std::string BackendCatalog::Entry::describe(const std::expected<std::string, std::string>& found) const
{
    return description + (!found ? ". Not available: " + found.error() : found->empty() ? "" : ". Found: " + *found);
}

bool BackendCatalog::has(std::string_view name) const
{
    return std::ranges::contains(m_entries, name, &Entry::name);
}

BackendPtr BackendCatalog::get(const std::string& name) const
{
    const auto entry = std::ranges::find(m_entries, name, &Entry::name);
    if (entry == m_entries.end() && name.starts_with("ort:"))
        throw Error("there is no backend '{}'; give its plugin with --provider-library, and see `opscope backends` for "
                    "its name",
                    name);
    if (entry == m_entries.end())
        throw Error("there is no backend '{}'; there are {}", name,
                    joined(m_entries, ", ", [](const Entry& known) { return known.name; }));
    const std::scoped_lock lock(m_mutex);
    BackendPtr& backend = m_made[name];
    if (!backend)
        backend = entry->make();
    return backend;
}

std::expected<std::string, std::string> BackendCatalog::probe(const std::string& name) const
{
    try {
        return get(name)->probe();
    } catch (const std::exception& failure) {
        return std::unexpected(failure.what());
    }
}

BackendPtr BackendCatalog::getReady(const std::string& name) const
{
    BackendPtr backend = get(name);
    if (const auto found = backend->probe(); !found)
        throw DeviceFailure("{} cannot run here: {}", name, found.error());
    return backend;
}

} // namespace opscope
