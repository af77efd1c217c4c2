#include "core/dumps/image.h"

#include "core/system/error.h"
#include "core/system/input_file.h"
#include "core/tensor/convert.h"
#include "core/tensor/layout.h"

#include <absl/strings/ascii.h>
#include <png.h>
#include <turbojpeg.h>

#include <cmath>

namespace opscope {
namespace {

/// Both give height x width x channels.
Tensor decodePng(const std::string& bytes, int64_t channels)
{
    png_image image{.version = PNG_IMAGE_VERSION};
    const std::unique_ptr<png_image, decltype(&png_image_free)> cleanup(&image, png_image_free);
    if (png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()) == 0)
        throw Error("{}", std::string(image.message));
    image.format = channels == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB;
    NewTensor pixels(DType::UInt8, {image.height, image.width, channels});
    const png_color white{255, 255, 255};
    if (png_image_finish_read(&image, &white, pixels.data<uint8_t>(), 0, nullptr) == 0)
        throw Error("{}", std::string(image.message));
    return pixels;
}

Tensor decodeJpeg(const std::string& bytes, int64_t channels)
{
    const std::unique_ptr<void, decltype(&tj3Destroy)> decoder(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    if (tj3DecompressHeader(decoder.get(), data, bytes.size()) != 0)
        throw Error("{}", tj3GetErrorStr(decoder.get()));
    NewTensor pixels(DType::UInt8,
                     {tj3Get(decoder.get(), TJPARAM_JPEGHEIGHT), tj3Get(decoder.get(), TJPARAM_JPEGWIDTH), channels});
    if (tj3Decompress8(decoder.get(), data, bytes.size(), pixels.data<uint8_t>(), 0,
                       channels == 1 ? TJPF_GRAY : TJPF_RGB) != 0)
        throw Error("{}", tj3GetErrorStr(decoder.get()));
    return pixels;
}

/// With pixel centres aligned, as OpenCV's bilinear resize has them.
double sample(const Tensor& pixels, double y, double x, int64_t channel)
{
    const Shape& shape = pixels.shape();
    const auto at = [&](double row, double column) -> double {
        const auto r = std::clamp<int64_t>(static_cast<int64_t>(row), 0, shape[0] - 1);
        const auto c = std::clamp<int64_t>(static_cast<int64_t>(column), 0, shape[1] - 1);
        return pixels.values<uint8_t>()[(r * shape[1] + c) * shape[2] + channel];
    };
    const double top = std::floor(y);
    const double left = std::floor(x);
    return std::lerp(std::lerp(at(top, left), at(top, left + 1), x - left),
                     std::lerp(at(top + 1, left), at(top + 1, left + 1), x - left), y - top);
}

std::string extensionOf(const std::filesystem::path& path)
{
    return absl::AsciiStrToLower(path.extension().native());
}

} // namespace

bool isImageFile(const std::filesystem::path& path)
{
    const std::string extension = extensionOf(path);
    return extension == ".png" || extension == ".jpg" || extension == ".jpeg";
}

Tensor readImage(const std::filesystem::path& path, const TensorDesc& desc, const Preprocessing& preprocessing)
{
    const auto isColours = [](const Dim& dim) { return dim.size == 1 || dim.size == 3; };
    if ((desc.rank() != 3 && desc.rank() != 4) || (!isColours(desc.shape->end()[-3]) && !isColours(desc.shape->back())))
        throw Error("is an image, but input '{}' is {}, with no axis of 1 or 3 channels", desc.name, toString(desc));
    const auto dims = std::span(*desc.shape).last(3);
    const bool channelsFirst = isColours(dims[0]);
    const int64_t channels = dims[channelsFirst ? 0 : 2].size;
    for (const auto* values : {&preprocessing.mean, &preprocessing.deviation}) {
        if (values->size() != 1 && std::ssize(*values) != channels)
            throw Error("its mean and deviation need one value, or {}", channels);
    }

    const InputFile file(path);
    const Tensor pixels =
        (extensionOf(path) == ".png" ? decodePng : decodeJpeg)(file.readText(0, file.size()), channels);
    const auto sizeOf = [&](size_t axis) {
        const Dim& dim = dims[axis + (channelsFirst ? 1 : 0)];
        return dim.isKnown() ? dim.size : pixels.shape()[axis];
    };
    const int64_t height = sizeOf(0);
    const int64_t width = sizeOf(1);
    NewTensor planes(DType::Float64, {1, channels, height, width});
    auto* out = planes.data<double>();
    for (int64_t c = 0; c < channels; ++c) {
        const double mean = preprocessing.mean[c % preprocessing.mean.size()];
        const double deviation = preprocessing.deviation[c % preprocessing.deviation.size()];
        for (int64_t y = 0; y < height; ++y) {
            for (int64_t x = 0; x < width; ++x) {
                const double pixel =
                    sample(pixels, (y + 0.5) * pixels.shape()[0] / height - 0.5,
                           (x + 0.5) * pixels.shape()[1] / width - 0.5, preprocessing.bgr ? channels - 1 - c : c);
                *out++ = isFloat(desc.dtype) ? (pixel * preprocessing.scale - mean) / deviation : std::round(pixel);
            }
        }
    }
    const Tensor image = toLayout(convert(planes, desc.dtype), channelsFirst ? Layout::Plain : Layout::ChannelLast);
    return image.reshaped(Shape(image.shape().end() - *desc.rank(), image.shape().end()));
}

} // namespace opscope
