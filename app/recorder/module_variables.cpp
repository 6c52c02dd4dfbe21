#include "module_variables.h"

#include "whole_file.h"

#include <elf.h>

#include <cstring>
#include <string_view>

namespace jetdyno::recorder {
namespace {

/// The driver has accepted the image, so its offsets hold.
template <class Value>
Value valueAt(const char* place)
{
    Value value{};
    std::memcpy(&value, place, sizeof(value));
    return value;
}

void addFromCubin(const char* image, std::vector<std::string>& names)
{
    const auto header = valueAt<Elf64_Ehdr>(image);
    const auto section = [&](Word index) {
        return valueAt<Elf64_Shdr>(image + header.e_shoff + index * header.e_shentsize);
    };
    for (Word index = 0; index < header.e_shnum; ++index) {
        const Elf64_Shdr table = section(index);
        for (Word offset = 0; table.sh_type == SHT_SYMTAB && offset < table.sh_size; offset += sizeof(Elf64_Sym)) {
            const auto symbol = valueAt<Elf64_Sym>(image + table.sh_offset + offset);
            if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC && symbol.st_size > 0)
                names.emplace_back(image + section(table.sh_link).sh_offset + symbol.st_name);
        }
    }
}

/// A declaration is such as `.visible .global .align 4 .b8 table[64] = {...};`.
void addFromPtx(std::string_view text, std::vector<std::string>& names)
{
    constexpr std::string_view space = ".global ";
    for (std::size_t at = text.find(space); at != std::string_view::npos; at = text.find(space, at + 1)) {
        std::string_view declared = text.substr(at, text.find_first_of("[=;\n", at) - at);
        declared = declared.substr(0, declared.find_last_not_of(' ') + 1);
        names.emplace_back(declared.substr(declared.rfind(' ') + 1));
    }
}

void addFromFatBinary(const char* image, std::vector<std::string>& names)
{
    constexpr std::uint16_t cubin = 2;
    constexpr Word isCompressed = 0x2000 | 0x8000;
    const char* entry = image + valueAt<std::uint16_t>(image + 6);
    for (const char* end = entry + valueAt<Word>(image + 8); entry < end;) {
        const char* code = entry + valueAt<std::uint32_t>(entry + 4);
        if (valueAt<std::uint16_t>(entry) == cubin && (valueAt<Word>(entry + 40) & isCompressed) == 0 &&
            std::strncmp(code, ELFMAG, SELFMAG) == 0)
            addFromCubin(code, names);
        entry = code + valueAt<Word>(entry + 8);
    }
}

} // namespace

std::vector<std::string> variablesLoadedBy(const DriverFunction& function, const Words& arguments)
{
    // A runtime's own code comes in this wrapper, and the program's files name its variables.
    constexpr std::uint32_t wrapperMagic = 0x466243B1;
    constexpr std::uint32_t fatBinaryMagic = 0xBA55ED50;
    const char* given = pointerAt<const char>(arguments[1]);
    const std::string file = function.role == Role::LoadFile ? wholeFile(given) : "";
    const char* image = function.role == Role::LoadFile ? file.c_str() : given;
    std::vector<std::string> names;
    if (std::strncmp(image, ELFMAG, SELFMAG) == 0)
        addFromCubin(image, names);
    else if (valueAt<std::uint32_t>(image) == fatBinaryMagic)
        addFromFatBinary(image, names);
    else if (valueAt<std::uint32_t>(image) != wrapperMagic)
        addFromPtx(image, names);
    return names;
}

} // namespace jetdyno::recorder
