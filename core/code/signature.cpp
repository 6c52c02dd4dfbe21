#include "core/code/source_outline.h"
#include "core/support/json_support.h"
#include "core/support/lists.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

/// With spaces only where a person would put them.
std::string spelt(const Tokens& tokens)
{
    std::string text;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string before = at > 0 ? tokens[at - 1] : "";
        text += (before == "," || (isName(tokens[at]) && (isName(before) || before == "*")) ? " " : "") + tokens[at];
    }
    return text;
}

/// 0 unless each of its sides is plain to see.
int extentOf(const Tokens& declared, const Variables& constants)
{
    double extent = isAmong("[", declared) ? 1 : 0;
    try {
        for (std::size_t at = placeOf(declared, "["); at < declared.size(); at = placeOf(declared, "[", at + 1))
            extent *= evaluate(join(within(declared, at), " "), constants);
    } catch (const InputError&) {
        return 0;
    }
    return static_cast<int>(std::clamp(extent, 0.0, 1e6));
}

KernelParameter readParameter(const Tokens& declared, std::size_t index, const Substitutions& aliases)
{
    const Tokens qualifiers{"const", "volatile", "__restrict__", "__restrict", "restrict",          "struct",
                            "enum",  "std",      "cuda",         "::",         "__grid_constant__", "*"};
    const Tokens whole = slice(declared, 0, placeOf(declared, "="));
    Tokens type = slice(whole, 0, placeOf(whole, "["));
    KernelParameter parameter{fmt::format("argument{}", index + 1), spelt(whole)};
    parameter.argument = index;
    if (type.size() > 1 && isName(type.back()) && !isAmong(type.back(), qualifiers) &&
        !isAmong(type.back(), {"char", "short", "int", "long", "float", "double"}) && type[type.size() - 2] != "::") {
        parameter.name = type.back();
        type.pop_back();
    }
    type = substitute(type, aliases);
    const auto depth = std::count(type.begin(), type.end(), "*") + (isAmong("[", whole) ? 1 : 0);
    parameter.pointsToConst = depth > 0 && isAmong("const", slice(type, 0, placeOf(type, "*")));
    removeWhere(type, [&](const std::string& each) { return isAmong(each, qualifiers); });
    parameter.passing = depth == 2                                                              ? Passing::Table
                        : depth == 1                                                            ? Passing::Pointer
                        : isAmong("cudaTextureObject_t", type) || isAmong("CUtexObject", type)  ? Passing::Texture
                        : isAmong("cudaSurfaceObject_t", type) || isAmong("CUsurfObject", type) ? Passing::Surface
                                                                                                : Passing::Value;
    parameter.type = depth <= 2 ? recogniseType(type) : std::nullopt;
    return parameter;
}

/// The type that the body reads or writes through a texture or a surface, where it spells that out.
std::optional<ValueType> texelIn(const Tokens& body, const std::string& handle, const Substitutions& aliases)
{
    for (std::size_t at = 0; at < body.size(); ++at) {
        if (!startsWith(body[at], "tex") && !startsWith(body[at], "surf"))
            continue;
        const bool namesType = tokenAt(body, at + 1) == "<";
        const Tokens call = within(body, namesType ? closingBracket(body, at + 1) + 1 : at + 1);
        if (!isAmong(handle, call))
            continue;
        if (namesType)
            return recogniseType(substitute(within(body, at + 1), aliases));
        if (startsWith(call.front(), "make_"))
            return recogniseType({call.front().substr(5)});
        // The declaration of the variable that is passed first.
        if (const std::size_t first = placeOf(body, call[call.front() == "&" ? 1 : 0]); first > 1)
            return recogniseType(
                substitute(slice(body, first - (body[first - 2] == "unsigned" ? 2 : 1), first), aliases));
    }
    return std::nullopt;
}

/// An overload is picked by its parameters.
std::string addressOf(const FunctionDefinition& function, const std::string& name, Substitutions templateArguments,
                      bool mayBeOverloaded)
{
    std::vector<std::string> parameters;
    templateArguments["__grid_constant__"] = {};
    for (const Tokens& declared : function.parameters)
        parameters.push_back(join(substitute(slice(declared, 0, placeOf(declared, "=")), templateArguments), " "));
    return mayBeOverloaded ? fmt::format("::jetdyno_host::Overload<void({})>::of(&{})", join(parameters, ", "), name)
                           : "&" + name;
}

} // namespace

const FunctionDefinition& SourceOutline::findKernel(const std::string& name) const
{
    for (const bool isExact : {true, false}) {
        std::vector<const FunctionDefinition*> found;
        for (const FunctionDefinition& each : m_functions) {
            if (each.runsOn == RunsOn::Kernel && (isExact ? each.name == name : isNameOf(each, name)))
                found.push_back(&each);
        }
        if (found.size() == 1)
            return *found.front();
        if (!found.empty())
            throw InputError("several kernels are called '{}'; give its namespace, or rename an overload", name);
    }
    throw InputError(kernelNames().empty()
                         ? "it defines no __global__ function"
                         : fmt::format("it has no kernel '{}'; choose from {}", name, join(kernelNames(), ", ")));
}

