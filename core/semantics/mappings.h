#pragma once

#include <span>
#include <string>
#include <vector>

namespace opscope {

/// What an operator is called in the frameworks. Several names are separated by commas.
struct Mapping {
    std::string_view opType;
    std::string_view pytorch;
    std::string_view tensorflow;
    std::string_view mindspore;
};

/// Something that conversions get wrong about one attribute or input of some operators.
struct Trap {
    std::string_view opTypes; ///< Separated by spaces.
    std::string_view subject;
    std::string_view text;
};

/// Null if the catalogue has none.
const Mapping* mappingOf(std::string_view opType);
std::vector<Trap> trapsOf(std::string_view opType);
/// Empty if there is none.
std::string trapOf(std::string_view opType, std::string_view subject);

} // namespace opscope
