#pragma once

#include <QCoreApplication>

#include <filesystem>

namespace opscope {

/// A workspace that comes with opscope.
struct Example {
    std::filesystem::path workspace;
    QString title;
    QString description;

    static std::vector<Example> all();

    Q_DECLARE_TR_FUNCTIONS(opscope::Example)
};

} // namespace opscope
