#pragma once

#include "core/code/formula.h"
#include "core/code/source_text.h"

namespace jetdyno {

/// Names that stand for other tokens.
using Substitutions = std::map<std::string, Tokens>;

/// Again and again, within a bound, so that a name which stands for itself does no harm.
Tokens substitute(Tokens tokens, const Substitutions& substitutions);

/// Enough of a source file to read signatures from. Only the compiler knows better.
struct Preprocessed {
    /// Without directives and the branches that they turn off, and with the macros that take no arguments expanded.
    Tokens code;
    /// The macros that come to a number.
    Variables constants;
    /// What follows the name of each macro that takes arguments.
    Substitutions functionMacros;
};

/// `defines` win over the file's own.
Preprocessed preprocess(std::string_view text, const std::map<std::string, std::string>& defines);

} // namespace jetdyno
