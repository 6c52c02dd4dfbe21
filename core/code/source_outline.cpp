#include "core/code/source_outline.h"

#include "core/support/lists.h"

namespace jetdyno {
namespace {

enum class Braces { Namespace, Structure, Other };

/// For the tokens between the end of the last statement and a "{".
Braces bracesAfter(const Tokens& head)
{
    if (isAmong("namespace", head) || (head.size() >= 3 && head.back() == "\"" && isAmong("extern", head)))
        return Braces::Namespace;
    const std::size_t afterTemplate = tokenAt(head, 0) == "template" ? closingBracket(head, 1) + 1 : 0;
    const Tokens rest = slice(head, afterTemplate, afterTemplate + 3);
    const bool namesType = isAmong("struct", rest) || isAmong("class", rest) || isAmong("union", rest);
    return namesType && !isAmong("enum", rest) && (head.back() != ")" || isAmong("__align__", rest)) ? Braces::Structure
                                                                                                     : Braces::Other;
}

bool mayBeMember(const Tokens& code, std::size_t at)
{
    const std::string& before = code[at - 1];
    return isName(code[at]) && isAmong(tokenAt(code, at + 1), {";", ",", "[", "=", "{"}) &&
           (isName(before) || isAmong(before, {"*", ">", ",", "}"})) && !startsWith(code[at], "__") &&
           !isAmong(code[at], {"const", "override", "final", "operator", "noexcept", "volatile", "int",
                               "float", "double",   "char",  "short",    "long",     "unsigned", "signed",
                               "bool",  "void",     "true",  "false",    "nullptr",  "this",     "struct",
                               "union", "class",    "enum",  "typename", "auto",     "wchar_t",  "defined"});
}

} // namespace

std::vector<Tokens> splitList(const Tokens& tokens)
{
    std::vector<Tokens> items(tokens.empty() ? 0 : 1);
    int depth = 0;
    for (const std::string& token : tokens) {
        depth += contains("([{<", token) ? 1 : contains(")]}>", token) ? -1 : 0;
        if (token == "," && depth == 0)
            items.emplace_back();
        else
            items.back().push_back(token);
    }
    return items;
}

Tokens within(const Tokens& tokens, std::size_t open)
{
    return slice(tokens, open + 1, closingBracket(tokens, open));
}

std::size_t placeOf(const Tokens& tokens, std::string_view token, std::size_t from)
{
    while (from < tokens.size() && tokens[from] != token)
        ++from;
    return from;
}

std::string tokenAt(const Tokens& tokens, std::size_t at)
{
    return at < tokens.size() ? tokens[at] : "";
}

bool isNameOf(const FunctionDefinition& function, const std::string& name)
{
    const Tokens asked = tokenise(name);
    return endsWith("::" + function.name, "::" + join(slice(asked, 0, placeOf(asked, "<")), ""));
}

SourceOutline::SourceOutline(std::string_view text, const std::map<std::string, std::string>& defines)
{
    Preprocessed source = preprocess(text, defines);
    m_code = std::move(source.code);
    m_constants = std::move(source.constants);
    m_macros = std::move(source.functionMacros);
    std::vector<Braces> open;
    // What each open brace adds to a name.
    Tokens scopes;
    for (std::size_t at = 0, start = 0; at < m_code.size(); ++at) {
        const std::string& token = m_code[at];
        const Braces inside = open.empty() ? Braces::Namespace : open.back();
        if (at == start)
            noteDeclaration(at);
        if (inside == Braces::Structure && mayBeMember(m_code, at))
            m_members.insert(token);
        if (inside == Braces::Namespace && token == ";")
            noteVariables(slice(m_code, start, at), join(scopes, ""));
        if (token == "{") {
            const Tokens head = slice(m_code, start, at);
            open.push_back(inside == Braces::Other ? inside : bracesAfter(head));
            if (inside == Braces::Namespace && open.back() == Braces::Other)
                noteFunction(start, at, join(scopes, ""));
            const std::string name = join(slice(head, placeOf(head, "namespace") + 1, head.size()), "");
            m_namespaces.insert(name);
            scopes.push_back(name.empty() ? "" : name + "::");
        } else if (token == "}" && !open.empty()) {
            open.pop_back();
            scopes.pop_back();
        }
        start = token == ";" || token == "{" || token == "}" ? at + 1 : start;
    }
    // The kernels themselves may be what writes a __device__ variable.
    const std::string code = join(m_code, "");
    for (const std::string& name : m_deviceVariables) {
        const std::string plain = split(name, ':').back();
        if (contains(code, "ToSymbol(" + plain) || contains(code, "ToSymbolAsync(" + plain))
            m_hostFilled.push_back(name);
    }
}

void SourceOutline::noteDeclaration(std::size_t at)
{
    constexpr std::size_t longest = 40;
    const Tokens ahead = slice(m_code, at, at + longest);
    const Tokens statement = slice(ahead, 0, placeOf(ahead, ";"));
    const std::size_t equals = placeOf(statement, "=");
    if (statement.size() < 3)
        return;
    if (statement[0] == "enum") {
        m_aliases.insert(
            {statement[statement[1] == "class" ? 2 : 1], isAmong(":", statement) ? Tokens{"enum"} : Tokens{"int"}});
    } else if (statement[0] == "typedef" && !isAmong("{", statement)) {
        m_aliases.insert({statement.back(), slice(statement, 1, statement.size() - 1)});
    } else if (statement[0] == "using" && equals == 2) {
        m_aliases.insert({statement[1], slice(statement, 3, statement.size())});
    } else if (equals >= 2 && equals < statement.size() && isName(statement[equals - 2])) {
        try {
            m_constants.insert(
                {statement[equals - 1], evaluate(join(slice(statement, equals + 1, longest), " "), m_constants)});
        } catch (const InputError&) {
            // Most variables are no constants.
        }
    }
}

void SourceOutline::noteVariables(const Tokens& statement, const std::string& scope)
{
    const bool isConstant = isAmong("__constant__", statement);
    const std::size_t call = placeOf(statement, "(");
    if ((!isConstant && !isAmong("__device__", statement)) || call < placeOf(statement, "[") ||
        anyOf(statement, [](const std::string& each) {
            return isAmong(each, {"=", "extern", "template"});
        }))
        return;
    for (const Tokens& declared : splitList(statement)) {
        if (const std::string name = tokenAt(declared, placeOf(declared, "[") - 1); isName(name))
            addOnce(isConstant ? m_hostFilled : m_deviceVariables, scope + name);
    }
}

void SourceOutline::noteFunction(std::size_t start, std::size_t bodyOpen, const std::string& scope)
{
    const Tokens head = slice(m_code, start, bodyOpen - (tokenAt(m_code, bodyOpen - 1) == "noexcept" ? 1 : 0));
    std::size_t open = placeOf(head, "(");
    while (open < head.size() && closingBracket(head, open) + 1 != head.size())
        open = placeOf(head, "(", closingBracket(head, open));
    // A specialisation, an operator, a method or an initialiser.
    if (open >= head.size() || open < 2 || !isName(head[open - 1]))
        return;
    std::string name = head[open - 1];
    std::size_t first = open - 1;
    for (; first > 2 && head[first - 1] == "::" && m_namespaces.count(head[first - 2]) > 0; first -= 2)
        name.insert(0, head[first - 2] + "::");
    if (isAmong(head[first - 1], {"::", ":", ",", "~", "operator"}))
        return;
    FunctionDefinition function{scope + name, head[open - 1]};
    function.runsOn = isAmong("__global__", head)   ? RunsOn::Kernel
                      : isAmong("__device__", head) ? RunsOn::Device
                                                    : RunsOn::Host;
    function.templateParameters = splitList(within(head, placeOf(head, "template") + 1));
    function.parameters = splitList(within(head, open));
    if (function.parameters == std::vector<Tokens>{{"void"}})
        function.parameters.clear();
    function.body = within(m_code, bodyOpen);
    function.launchBounds = tokenAt(splitAtCommas(join(within(head, placeOf(head, "__launch_bounds__") + 1), " ")), 0);
    m_functions.push_back(std::move(function));
}

std::vector<std::string> SourceOutline::kernelNames() const
{
    std::vector<std::string> names;
    for (const FunctionDefinition& function : m_functions) {
        if (function.runsOn == RunsOn::Kernel)
            addOnce(names, function.name);
    }
    return names;
}

std::set<std::string> SourceOutline::namesReachedFrom(const FunctionDefinition& function) const
{
    std::set<std::string> names;
    for (std::vector<const Tokens*> unread{&function.body}; !unread.empty();) {
        const Tokens& body = *unread.back();
        unread.pop_back();
        for (const std::string& token : body) {
            if (!isName(token) || !names.insert(token).second)
                continue;
            if (m_macros.count(token) > 0)
                unread.push_back(&m_macros.at(token));
            for (const FunctionDefinition& other : m_functions) {
                if (other.plainName == token && token != function.plainName)
                    unread.push_back(&other.body);
            }
        }
    }
    return names;
}

} // namespace jetdyno
