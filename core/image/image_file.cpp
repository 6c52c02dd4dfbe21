#include "core/image/image_file.h"

#include "core/board/host_memory.h"
#include "core/support/files.h"

#include <fmt/core.h>
#include <opencv2/core.hpp>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>

#include <algorithm>
#include <limits>

namespace jetdyno {
namespace {

namespace fs = std::filesystem;

/// OpenCV converts whatever a file type cannot hold without a word, so we need to know what each can.
struct FileType {
    const char* extension;
    Depth deepest;
    std::vector<int> channels;
};

const FileType* fileTypeOf(const fs::path& path)
{
    static const std::vector<FileType> types{{".png", Depth::U16, {1, 3, 4}},  {".tif", Depth::I32, {1, 3, 4}},
                                             {".tiff", Depth::I32, {1, 3, 4}}, {".jpg", Depth::U8, {1, 3}},
                                             {".jpeg", Depth::U8, {1, 3}},     {".bmp", Depth::U8, {1, 3}},
                                             {".webp", Depth::U8, {3, 4}},     {".pgm", Depth::U16, {1}},
                                             {".ppm", Depth::U16, {3}},        {".pnm", Depth::U16, {1, 3}}};
    const std::string extension = lowerCase(path.extension().string());
    const auto found =
        std::find_if(types.begin(), types.end(), [&](const FileType& type) { return extension == type.extension; });
    return found != types.end() ? &*found : nullptr;
}

cv::Mat wrap(const ImageView& view)
{
    const PixelType pixel = view.format.pixel;
    const int depth =
        withElementType(pixel.depth, [](auto zero) { return cv::traits::Depth<decltype(zero)>::value + 0; });
    return {view.format.height, view.format.width, CV_MAKETYPE(depth, pixel.channels),
            const_cast<std::byte*>(view.data), view.pitch};
}

/// OpenCV keeps blue first and we keep red first.
void copySwappingRedAndBlue(const cv::Mat& from, cv::Mat to)
{
    constexpr std::array swapped{0, 2, 1, 1, 2, 0, 3, 3};
    if (from.channels() == 1)
        from.copyTo(to);
    else
        cv::mixChannels(&from, 1, &to, 1, swapped.data(), static_cast<std::size_t>(from.channels()));
}

[[noreturn]] void refuse(const fs::path& path, const std::string& reason)
{
    throw InputError(fmt::format("cannot read '{}': {}", path.string(), reason));
}

cv::Mat decode(const fs::path& path)
{
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error)
        refuse(path, error.message());
    if (size == 0)
        refuse(path, "the file is empty");
    if (size > static_cast<std::uintmax_t>(std::numeric_limits<int>::max()))
        refuse(path, "files over 2 GB are not supported");

    std::string bytes = readFile(path);
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    // IMREAD_UNCHANGED would leave a photograph on its side. The other flags drop alpha, which a JPEG never has.
    const bool isJpeg = bytes.rfind("\xFF\xD8", 0) == 0;
    const int flags = isJpeg ? cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR : cv::IMREAD_UNCHANGED;
    cv::Mat decoded;
    try {
        decoded = cv::imdecode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, bytes.data()), flags);
    } catch (const cv::Exception& exception) {
        refuse(path, "the decoder refused it: " + exception.err);
    }
    if (decoded.empty()) {
        refuse(path, cv::haveImageReader(path.string())
                         ? "it is damaged, or uses a feature of its format that OpenCV cannot decode"
                         : "it is not an image in a known format (PNG, JPEG, TIFF, BMP, WebP or PNM)");
    }
    return decoded;
}

PixelType pixelTypeOf(const cv::Mat& decoded, const fs::path& path)
{
    const int channels = decoded.channels();
    if (channels != 1 && channels != 3 && channels != 4)
        refuse(path, fmt::format("it has {} channels; 1, 3 and 4 are supported", channels));
    switch (decoded.depth()) {
    case CV_8U:
        return {channels, Depth::U8};
    case CV_16U:
        return {channels, Depth::U16};
    case CV_32F:
        return {channels, Depth::F32};
    default:
        refuse(path,
               "its samples are signed integers or doubles; 8- and 16-bit unsigned and 32-bit float are supported");
    }
}

} // namespace

SharedImage readImage(const fs::path& path)
{
    const cv::Mat decoded = decode(path);
    const ImageFormat format{decoded.cols, decoded.rows, pixelTypeOf(decoded, path)};
    requireHostMemory(static_cast<double>(format.bytes()), fmt::format("loading '{}'", path.string()));
    auto image = std::make_shared<Image>(format);
    copySwappingRedAndBlue(decoded, wrap(image->mutableView()));
    return image;
}

void requireWritableImage(const fs::path& path, PixelType pixel)
{
    const FileType* type = fileTypeOf(path);
    if (type == nullptr) {
        throw InputError(fmt::format("cannot write '{}': end its name in .png, .tiff, .jpg, .bmp, .webp, .pgm or .ppm",
                                     path.string()));
    }
    if (pixel.depth > type->deepest || std::count(type->channels.begin(), type->channels.end(), pixel.channels) == 0) {
        throw InputError(fmt::format("cannot write '{}': a {} file cannot hold {} pixels; use {}", path.string(),
                                     type->extension, toText(pixel), pixel.depth > Depth::U16 ? ".tiff" : ".png"));
    }
    requireWritable(path);
}

void writeImage(const fs::path& path, const ImageView& image)
{
    requireWritableImage(path, image.format.pixel);
    const cv::Mat ours = wrap(image);
    const cv::Mat theirs(ours.size(), ours.type());
    copySwappingRedAndBlue(ours, theirs);

    // Left to itself, OpenCV stores three float channels in a lossy form.
    constexpr int uncompressed = 1;
    std::vector<int> options;
    if (image.format.pixel.depth > Depth::U16)
        options = {cv::IMWRITE_TIFF_COMPRESSION, uncompressed};

    std::vector<uchar> encoded;
    try {
        if (!cv::imencode(fileTypeOf(path)->extension, theirs, encoded, options))
            throw InputError(fmt::format("cannot write '{}': the encoder failed", path.string()));
    } catch (const cv::Exception& exception) {
        throw InputError(fmt::format("cannot write '{}': {}", path.string(), exception.err));
    }
    writeFile(path, {reinterpret_cast<const char*>(encoded.data()), encoded.size()});
}

bool hasImageExtension(const fs::path& path)
{
    return fileTypeOf(path) != nullptr;
}

} // namespace jetdyno
