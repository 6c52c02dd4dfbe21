#include "core/own/source_text.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace jetdyno {
namespace {

bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

bool isNameLetter(char letter)
{
    return isDigit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

constexpr std::string_view whiteSpace = " \t\r\n\f\v";

/// The place of the closing quote, or of the line's end.
std::size_t endOfQuoted(std::string_view text, std::size_t open)
{
    std::size_t at = open + 1;
    while (at < text.size() && text[at] != text[open] && text[at] != '\n')
        at += text[at] == '\\' ? 2 : 1;
    return std::min(at, text.size());
}

std::size_t endOfNumber(std::string_view text, std::size_t at)
{
    const bool isHex = lowerCase(text.substr(at, 2)) == "0x";
    const auto continues = [&](char letter, char before) {
        return isNameLetter(letter) || letter == '.' ||
               ((letter == '+' || letter == '-') && !isHex && (before == 'e' || before == 'E'));
    };
    for (++at; at < text.size() && continues(text[at], text[at - 1]);)
        ++at;
    return at;
}

bool startsWithGuard(const std::vector<std::string>& codeLines)
{
    std::vector<Directive> first;
    for (auto line = codeLines.begin(); line != codeLines.end() && first.size() < 2; ++line) {
        if (!words(*line).empty())
            first.push_back(directiveOn(*line).value_or(Directive{}));
    }
    return first.size() == 2 && first[0].name == "ifndef" && first[1].name == "define" && first[0].rest.size() == 1 &&
           mentions(first[1].rest, first[0].rest.front());
}

class Flattener {
public:
    explicit Flattener(const FindHeader& findHeader) : m_findHeader(findHeader) {}

    void add(const SourceFile& file, bool isConditional)
    {
        const std::string_view text = withoutByteOrderMark(file.text);
        const std::vector<std::string> lines = split(text, '\n');
        const std::vector<std::string> code = split(withoutCommentsOrStrings(text), '\n');
        const bool hasGuard = startsWithGuard(code);
        const bool hasPragma = !m_open.empty() && std::any_of(code.begin(), code.end(), isPragmaOnce);
        // Within an #if, the compiler may never see this copy.
        if ((hasGuard || hasPragma) && !isConditional)
            m_done.insert(file.path);
        m_open.insert(file.path);
        if (hasPragma)
            m_text += fmt::format("#ifndef JETDYNO_ONCE_{0}\n#define JETDYNO_ONCE_{0}\n", digestOf(file.path));
        markLine(1, file.path);
        int depth = hasGuard ? -1 : 0;
        for (std::size_t index = 0; index < lines.size(); ++index) {
            const std::string name = directiveOn(code[index]).value_or(Directive{}).name;
            depth += name.rfind("if", 0) == 0 ? 1 : name == "endif" ? -1 : 0;
            if (name == "include" && include(lines[index], code[index], file.path, isConditional || depth > 0))
                markLine(index + 2, file.path);
            else
                m_text += (isPragmaOnce(code[index]) ? "" : lines[index]) + "\n";
        }
        m_text += hasPragma ? "#endif\n" : "";
        m_open.erase(file.path);
        if (m_text.size() > std::size_t{8} << 20U)
            throw InputError(fmt::format("'{}' and its headers come to more than 8 MB", file.path));
    }

    const std::string& text() const { return m_text; }

private:
    static bool isPragmaOnce(const std::string& line)
    {
        const std::optional<Directive> directive = directiveOn(line);
        return directive && directive->name == "pragma" && directive->rest == Tokens{"once"};
    }

    void markLine(std::size_t number, const std::string& path)
    {
        std::string escaped;
        for (const char letter : path)
            escaped += letter == '"' || letter == '\\' ? std::string{'\\', letter}
                                                       : std::string{letter == '\n' ? ' ' : letter};
        m_text += fmt::format("#line {} \"{}\"\n", number, escaped);
    }

    bool include(const std::string& line, const std::string& code, const std::string& from, bool isConditional)
    {
        const std::size_t open = code.find_first_of("\"<");
        const bool isQuoted = open != std::string::npos && code[open] == '"';
        const std::size_t close = open == std::string::npos ? open : code.find(isQuoted ? '"' : '>', open + 1);
        if (close == std::string::npos)
            return false;
        const std::optional<SourceFile> header = m_findHeader(line.substr(open + 1, close - open - 1), isQuoted, from);
        if (header && m_open.count(header->path) + m_done.count(header->path) == 0)
            add(*header, isConditional);
        // A comment may start on this line, and end on a later one.
        if (header && contains(line.substr(close), "/*"))
            m_text += line.substr(close + 1) + "\n";
        return header.has_value();
    }

    const FindHeader& m_findHeader;
    std::set<std::string> m_open;
    std::set<std::string> m_done;
    std::string m_text;
};

} // namespace

std::string withoutCommentsOrStrings(std::string_view text)
{
    std::string code(text);
    const auto blank = [&](std::size_t begin, std::size_t end) {
        for (; begin < std::min(end, code.size()); ++begin)
            code[begin] = code[begin] == '\n' ? '\n' : ' ';
        return begin;
    };
    for (std::size_t at = 0; at < text.size();) {
        if (text.compare(at, 2, "//") == 0)
            at = blank(at, text.find('\n', at));
        else if (text.compare(at, 2, "/*") == 0)
            at = blank(at, std::min(text.find("*/", at + 2), text.size()) + 2);
        else if (text[at] == '"' || (text[at] == '\'' && (at == 0 || !isNameLetter(text[at - 1]))))
            at = blank(at + 1, endOfQuoted(text, at)) + 1;
        else
            ++at;
    }
    return code;
}

Tokens tokenise(std::string_view text)
{
    constexpr std::array<std::string_view, 18> signs{
        "<<<", "::", "->", "++", "--", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "|=", "&=", "^="};
    Tokens tokens;
    for (std::size_t at = text.find_first_not_of(whiteSpace); at < text.size();) {
        std::size_t end = at + 1;
        if (isDigit(text[at]) || (text[at] == '.' && end < text.size() && isDigit(text[end]))) {
            end = endOfNumber(text, at);
        } else if (isNameLetter(text[at])) {
            while (end < text.size() && isNameLetter(text[end]))
                ++end;
        } else {
            for (const std::string_view sign : signs)
                end = text.compare(at, sign.size(), sign) == 0 ? std::max(end, at + sign.size()) : end;
        }
        tokens.emplace_back(text.substr(at, end - at));
        at = text.find_first_not_of(whiteSpace, end);
    }
    return tokens;
}

bool isName(std::string_view token)
{
    return !token.empty() && !isDigit(token.front()) && std::all_of(token.begin(), token.end(), isNameLetter);
}

bool mentions(const Tokens& tokens, std::string_view token)
{
    return std::find(tokens.begin(), tokens.end(), token) != tokens.end();
}

std::size_t closingBracket(const Tokens& tokens, std::size_t open)
{
    constexpr std::string_view pairs = "()[]{}<>";
    const std::size_t kind = open < tokens.size() ? pairs.find(tokens[open]) : std::string::npos;
    int depth = 0;
    for (std::size_t at = open; at < tokens.size() && kind != std::string::npos; ++at) {
        depth += tokens[at] == tokens[open] ? 1 : tokens[at] == pairs.substr(kind + 1, 1) ? -1 : 0;
        if (depth == 0)
            return at;
    }
    return tokens.size();
}

Tokens slice(const Tokens& tokens, std::size_t begin, std::size_t end)
{
    end = std::min(end, tokens.size());
    return {tokens.begin() + static_cast<std::ptrdiff_t>(std::min(begin, end)),
            tokens.begin() + static_cast<std::ptrdiff_t>(end)};
}

std::vector<std::string> splitAtCommas(std::string_view text)
{
    std::vector<std::string> parts;
    int depth = 0;
    std::size_t start = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        depth += contains("([{", text.substr(at, 1)) ? 1 : contains(")]}", text.substr(at, 1)) ? -1 : 0;
        if (text[at] == ',' && depth == 0) {
            parts.push_back(trimmed(text.substr(start, at - start)));
            start = at + 1;
        }
    }
    if (!trimmed(text).empty())
        parts.push_back(trimmed(text.substr(start)));
    return parts;
}

