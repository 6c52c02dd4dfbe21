// libFuzzer's way in. JETDYNO_FUZZ_TARGET names the target, whose seeds are written to JETDYNO_FUZZ_CORPUS.
#include "core/support/files.h"
#include "core/support/names.h"
#include "tests/fuzz/fuzz_targets.h"

namespace {

jetdyno::test::FuzzTarget& chosenTarget()
{
    static jetdyno::test::FuzzTarget target;
    return target;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/)
{
    using namespace jetdyno;
    const std::vector<test::FuzzTarget> targets = test::fuzzTargets();
    std::vector<std::string> names;
    names.reserve(targets.size());
    for (const test::FuzzTarget& target : targets)
        names.push_back(target.name);
    chosenTarget() = targets[findChoice(environmentValue("JETDYNO_FUZZ_TARGET"), names, "fuzz target")];
    if (const std::string corpus = environmentValue("JETDYNO_FUZZ_CORPUS"); !corpus.empty()) {
        for (const std::string& seed : chosenTarget().seeds)
            writeFile(corpus + "/seed-" + digestOf(seed), seed);
    }
    return 0;
}

// Weak, because the ordinary tests link this file without libFuzzer.
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room, unsigned seed)
{
    std::mt19937 random(seed);
    if (random() % 2 == 0)
        return LLVMFuzzerMutate(data, size, room);
    return jetdyno::test::withOddNumber({data, size}, random).copy(data, room);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    chosenTarget().feed({data, size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
