#pragma once

#include "driver_functions.h"
#include "log_writer.h"

#include <optional>
#include <unordered_map>
#include <vector>

namespace jetdyno::recorder {

struct Kernel {
    std::string symbol;
    std::uint64_t hash = 0;
    /// Its handle is a CUkernel, which most functions that take a CUfunction refuse.
    bool isOfLibrary = false;
    /// 0 if unknown.
    Word module = 0;

    /// The rest is set by KernelTable::describe().
    bool isDescribed = false;
    std::uint16_t id = 0;
    LoggedKernel* logged = nullptr;
    /// The offset and the size of each; unset before CUDA 12.4, which cannot tell.
    std::optional<std::vector<std::pair<Word, Word>>> parameters = {};
};

/// The program's kernels, by the handles that it launches. Its caller holds a lock.
class KernelTable {
public:
    explicit KernelTable(LogWriter& log) : m_log(log) {}

    /// Follows a call that has succeeded. Drivers before CUDA 12.3 tell no names, so they are kept as they go by.
    void follow(const DriverFunction& function, const Words& arguments);
    Kernel& find(Word handle);
    /// Puts it into the log. This loads its code, so it comes after the first launch, which is to pay for that.
    void describe(Word handle, Kernel& kernel);

private:
    LogWriter& m_log;
    std::unordered_map<Word, Kernel> m_kernels;
    /// By symbol, so that a program which loads its code again and again defines each kernel once.
    std::unordered_map<std::string, std::pair<std::uint16_t, LoggedKernel*>> m_defined;
};

} // namespace jetdyno::recorder
