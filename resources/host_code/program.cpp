// The program around one function of a user's file, which describes that function or calls it.
//
// Every other function or variable that the code needs is some zeroed pages between jetdynoMissing and
// jetdynoMissingEnd. Using one faults, is noted, and gives 0.
#include "runtime.h"

#include <fcntl.h>
#include <omp.h>
#include <sched.h>
#include <ucontext.h>

#include <csignal>
#include <fstream>

extern "C" {
extern char jetdynoMissing[], jetdynoMissingEnd[];
void jetdynoDescribe();
void jetdynoCall(void** values);
}

namespace {

bool onlyDescribes = false;

void onFault(int, siginfo_t* fault, void* context)
{
    mcontext_t& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
    char* address = static_cast<char*>(fault->si_addr);
#ifdef __aarch64__
    auto& next = registers.pc;
#else
    auto& next = registers.gregs[REG_RIP];
#endif
    if (address < jetdynoMissing || address >= jetdynoMissingEnd) {
        jetdynoSay("\n{\"fault\":%zu}\n", number(address));
        _exit(1);
    }
    // A loop may wait for what such a function would do.
    static int calls = 0;
    if (++calls > 100000)
        _exit(1);
    jetdynoSay("{\"missing\":%td}\n", address - jetdynoMissing);
    if (number(address) != static_cast<size_t>(next)) {
        mprotect(address - number(address) % getpagesize(), 1, PROT_READ | PROT_WRITE);
        return;
    }
#ifdef __aarch64__
    registers.regs[0] = 0;
    next = registers.regs[30];
#else
    registers.gregs[REG_RAX] = 0;
    next = *reinterpret_cast<greg_t*>(registers.gregs[REG_RSP]);
    registers.gregs[REG_RSP] += sizeof(greg_t);
#endif
}

/// Its lines are "kernel SYMBOL COUNT BYTES...", "block BYTES HEX" with "-" for device memory, and "pointer BLOCK
/// OFFSET TARGET OFFSET". The first blocks are the arguments.
std::vector<void*> readRequest(const char* path)
{
    std::ifstream request(path);
    std::vector<void*> blocks;
    size_t count = 0, offset = 0, target = 0, targetOffset = 0;
    for (std::string word, text; request >> word;) {
        if (word == "kernel" && request >> text >> count) {
            while (count-- > 0 && request >> offset)
                state().parameterBytes[text].push_back(offset);
        } else if (word == "block" && request >> count >> text) {
            char* block = reserve(count, text == "-");
            for (size_t at = 0; 2 * at + 1 < text.size(); ++at)
                block[at] = static_cast<char>(std::stoi(text.substr(2 * at, 2), nullptr, 16));
            blocks.push_back(block);
            jetdynoSay("{\"block\":%zu,\"bytes\":%zu}\n", number(block), count);
        } else if (request >> count >> offset >> target >> targetOffset) {
            const char* pointer = static_cast<char*>(blocks[target]) + targetOffset;
            std::memcpy(static_cast<char*>(blocks[count]) + offset, &pointer, sizeof(pointer));
        }
    }
    return blocks;
}

[[noreturn]] void finish()
{
    jetdynoSay("{\"returned\":true}\n");
    _exit(0);
}

[[noreturn]] void describe()
{
    for (const auto& variable : state().variables)
        jetdynoSay("{\"at\":%zu,\"symbol\":\"%s\"}\n", number(variable.first), variable.second.symbol);
    jetdynoDescribe();
    finish();
}

} // namespace

extern "C" {

// This comes before the constructors of the file's own variables, which a description must not run.
void __cudaRegisterFatBinaryEnd(void**)
{
    if (onlyDescribes)
        describe();
}

// The code's OpenMP runtime may be another than its caller's.
void jetdynoUseThreads(int threads, const cpu_set_t* cores)
{
    omp_set_dynamic(0);
    omp_set_num_threads(threads);
#pragma omp parallel
    sched_setaffinity(0, sizeof(cpu_set_t), &cores[omp_get_thread_num()]);
}

// The program, but not the library, calls this before any constructor. Its argument is a folder to work in. It calls
// the function if that has a request, and otherwise describes it.
void jetdynoStart(int, char** arguments)
{
    if (chdir(arguments[1]) != 0 || (answerFile = open("answer", O_WRONLY | O_CREAT, 0600)) < 0)
        _exit(1);
    onlyDescribes = access("request", R_OK) != 0;
    struct sigaction action {};
    action.sa_sigaction = onFault;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, nullptr);
    mprotect(jetdynoMissing, jetdynoMissingEnd - jetdynoMissing, PROT_NONE);
}

} // extern "C"

int main()
{
    if (onlyDescribes)
        describe();
    jetdynoCall(readRequest("request").data());
    finish();
}
