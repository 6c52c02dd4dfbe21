#include "log_writer.h"

#include "real_driver.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <sys/resource.h>

namespace jetdyno::recorder {

LogWriter::LogWriter(const std::string& folder)
    : m_path(folder + "/" + logPrefix + std::to_string(nowNs()) + "-" + std::to_string(::getpid()))
{
    // Going over this limit would end the program with SIGXFSZ.
    if (rlimit limit{}; ::getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < mostLogBytes)
        return;
    const int file = ::open(m_path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    const bool hasRoom = ::ftruncate(file, mostLogBytes) == 0 && reserve(m_definitionsEnd, definitionsOffset);
    void* bytes = hasRoom ? ::mmap(nullptr, mostLogBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    ::close(file);
    if (bytes == MAP_FAILED)
        return;
    m_bytes = static_cast<char*>(bytes);
    m_header = new (bytes) LogHeader;
    m_header->process = static_cast<std::uint64_t>(::getpid());
}

bool LogWriter::reserve(std::size_t& reservedEnd, std::size_t end) const
{
    constexpr std::size_t step = std::size_t{1} << 20U;
    if (end <= reservedEnd)
        return true;
    const std::size_t newEnd = std::min(end + step, mostLogBytes);
    const int file = ::open(m_path.c_str(), O_RDWR | O_CLOEXEC);
    if (file < 0)
        return false;
    if (::posix_fallocate(file, static_cast<off_t>(reservedEnd), static_cast<off_t>(newEnd - reservedEnd)) == 0)
        reservedEnd = newEnd;
    ::close(file);
    return end <= reservedEnd;
}

std::uint64_t LogWriter::append(const LoggedCall& call)
{
    const std::size_t offset = offsetOfCall(m_header->calls);
    if (m_header->lostCalls > 0 || !reserve(m_callsEnd, offset + sizeof(call))) {
        ++m_header->lostCalls;
        return std::numeric_limits<std::uint64_t>::max();
    }
    std::memcpy(m_bytes + offset, &call, sizeof(call));
    return m_header->calls++;
}

LoggedCall* LogWriter::find(std::uint64_t number)
{
    const bool isKept =
        number < m_header->calls && (number < keptFirstCalls || m_header->calls - number <= keptLastCalls);
    return isKept ? reinterpret_cast<LoggedCall*>(m_bytes + offsetOfCall(number)) : nullptr;
}

void* LogWriter::define(Defines type, std::uint16_t id, std::string_view content)
{
    const std::size_t offset = definitionsOffset + m_header->definitionBytes;
    const std::size_t bytes = sizeof(Definition) + (content.size() + 7) / 8 * 8;
    if (offset + bytes > callsOffset || !reserve(m_definitionsEnd, offset + bytes))
        return nullptr;
    new (m_bytes + offset) Definition{type, id, static_cast<std::uint32_t>(content.size())};
    char* stored = m_bytes + offset + sizeof(Definition);
    content.copy(stored, content.size());
    m_header->definitionBytes += bytes;
    return stored;
}

std::uint16_t LogWriter::defineNext(Defines type, std::string_view content, void** stored)
{
    std::uint16_t& last = m_lastIds[static_cast<std::size_t>(type)];
    void* place = last < std::numeric_limits<std::uint16_t>::max() ? define(type, last + 1, content) : nullptr;
    if (stored != nullptr)
        *stored = place;
    return place != nullptr ? ++last : 0;
}

} // namespace jetdyno::recorder
