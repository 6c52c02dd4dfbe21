#pragma once

#include "driver_functions.h"

#include <map>
#include <mutex>
#include <tuple>

namespace jetdyno::recorder {

/// Keeps what the program frees, and hands it out again for an equal request. That shows from outside what allocating
/// once would gain. Any thread may use it.
class AllocationCache {
public:
    /// Makes the call, or stands in for it.
    Status call(const Entry& entry, const Words& arguments);

private:
    /// The function, the context, and the arguments that are not results.
    using Wish = std::tuple<const DriverFunction*, Word, Word, Word, Word>;
    struct Block {
        Wish wish;
        Word address = 0;
        Word pitch = 0;
        /// What the program would have freed it with.
        Entry freeing = {};
    };

    Status allocate(const Entry& entry, const Words& arguments);
    Status free(const Entry& entry, const Words& arguments);
    void freeKept();

    std::mutex m_mutex;
    std::map<Word, Block> m_inUse;
    std::multimap<Wish, Block> m_kept;
};

} // namespace jetdyno::recorder
