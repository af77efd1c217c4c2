#pragma once

#include <chrono>
#include <cstdio>
#include <string_view>

namespace opscope {

/// Control characters, which a name in a model may hold, are shown as '?' rather than obeyed.
void print(std::string_view text, std::FILE* stream = stdout);

/// On standard error, if that is a terminal, and only once the work has taken a noticeable time.
class ProgressBar {
public:
    ProgressBar();
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void show(double fraction, std::string_view label);

private:
    std::chrono::steady_clock::time_point m_due;
    bool m_isShown = false;
};

} // namespace opscope
