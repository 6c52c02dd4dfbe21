#include "core/code/preprocessor.h"

#include "core/support/error.h"
#include "core/support/lists.h"

#include <utility>

namespace jetdyno {
namespace {

std::vector<std::string> logicalLines(std::string_view text)
{
    std::vector<std::string> lines;
    bool continues = false;
    for (const std::string& raw : split(withoutCommentsOrStrings(text), '\n')) {
        std::string line = trimmed(raw);
        const bool wasContinued = std::exchange(continues, endsWith(line, "\\"));
        line.resize(line.size() - (continues ? 1 : 0));
        if (wasContinued)
            lines.back() += " " + line;
        else
            lines.push_back(line);
    }
    return lines;
}

class Preprocessor {
public:
    explicit Preprocessor(const std::map<std::string, std::string>& defines) : m_fixed(defines)
    {
        for (const auto& [name, value] : defines)
            m_macros[name] = tokenise(value);
    }

    void take(const std::string& line)
    {
        const std::optional<Directive> directive = directiveOn(line);
        if (directive && followBranch(*directive))
            return;
        if (!allOf(m_branches, [](Branch each) { return each == Branch::Taken; }))
            return;
        if (!directive) {
            for (std::string& token : substitute(tokenise(line), m_macros))
                m_result.code.push_back(std::move(token));
        } else if (!directive->rest.empty() && m_fixed.count(directive->rest.front()) == 0) {
            const std::string& name = directive->rest.front();
            if (directive->name == "undef")
                m_macros.erase(name);
            else if (directive->name == "define" && contains(collapseWhitespace(line), "define " + name + "("))
                m_result.functionMacros[name] = slice(directive->rest, 1, directive->rest.size());
            else if (directive->name == "define")
                m_macros[name] = slice(directive->rest, 1, directive->rest.size());
        }
    }

    Preprocessed finish()
    {
        for (const auto& [name, tokens] : m_macros) {
            try {
                m_result.constants[name] = evaluate(join(substitute(tokens, m_macros), " "), {});
            } catch (const InputError&) {
                // Most macros are no numbers.
            }
        }
        return std::move(m_result);
    }

private:
    enum class Branch { Taken, NotYet, Past };

    bool followBranch(const Directive& directive)
    {
        const std::string& name = directive.name;
        const auto branchIf = [](bool holds) { return holds ? Branch::Taken : Branch::NotYet; };
        if (name == "ifdef" || name == "ifndef")
            m_branches.push_back(branchIf((m_macros.count(join(directive.rest, "")) > 0) == (name == "ifdef")));
        else if (name == "if")
            m_branches.push_back(branchIf(holds(directive.rest)));
        else if ((name == "elif" || name == "else") && !m_branches.empty())
            m_branches.back() =
                m_branches.back() == Branch::NotYet ? branchIf(name == "else" || holds(directive.rest)) : Branch::Past;
        else if (name == "endif" && !m_branches.empty())
            m_branches.pop_back();
        else
            return false;
        return true;
    }

    bool holds(Tokens condition) const
    {
        bool asksIfDefined = false;
        for (std::string& token : condition) {
            if (token == "defined") {
                asksIfDefined = true;
                token.clear();
            } else if (isName(token) && std::exchange(asksIfDefined, false)) {
                token = m_macros.count(token) > 0 ? "1" : "0";
            }
        }
        condition = substitute(condition, m_macros);
        std::replace_if(condition.begin(), condition.end(), isName, "0");
        try {
            return evaluate(join(condition, " "), {}) != 0;
        } catch (const InputError&) {
            return true;
        }
    }

    const std::map<std::string, std::string>& m_fixed;
    Substitutions m_macros{{"__CUDACC__", {"1"}}, {"__cplusplus", {"201402"}}, {"__CUDA_ARCH__", {"870"}}};
    std::vector<Branch> m_branches;
    Preprocessed m_result;
};

} // namespace

Tokens substitute(Tokens tokens, const Substitutions& substitutions)
{
    const std::size_t longest = tokens.size() + 500;
    bool hasChanged = true;
    for (int round = 0; round < 8 && std::exchange(hasChanged, false); ++round) {
        Tokens next;
        for (const std::string& token : tokens) {
            const auto found = substitutions.find(token);
            if (found != substitutions.end() && next.size() + found->second.size() < longest) {
                next.insert(next.end(), found->second.begin(), found->second.end());
                hasChanged = true;
            } else {
                next.push_back(token);
            }
        }
        tokens = std::move(next);
    }
    return tokens;
}

Preprocessed preprocess(std::string_view text, const std::map<std::string, std::string>& defines)
{
    Preprocessor preprocessor(defines);
    for (const std::string& line : logicalLines(text))
        preprocessor.take(line);
    return preprocessor.finish();
}

} // namespace jetdyno