std::string trimmed(std::string_view text)
{
    text.remove_prefix(std::min(text.find_first_not_of(whiteSpace), text.size()));
    return std::string(text.substr(0, text.find_last_not_of(whiteSpace) + 1));
}

std::optional<Directive> directiveOn(std::string_view line)
{
    const std::size_t first = line.find_first_not_of(whiteSpace);
    if (first == std::string::npos || line[first] != '#')
        return std::nullopt;
    const Tokens tokens = tokenise(line.substr(first + 1));
    return Directive{tokens.empty() ? "" : tokens.front(), slice(tokens, 1, tokens.size())};
}

std::string flattenSource(const SourceFile& file, const FindHeader& findHeader)
{
    Flattener flattener(findHeader);
    flattener.add(file, false);
    return flattener.text();
}

std::string withoutLineDirectives(std::string_view text)
{
    std::vector<std::string> lines = split(text, '\n');
    lines.erase(std::remove_if(lines.begin(), lines.end(),
                               [](const std::string& line) { return line.rfind("#line ", 0) == 0; }),
                lines.end());
    return join(lines, "\n");
}

std::string withoutDefinition(std::string_view text, const std::string& name)
{
    std::vector<std::string> lines = split(text, '\n');
    const std::vector<std::string> code = split(withoutCommentsOrStrings(text), '\n');
    bool continues = false;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const Directive directive = directiveOn(code[index]).value_or(Directive{});
        if (!continues && !(directive.name == "define" && slice(directive.rest, 0, 1) == Tokens{name}))
            continue;
        continues = endsWith(trimmed(code[index]), "\\");
        const std::size_t comment = lines[index].find("/*");
        lines[index] = comment == std::string::npos || contains(lines[index], "*/") ? "" : lines[index].substr(comment);
    }
    return join(lines, "\n");
}

} // namespace jetdyno
