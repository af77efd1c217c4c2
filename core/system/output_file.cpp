#include "core/system/output_file.h"

#include "core/system/error.h"
#include "core/system/interruption.h"

#include <unistd.h>

#include <fstream>
#include <map>
#include <ranges>

namespace opscope {
namespace {

namespace fs = std::filesystem;

bool isDevice(const fs::path& path)
{
    std::error_code missing;
    return fs::is_other(path, missing) || path == "/dev/stdout";
}

void require(const std::error_code& failure, const fs::path& target)
{
    if (failure)
        throw Error("{}: cannot be written: {}", target.string(), failure.message());
}

} // namespace

/// Each draft has a folder of its own beside its target, which also catches a library's temporary files.
struct Drafts::State {
    void discard()
    {
        std::error_code ignored;
        for (const fs::path& draft : drafts | std::views::values)
            fs::remove_all(draft.parent_path(), ignored);
    }

    std::mutex mutex;
    std::map<fs::path, fs::path> drafts; ///< By target.
    std::vector<fs::path> removed;
    OnInterruption interruption{[this] {
        mutex.lock(); // For good, so that nothing is begun or committed while the program ends.
        discard();
    }};
};

Drafts::Drafts() : m_state(std::make_unique<State>()) {}

Drafts::~Drafts()
{
    const std::scoped_lock lock(m_state->mutex);
    m_state->discard();
}

fs::path Drafts::draftOf(const fs::path& target)
{
    if (isDevice(target))
        return target;
    const std::scoped_lock lock(m_state->mutex);
    std::error_code failure;
    const fs::path real = fs::weakly_canonical(fs::absolute(target), failure);
    require(failure, target);
    const fs::path folder = real.parent_path() / formatted(".opscope-{}-{}", getpid(), m_state->drafts.size());
    fs::create_directory(folder, failure);
    require(failure, target);
    return m_state->drafts[real] = folder / "draft";
}

void Drafts::write(const fs::path& target, std::string_view content)
{
    std::ofstream stream(draftOf(target), std::ios::app);
    stream << content;
    stream.close();
    require({stream ? 0 : errno, std::generic_category()}, target);
}

void Drafts::copy(const fs::path& from, const fs::path& target)
{
    std::error_code failure;
    fs::copy_file(from, draftOf(target), failure);
    require(failure, target);
}

void Drafts::remove(const fs::path& target)
{
    m_state->removed.push_back(target);
}

void Drafts::commit()
{
    const std::scoped_lock lock(m_state->mutex);
    std::error_code failure;
    for (const auto& [target, draft] : m_state->drafts) {
        fs::rename(draft, target, failure);
        require(failure, target);
    }
    for (const fs::path& target : m_state->removed) {
        fs::remove(target, failure);
        require(failure, target);
    }
}

void writeFile(const fs::path& path, std::string_view content)
{
    Drafts drafts;
    drafts.write(path, content);
    drafts.commit();
}

} // namespace opscope
