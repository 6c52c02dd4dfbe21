#pragma once

#include "core/code/source_outline.h"
#include "core/launch/geometry.h"
#include "core/user_kernel/argument.h"

namespace jetdyno {

/// What a function's names, types and code suggest for it. The user's binding overrides any of it.
struct Proposal {
    struct Item {
        std::string text;
        /// Nothing in the file speaks for this value; it only lets the kernel run.
        bool isWeak = false;

        bool operator==(const Item& other) const { return text == other.text && isWeak == other.isWeak; }
    };

    /// One for each parameter.
    std::vector<Item> arguments;
    Dim3 block;
    /// Formulas as in a Binding, or nothing.
    std::string grid;
    std::string sharedBytes;
    Indexing indexing = Indexing::Array;
};

Proposal propose(const Signature& signature, const SourceOutline& outline);

/// In lower case, from "d_srcPitch2" to "d", "src" and "pitch".
Tokens wordsOfName(const std::string& name);
bool hasWord(const std::string& name, const Tokens& wanted);
/// Role::In for a name such as "srcPitch", and Role::Out for one such as "d_result".
std::optional<Role> roleInName(const std::string& name);
/// "dstWidth", "oHeight" or "new_cols".
bool namesOutputSize(const std::string& name);
bool namesChannelCount(const std::string& name);

/// What a function's names and code say about one of its pointers.
struct PointerUse {
    Role role = Role::In;
    /// The pointer is only passed on, and its name says nothing either.
    bool isWeak = false;
    /// 3 where it is indexed as in `in[3 * i]`.
    int channels = 1;
};

/// By name.
using PointerUses = std::map<std::string, PointerUse>;

PointerUses pointerUsesOf(const Signature& signature);
/// The body with each member that is one of the signature's values, such as `src.data`, as one token.
Tokens bodyWithMembers(const Signature& signature);

int channelsOf(const KernelParameter& parameter, const PointerUse& use, const Signature& signature);
/// `size` is that of an output, such as "dstWidth, dstHeight", unless that is the image's.
Proposal::Item proposeBuffer(const KernelParameter& parameter, const PointerUse& use, const Signature& signature,
                             const std::string& size);
Proposal::Item proposeNumbers(const KernelParameter& parameter, const Signature& signature, const PointerUses& uses);
/// Whether floats in several channels more likely lie in planes than side by side, for this function.
bool suggestsPlanes(const Signature& signature);

} // namespace jetdyno
