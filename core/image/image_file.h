#pragma once

#include "core/image/image.h"

#include <filesystem>

/// The only door to OpenCV. Each function throws InputError, naming the file and the cause.
namespace jetdyno {

/// Keeps the file's depth, and gives gray, RGB or RGBA.
SharedImage readImage(const std::filesystem::path& path);

/// The extension picks the file type. One that cannot hold the image's depth or channels is refused.
void writeImage(const std::filesystem::path& path, const ImageView& image);

/// The checks of writeImage, for use before the image exists.
void requireWritableImage(const std::filesystem::path& path, PixelType pixel);

bool hasImageExtension(const std::filesystem::path& path);

} // namespace jetdyno
