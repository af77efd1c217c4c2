#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

namespace opscope {

/// Files that take their places together, or not at all. Until `commit`, a failure or a signal that ends the program
/// leaves no trace of them. A device or pipe, such as /dev/stdout, is written directly.
class Drafts {
public:
    Drafts();
    ~Drafts();
    Drafts(const Drafts&) = delete;
    Drafts& operator=(const Drafts&) = delete;

    void write(const std::filesystem::path& target, std::string_view content);
    void copy(const std::filesystem::path& from, const std::filesystem::path& target);
    /// Where a library should write what is meant for `target`.
    std::filesystem::path draftOf(const std::filesystem::path& target);
    /// The target goes at the commit.
    void remove(const std::filesystem::path& target);
    void commit();

private:
    struct State;
    std::unique_ptr<State> m_state;
};

/// Replaces the file whole or not at all.
void writeFile(const std::filesystem::path& path, std::string_view content);

} // namespace opscope
