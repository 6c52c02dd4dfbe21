#pragma once

#include "core/code/preprocessor.h"
#include "core/code/signature.h"

#include <set>

namespace jetdyno {

enum class RunsOn { Host, Device, Kernel };

/// A function that a file defines outside any class.
struct FunctionDefinition {
    /// With its namespaces, and without.
    std::string name;
    std::string plainName;
    RunsOn runsOn = RunsOn::Host;
    std::vector<Tokens> templateParameters = {};
    std::vector<Tokens> parameters = {};
    Tokens body = {};
    /// The first argument of its __launch_bounds__.
    std::string launchBounds = {};
};

/// What a source file defines, by name. Types and sizes are the compiler's to tell.
class SourceOutline {
public:
    SourceOutline(std::string_view text, const std::map<std::string, std::string>& defines);

    /// In file order.
    const std::vector<FunctionDefinition>& functions() const { return m_functions; }
    /// The kernels that the file defines, in file order, without template arguments.
    std::vector<std::string> kernelNames() const;
    /// `name` may leave out its namespaces, and the template arguments that the file suggests. Throws InputError.
    Signature signatureOf(const std::string& name) const;
    /// `name` is read only for its template arguments.
    Signature signatureOf(const FunctionDefinition& function, const std::string& name = {}) const;
    /// The function's names, and those of every function and macro that it mentions, however indirectly.
    std::set<std::string> namesReachedFrom(const FunctionDefinition& function) const;

    const Tokens& code() const { return m_code; }
    /// Macros, and variables whose value is plain to see.
    const Variables& constants() const { return m_constants; }
    /// The `__constant__` and `__device__` variables that the file leaves to its host code to fill.
    const Tokens& hostFilledVariables() const { return m_hostFilled; }
    /// Every name that may be a structure's member.
    const std::set<std::string>& memberNames() const { return m_members; }

private:
    void noteDeclaration(std::size_t at);
    void noteVariables(const Tokens& statement, const std::string& scope);
    void noteFunction(std::size_t start, std::size_t bodyOpen, const std::string& scope);
    const FunctionDefinition& findKernel(const std::string& name) const;
    std::vector<Tokens> templateArgumentsFor(const FunctionDefinition& function, const Tokens& asked,
                                             bool& guessesType) const;
    Tokens withHelpers(Tokens body, std::set<std::string>& seen) const;

    Tokens m_code;
    Variables m_constants;
    Substitutions m_aliases;
    Substitutions m_macros;
    std::vector<FunctionDefinition> m_functions;
    Tokens m_hostFilled;
    Tokens m_deviceVariables;
    std::set<std::string> m_members;
    std::set<std::string> m_namespaces;
};

/// Whether `name`, which may leave out namespaces and have template arguments, is that function's.
bool isNameOf(const FunctionDefinition& function, const std::string& name);

/// Between commas, also within angle brackets.
std::vector<Tokens> splitList(const Tokens& tokens);
/// What lies between the bracket at `open` and the one that closes it.
Tokens within(const Tokens& tokens, std::size_t open);
/// The end if it is not there.
std::size_t placeOf(const Tokens& tokens, std::string_view token, std::size_t from = 0);
/// Empty beyond the end.
std::string tokenAt(const Tokens& tokens, std::size_t at);

} // namespace jetdyno
