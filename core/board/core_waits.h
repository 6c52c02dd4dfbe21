#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace jetdyno {

/// Notices when this process's threads are ready to run but have no core, because other programs have them.
class CoreWaits {
public:
    /// The longest that any one thread has waited since construction; 0 if the kernel keeps no such count.
    double longestMs() const;

private:
    using NanosecondsByThread = std::map<std::string, std::int64_t>;
    static NanosecondsByThread read();

    NanosecondsByThread m_atStart = read();
};

} // namespace jetdyno
