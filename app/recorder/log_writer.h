#pragma once

#include "core/recording/log_format.h"

#include <string>

namespace jetdyno::recorder {

/// This process's log. It keeps no descriptor open, which the program could close or count.
class LogWriter {
public:
    explicit LogWriter(const std::string& folder);

    bool isOpen() const { return m_header != nullptr; }
    std::uint64_t callCount() const { return m_header->calls; }

    /// Returns the call's number.
    std::uint64_t append(const LoggedCall& call);
    /// Null if that call was lost, or has made room for a later one.
    LoggedCall* find(std::uint64_t number);

    /// Returns where the content lies in the log, or null if there is no room for it.
    void* define(Defines type, std::uint16_t id, std::string_view content);
    /// With the next id of that type, which it returns; 0 if there is no room.
    std::uint16_t defineNext(Defines type, std::string_view content, void** stored = nullptr);

private:
    /// Writing to a page that the disk has no room for would end the program with SIGBUS.
    bool reserve(std::size_t& reservedEnd, std::size_t end) const;

    std::string m_path;
    char* m_bytes = nullptr;
    LogHeader* m_header = nullptr;
    std::size_t m_definitionsEnd = 0;
    std::size_t m_callsEnd = callsOffset;
    std::array<std::uint16_t, 8> m_lastIds{};
};

template <class Value>
std::string_view bytesOf(const Value& value)
{
    return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

} // namespace jetdyno::recorder
