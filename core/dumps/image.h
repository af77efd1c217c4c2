#pragma once

#include "core/tensor/tensor_desc.h"

#include <filesystem>

namespace opscope {

/// input = (pixel * scale - mean) / deviation, for pixels from 0 to 255, with the channels in the model's order.
struct Preprocessing {
    bool bgr = false;
    double scale = 1.0 / 255;
    std::vector<double> mean{0}; ///< One value, or one for each channel.
    std::vector<double> deviation{1};

    bool operator==(const Preprocessing&) const = default;
};

bool isImageFile(const std::filesystem::path& path);

/// A PNG or JPEG as the input that `desc` declares: grey or colour, channels first or last, resized bilinearly to
/// any height and width that are fixed. An integer input gets the pixels as they are.
Tensor readImage(const std::filesystem::path& path, const TensorDesc& desc, const Preprocessing& preprocessing);

} // namespace opscope
