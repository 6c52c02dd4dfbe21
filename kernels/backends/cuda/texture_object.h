#pragma once

#include "core/workload/implementation.h"
#include "kernels/backends/cuda/handles.h"

namespace jetdyno::cuda {

/// A texture or a surface, with its array if it has one.
class TextureObject {
public:
    TextureObject(const Driver& driver, const Texture& texture, DevicePointer data);

    std::uint64_t handle() const { return m_object.get(); }
    /// Copy the image into the array, and a surface's array back. Without an array they do nothing.
    void fillArray(StreamHandle stream) const;
    void readArray(StreamHandle stream) const;

private:
    const Driver* m_driver;
    bool m_isSurface;
    StridedCopy m_intoArray;
    Owned<ArrayHandle> m_array;
    Owned<std::uint64_t> m_object;
};

} // namespace jetdyno::cuda
