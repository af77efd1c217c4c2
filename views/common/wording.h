#pragma once

#include "core/job/results.h"

#include <QCoreApplication>

namespace opscope {

/// The engine's terms in the user's language. Its sentences, such as a finding's, stay in English.
class Wording {
    Q_DECLARE_TR_FUNCTIONS(opscope::Wording)

public:
    static QString of(Status status);
    static QString of(PairedBy how);
    static QString ofCause(const std::string& cause);
    static QString verdictOf(const Results& results);
    static QString statusCounts(const Results& results);
};

} // namespace opscope
