#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace jetdyno {

/// Ordinary, uninitialised memory. It fills whole pages, so that it can be registered with a GPU.
class HostBuffer {
public:
    HostBuffer() = default;
    /// Throws std::bad_alloc.
    explicit HostBuffer(std::size_t bytes);

    std::byte* data() const { return m_data.get(); }
    /// At least the bytes asked for.
    std::size_t size() const { return m_size; }

private:
    struct Free {
        void operator()(std::byte* data) const { std::free(data); }
    };
    std::size_t m_size = 0;
    std::unique_ptr<std::byte, Free> m_data;
};

} // namespace jetdyno
