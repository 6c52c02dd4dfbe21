#include "kernels/backends/cuda/texture_object.h"

namespace jetdyno::cuda {
namespace {

/// CUarray_format. The driver refuses 0, which stands for the types that no texture has.
int arrayFormatOf(Scalar scalar)
{
    // In the order of Scalar.
    constexpr std::array formats{0x01, 0x08, 0x02, 0x09, 0x03, 0x0A, 0, 0, 0x20, 0, 0x10};
    return formats.at(static_cast<std::size_t>(scalar));
}

} // namespace

TextureObject::TextureObject(const Driver& driver, const Texture& texture, DevicePointer data)
    : m_driver(&driver), m_isSurface(texture.isSurface)
{
    const int format = arrayFormatOf(texture.pixel.scalar);
    const auto channels = static_cast<unsigned>(texture.pixel.lanes);
    const std::size_t rowBytes = texture.width * texture.pixel.bytes();
    TextureResource resource{TextureResource::Pitched, data,         format, channels, texture.width,
                             texture.height,           texture.pitch};
    if (texture.memory == Texture::Memory::Linear) {
        resource = {TextureResource::Linear, data, format, channels, rowBytes * texture.height};
    } else if (texture.memory == Texture::Memory::Array) {
        const ArrayShape shape{texture.width, texture.height, 0,
                               format,        channels,       m_isSurface ? arrayAllowsSurfaces : 0};
        ArrayHandle array = nullptr;
        driver.createArray(&array, &shape);
        m_array = {array, driver.destroyArray};
        m_intoArray = {StridedCopy::onDevice(data, texture.pitch), StridedCopy::inArray(array), rowBytes,
                       std::max<std::size_t>(texture.height, 1)};
        resource = {TextureResource::Array, reinterpret_cast<std::uint64_t>(array)};
    }
    const TextureSampling sampling{{texture.addressModes[0], texture.addressModes[1], texture.addressModes[1]},
                                   texture.interpolates ? 1 : 0,
                                   (texture.normalisesValues ? 0 : TextureSampling::readsIntegers) |
                                       (texture.normalisesCoordinates ? TextureSampling::normalisesCoordinates : 0)};
    std::uint64_t object = 0;
    if (m_isSurface)
        driver.createSurface(&object, &resource);
    else
        driver.createTexture(&object, &resource, &sampling, nullptr);
    m_object = {object, m_isSurface ? driver.destroySurface : driver.destroyTexture};
}

void TextureObject::fillArray(StreamHandle stream) const
{
    if (m_array.get() != nullptr)
        m_driver->copyStrided(&m_intoArray, stream);
}

void TextureObject::readArray(StreamHandle stream) const
{
    StridedCopy back = m_intoArray;
    std::swap(back.from, back.to);
    if (m_isSurface)
        m_driver->copyStrided(&back, stream);
}

} // namespace jetdyno::cuda