std::vector<Tokens> SourceOutline::templateArgumentsFor(const FunctionDefinition& function, const Tokens& asked,
                                                        bool& guessesType) const
{
    const std::vector<Tokens>& parameters = function.templateParameters;
    // Within another template, an argument may be one of that one's parameters.
    Tokens unsettled{"<"};
    for (const FunctionDefinition& other : m_functions) {
        for (const Tokens& parameter : other.templateParameters)
            unsettled.push_back(tokenAt(parameter, placeOf(parameter, "=") - 1));
    }
    std::vector<Tokens> arguments = splitList(within(asked, placeOf(asked, "<")));
    for (std::size_t at = 0; at < m_code.size() && !isAmong("<", asked) && arguments.empty() && !parameters.empty();
         ++at) {
        if (m_code[at] != function.plainName || tokenAt(m_code, at + 1) != "<")
            continue;
        const Tokens mentioned = substitute(within(m_code, at + 1), m_aliases);
        if (std::find_first_of(mentioned.begin(), mentioned.end(), unsettled.begin(), unsettled.end()) ==
            mentioned.end())
            arguments = splitList(mentioned);
    }
    if (arguments.size() > parameters.size())
        throw InputError("{} takes {} template arguments, not {}", function.name, parameters.size(), arguments.size());
    for (std::size_t index = arguments.size(); index < parameters.size(); ++index) {
        const Tokens& parameter = parameters[index];
        guessesType = guessesType || !isAmong("=", parameter);
        if (isAmong("=", parameter))
            arguments.push_back(slice(parameter, placeOf(parameter, "=") + 1, parameter.size()));
        else if (isAmong("typename", parameter) || isAmong("class", parameter))
            arguments.push_back(isAmong("y", function.body) && isAmong("width", function.body)
                                    ? Tokens{"unsigned", "char"}
                                    : Tokens{"float"});
        else
            throw InputError("the template {0} needs a value for '{1}'; name it as {0}<...>", function.name,
                             spelt(parameter));
    }
    return arguments;
}

/// A helper's parameters get the names that it is called with.
Tokens SourceOutline::withHelpers(Tokens body, std::set<std::string>& seen) const
{
    for (std::size_t at = 0; at < body.size() && body.size() < 100'000; ++at) {
        const auto helper =
            findWhere(m_functions, [&](const FunctionDefinition& each) { return each.plainName == body[at]; });
        if (helper == m_functions.end() || helper->runsOn != RunsOn::Device || !seen.insert(helper->plainName).second)
            continue;
        const std::vector<Tokens> passed = splitList(within(body, placeOf(body, "(", at)));
        std::map<std::string, std::string> names;
        for (std::size_t index = 0; index < helper->parameters.size(); ++index) {
            const bool isPlain = index < passed.size() && passed[index].size() == 1;
            names[readParameter(helper->parameters[index], index, {}).name] =
                isPlain ? passed[index].front() : "passed";
        }
        for (const std::string& token : helper->body)
            body.push_back(names.count(token) > 0 && body.back() != "." ? names[token] : token);
    }
    return body;
}

Signature SourceOutline::signatureOf(const std::string& name) const
{
    const Tokens asked = tokenise(name);
    return signatureOf(findKernel(join(slice(asked, 0, placeOf(asked, "<")), "")), name);
}

Signature SourceOutline::signatureOf(const FunctionDefinition& function, const std::string& name) const
{
    Signature signature;
    Substitutions templateArguments;
    std::vector<std::string> spellings;
    for (const Tokens& argument : templateArgumentsFor(function, tokenise(name), signature.guessesType)) {
        const Tokens& parameter = function.templateParameters[spellings.size()];
        templateArguments[tokenAt(parameter, placeOf(parameter, "=") - 1)] = argument;
        spellings.push_back(spelt(argument));
    }
    const std::string instance = spellings.empty() ? "" : "<" + join(spellings, ", ") + ">";
    signature.name = function.name + instance;
    signature.scopes = filtered(split(function.name, ':'), std::not_fn(std::mem_fn(&std::string::empty)));
    signature.scopes.pop_back();
    signature.address = addressOf(function, function.plainName + instance, templateArguments,
                                  std::count(m_code.begin(), m_code.end(), function.plainName) > 1);
    std::set<std::string> helpers;
    signature.body = withHelpers(function.body, helpers);

    Substitutions aliases = templateArguments;
    aliases.insert(m_aliases.begin(), m_aliases.end());
    for (const Tokens& declared : function.parameters) {
        KernelParameter& parameter =
            signature.parameters.emplace_back(readParameter(declared, signature.parameters.size(), aliases));
        parameter.extent = extentOf(slice(declared, 0, placeOf(declared, "=")), m_constants);
        if (parameter.passing == Passing::Texture || parameter.passing == Passing::Surface)
            parameter.type = texelIn(signature.body, parameter.name, aliases);
        signature.argumentBytes.push_back(parameter.takesBuffer() ? 8 : parameter.type.value_or(ValueType{}).bytes());
    }
    try {
        signature.mostThreads =
            function.launchBounds.empty()
                ? 0
                : static_cast<int>(std::clamp(evaluate(function.launchBounds, m_constants), 0.0, 1024.0));
    } catch (const InputError&) {
        // The compiler still holds each block to them.
    }
    return signature;
}

bool Signature::isBesideData(const KernelParameter& parameter) const
{
    return anyOf(parameters, [&](const KernelParameter& each) {
        return each.name == parameter.owner() + ".data" && each.offset != parameter.offset;
    });
}

JSON_FIELDS(KernelParameter, parameter)
{
    fields.required("name", parameter.name);
    fields.required("declaration", parameter.declaration);
    fields.required("passing", parameter.passing);
    fields.required("const", parameter.pointsToConst);
    fields.required("type", parameter.type);
    fields.required("argument", parameter.argument);
    fields.required("offset", parameter.offset);
    fields.required("extent", parameter.extent);
    fields.required("mixed", parameter.hasMixedPointee);
    fields.required("choice", parameter.isChoice);
}

JSON_FIELDS(Signature, signature)
{
    fields.required("name", signature.name);
    fields.required("parameters", signature.parameters);
    fields.required("argument_bytes", signature.argumentBytes);
    fields.required("variables", signature.variables);
    fields.required("guesses_type", signature.guessesType);
}

} // namespace jetdyno
