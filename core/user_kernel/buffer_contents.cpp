#include "core/image/camera_frame.h"
#include "core/user_kernel/kernel_call.h"

#include <cstring>
#include <random>

namespace jetdyno {
namespace {

Values arrayContents(const BoundBuffer& buffer, const Variables& variables)
{
    Values values(buffer.pixel, buffer.width, 1);
    const Scalar scalar = buffer.pixel.scalar;
    const std::size_t count = values.bytes.size() / bytesOf(scalar);
    std::vector<double> numbers = randomValues(buffer.name, scalar, buffer.argument->values.empty() ? count : 0);
    for (const std::string& formula : buffer.argument->values)
        numbers.push_back(evaluate(formula, variables));
    for (std::size_t index = 0; index < count; ++index)
        storeValue(scalar, numbers[index % numbers.size()], &values.bytes[index * bytesOf(scalar)]);
    return values;
}

/// By the nearest pixel.
SharedImage scaled(const SharedImage& source, Dim3 size)
{
    const ImageFormat& format = source->format();
    if (size == Dim3{format.width, format.height})
        return source;
    const std::size_t pixel = format.pixel.bytes();
    auto image = std::make_shared<Image>(ImageFormat{size.x, size.y, format.pixel});
    for (int y = 0; y < size.y; ++y) {
        const std::byte* row = source->view().row(static_cast<int>(std::int64_t{y} * format.height / size.y));
        for (int x = 0; x < size.x; ++x)
            std::memcpy(image->mutableView().row(y) + x * pixel, row + std::int64_t{x} * format.width / size.x * pixel,
                        pixel);
    }
    return image;
}

Values imageContents(const BoundBuffer& buffer, const SharedImage& original)
{
    const SharedImage image = scaled(original, buffer.imageSize);
    const std::optional<RawFormat> raw = buffer.argument->rawFormat;
    if (buffer.planes > 1)
        return inPlanes(convertImage(image->view(), {buffer.pixel.scalar, static_cast<int>(buffer.planes)}));
    if (!raw)
        return convertImage(image->view(), buffer.pixel);
    const CameraFrame frame = frameOf(*image, *raw);
    Values values(buffer.pixel, buffer.width, buffer.height);
    values.copyFrom(reinterpret_cast<const std::byte*>(frame.bytes.data()) +
                        frame.layout.planes().at(buffer.argument->plane.value_or(0)).offset,
                    values.rowBytes());
    return values;
}

} // namespace

std::vector<double> randomValues(const std::string& name, Scalar scalar, std::size_t count)
{
    std::seed_seq seed(name.begin(), name.end());
    std::mt19937 random(seed);
    std::vector<double> values(count);
    for (double& value : values)
        value = isFloating(scalar) ? static_cast<double>(random() % 1024 + 1) / 1024
                                   : static_cast<double>(random() % 100 + 1);
    return values;
}

std::vector<Values> KernelCall::contentsOf(const BoundBuffer& buffer, const ImageSet& inputs) const
{
    if (buffer.use == Role::Zeroed || buffer.use == Role::Partial)
        return {Values(buffer.pixel, buffer.width, buffer.height)};
    std::vector<Values> frames;
    for (std::size_t frame = 0; frame < buffer.frames && buffer.use != Role::Out; ++frame)
        frames.push_back(buffer.argument->isImage() ? imageContents(buffer, inputs.images.at(buffer.firstImage + frame))
                                                    : arrayContents(buffer, m_variables));
    return frames;
}

} // namespace jetdyno
