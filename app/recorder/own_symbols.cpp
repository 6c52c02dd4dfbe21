#include "own_symbols.h"

#include "real_driver.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

namespace jetdyno::recorder {
namespace {

#define AS_NAME(name, version, ...) #name #version,
constexpr std::array exportedNames{JETDYNO_DRIVER_FUNCTIONS(AS_NAME)};

/// For each of those names, a variable that some library has under it.
using Variables = std::array<Word, exportedNames.size()>;

/// The tables by which the loader has linked one library.
class LinkTables {
public:
    explicit LinkTables(const dl_phdr_info& library) : m_base(library.dlpi_addr)
    {
        for (const Elf64_Phdr* part = library.dlpi_phdr; part != library.dlpi_phdr + library.dlpi_phnum; ++part) {
            if (part->p_type == PT_GNU_RELRO)
                m_readOnly = {pageOf(m_base + part->p_vaddr), pageOf(m_base + part->p_vaddr + part->p_memsz)};
            for (const auto* entry = pointerAt<Elf64_Dyn>(m_base + part->p_vaddr);
                 part->p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; ++entry) {
                if (static_cast<Word>(entry->d_tag) < m_values.size())
                    m_values[static_cast<Word>(entry->d_tag)] = entry->d_un.d_val;
            }
        }
    }

    void rebind(Variables& variables) const
    {
        for (const auto& [table, bytes] : {std::pair(DT_RELA, DT_RELASZ), std::pair(DT_JMPREL, DT_PLTRELSZ)}) {
            for (Word index = 0; index < m_values[bytes] / sizeof(Elf64_Rela); ++index)
                rebind(at<Elf64_Rela>(table)[index], table == DT_JMPREL, variables);
        }
    }

private:
    static Word pageOf(Word address) { return address & -static_cast<Word>(::getpagesize()); }

    /// The loader has added the base to these addresses, unless the table is read-only.
    template <class Entry>
    const Entry* at(int tag) const
    {
        return pointerAt<Entry>(m_values[tag] + (m_values[tag] < m_base ? m_base : 0));
    }

    void rebind(const Elf64_Rela& use, bool isCall, Variables& variables) const
    {
        const Elf64_Sym& symbol = at<Elf64_Sym>(DT_SYMTAB)[ELF64_R_SYM(use.r_info)];
        const char* name = at<char>(DT_STRTAB) + symbol.st_name;
        if (name[0] != 'c' || name[1] != 'u')
            return;
        const auto* known = std::find_if(exportedNames.begin(), exportedNames.end(),
                                         [&](const char* each) { return std::strcmp(each, name) == 0; });
        if (known == exportedNames.end())
            return;
        Word& variable = variables[static_cast<Word>(known - exportedNames.begin())];
        const bool isVariable = ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT;
        const Word own = symbol.st_shndx != SHN_UNDEF ? m_base + symbol.st_value : isVariable ? variable : 0;
        variable = isVariable ? own : variable;
        const Word slot = m_base + use.r_offset;
        // A call that is bound lazily does not lead to us yet.
        if (own == 0 || *pointerAt(slot) == own || (!isCall && !isInRecorder(*pointerAt(slot))))
            return;
        const bool isProtected = slot >= m_readOnly[0] && slot < m_readOnly[1];
        if (isProtected && ::mprotect(pointerAt(pageOf(slot)), 1, PROT_READ | PROT_WRITE) != 0)
            return;
        *pointerAt(slot) = own;
        if (isProtected)
            ::mprotect(pointerAt(pageOf(slot)), 1, PROT_READ);
    }

    Word m_base;
    std::array<Word, DT_NUM> m_values{};
    std::array<Word, 2> m_readOnly{};
};

} // namespace

[[gnu::constructor]] void rebindOwnSymbols()
{
    static std::atomic<Word> loadsSeen = 0;
    const auto hasLoaded = [](dl_phdr_info* library, std::size_t, void*) {
        return loadsSeen.exchange(library->dlpi_adds) != library->dlpi_adds ? 1 : -1;
    };
    const auto rebind = [](dl_phdr_info* library, std::size_t, void* variables) {
        LinkTables(*library).rebind(*static_cast<Variables*>(variables));
        return 0;
    };
    if (::dl_iterate_phdr(hasLoaded, nullptr) != 1)
        return;
    Variables variables{};
    ::dl_iterate_phdr(rebind, &variables);
    // A library comes before the one whose variable it uses.
    if (variables != Variables{})
        ::dl_iterate_phdr(rebind, &variables);
}

} // namespace jetdyno::recorder
