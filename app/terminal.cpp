#include "app/terminal.h"

#include <unistd.h>

#include <algorithm>
#include <string>

namespace opscope {
namespace {

constexpr std::chrono::milliseconds refreshInterval{100};
constexpr size_t barWidth = 30;
constexpr const char* clearLine = "\r\x1b[K";

} // namespace

void print(std::string_view text, std::FILE* stream)
{
    std::string safe(text);
    std::ranges::replace_if(
        safe, [](unsigned char letter) { return std::iscntrl(letter) && letter != '\n' && letter != '\t'; }, '?');
    std::fputs(safe.c_str(), stream);
}

ProgressBar::ProgressBar()
    : m_due(isatty(STDERR_FILENO) != 0 ? std::chrono::steady_clock::now() + refreshInterval
                                       : std::chrono::steady_clock::time_point::max())
{}

ProgressBar::~ProgressBar()
{
    if (m_isShown)
        std::fputs(clearLine, stderr);
}

void ProgressBar::show(double fraction, std::string_view label)
{
    if (std::chrono::steady_clock::now() < m_due)
        return;
    m_due = std::chrono::steady_clock::now() + refreshInterval;
    m_isShown = true;
    std::string bar(static_cast<size_t>(fraction * barWidth), '=');
    bar.resize(barWidth, ' ');
    std::fputs(clearLine, stderr);
    print("[" + bar + "] " + std::to_string(static_cast<int>(100 * fraction)) + "% " +
              std::string(label.substr(0, barWidth)),
          stderr);
}

} // namespace opscope
