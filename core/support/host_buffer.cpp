#include "core/support/host_buffer.h"

#include "core/support/arithmetic.h"

#include <unistd.h>

#include <algorithm>
#include <new>

namespace jetdyno {

HostBuffer::HostBuffer(std::size_t bytes)
{
    static const auto pageBytes = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
    m_size = roundUp(std::max<std::size_t>(bytes, 1), pageBytes);
    m_data.reset(static_cast<std::byte*>(std::aligned_alloc(pageBytes, m_size)));
    if (!m_data)
        throw std::bad_alloc();
}

} // namespace jetdyno
