#include "core/user_kernel/binding.h"

#include "core/code/source_text.h"
#include "core/support/lists.h"
#include "core/workload/parameter.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

/// Between spaces, but for those within double quotes.
std::vector<std::string> quotedWords(const std::string& text)
{
    std::vector<std::string> parts(1);
    bool isQuoted = false;
    for (const char letter : text) {
        if (letter == '"')
            isQuoted = !isQuoted;
        else if (isQuoted || (letter != ' ' && letter != '\t' && letter != '\n'))
            parts.back() += letter;
        else if (!parts.back().empty())
            parts.emplace_back();
    }
    parts.resize(parts.size() - (parts.back().empty() ? 1 : 0));
    return parts;
}

} // namespace

void Binding::addDefine(const std::string& text)
{
    const std::size_t equals = text.find('=');
    const std::string name = trimmed(text.substr(0, equals));
    if (!isName(name) || contains(text, "\n"))
        throw InputError("-D takes NAME or NAME=VALUE, not '{}'", text);
    std::vector<std::string> values;

    for (const std::string& item : splitAtCommas(equals == std::string::npos ? "1" : text.substr(equals + 1))) {
        if (!contains(item, ".."))
            addOnce(values, item);
        for (const int number : contains(item, "..") ? parseNumbers(item, Stride::Doubling, name) : std::vector<int>{})
            addOnce(values, std::to_string(number));
    }
    defines[name] = values.empty() ? std::vector<std::string>{""} : values;
    basis.macros.erase(name);
}

void Binding::addFlags(const std::string& text)
{
    const std::vector<std::string> parts = quotedWords(text);
    for (auto part = parts.begin(); part != parts.end(); ++part) {
        const std::string kind = part->substr(0, 2);
        if (kind != "-D" && kind != "-I") {
            flags.push_back(*part);
            continue;
        }
        if (*part == kind && part + 1 == parts.end())
            throw InputError(kind + " needs something after it");
        const std::string value = *part == kind ? *++part : part->substr(2);
        if (kind == "-D")
            addDefine(value);
        else
            addOnce(includeFolders, value);
    }
    gatherHeaderFlags();
}

void Binding::gatherHeaderFlags()
{
    const std::vector<std::string> given = std::exchange(flags, {});
    for (auto flag = given.begin(); flag != given.end(); ++flag) {
        const std::string name = flag->substr(0, flag->find('='));
        const bool namesFolder = isAmong(name, {"--include-path", "-isystem", "--system-include"});
        if ((!namesFolder && !isAmong(name, {"--pre-include", "-include"})) ||
            (name == *flag && flag + 1 == given.end())) {
            flags.push_back(*flag);
            continue;
        }
        for (const std::string& path : split(name == *flag ? *++flag : flag->substr(name.size() + 1), ','))
            addOnce(namesFolder ? includeFolders : preIncludes, path);
    }
}

void Binding::setSizeMultiple(const std::string& text)
{
    const std::optional<std::int64_t> number = parseInteger(text);
    if (!number || *number != static_cast<int>(*number))
        throw InputError("a size multiple is a whole number, not '" + text + "'");
    sizeMultiple = static_cast<int>(*number);
}

std::string Binding::allFlags() const
{
    std::vector<std::string> parts;
    for (const auto& [name, values] : defines)
        parts.push_back(fmt::format("-D{}={}", name, join(values, ",")));
    for (const std::string& folder : includeFolders)
        parts.push_back("-I" + folder);
    for (const std::string& header : preIncludes)
        parts.push_back("--pre-include=" + header);
    parts.insert(parts.end(), flags.begin(), flags.end());
    for (std::string& part : parts)
        part = contains(part, " ") ? fmt::format("\"{}\"", part) : part;
    return join(parts, " ");
}

std::pair<std::string, std::string> splitCpuFunction(const std::string& text)
{
    const std::size_t dot = text.rfind('.');
    const std::size_t colon = dot == std::string::npos ? 0 : std::min(text.find(':', dot), text.size());
    return {text.substr(0, colon), text.substr(std::min(colon + (colon > 0 ? 1 : 0), text.size()))};
}

JSON_FIELDS(Binding, binding)
{
    if (fields.input && !fields.input->is_object())
        throw InputError("the entry of a kernel is no JSON object");
    fields.optional("kernel", binding.kernel);
    // A revision is a digest of these keys, so those that came later are left out where they say nothing.
    fields.optional("launcher", binding.launcher, !binding.launcher.empty());
    fields.optional("cpu", binding.cpu, !binding.cpu.empty());
    fields.optional("races_reference", binding.racesReference, binding.racesReference);
    fields.optional("arguments", binding.arguments);
    fields.optional("defines", binding.defines);
    fields.optional("include", binding.includeFolders);
    fields.optional("pre_include", binding.preIncludes, !binding.preIncludes.empty());
    fields.optional("flags", binding.flags);
    std::string block = binding.block ? toText(*binding.block) : "";
    fields.optional("block", block);
    fields.optional("grid", binding.grid);
    fields.optional("shared", binding.sharedBytes);
    fields.optional("reference", binding.reference);
    fields.optional("tolerance", binding.tolerance);
    fields.optional("size_multiple", binding.sizeMultiple);
    fields.optional("deadline_ms", binding.deadlineMs);
    if (fields.output)
        return;
    if (!block.empty())
        binding.block = parseDim3(block, "block");
    for (const auto& [name, values] : binding.defines) {
        if (!isName(name) || values.empty())
            throw InputError("the define '{}' has no proper name, or no value", name);
    }
}

} // namespace jetdyno
