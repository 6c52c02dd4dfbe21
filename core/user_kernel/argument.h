#pragma once

#include "core/code/signature.h"
#include "core/image/raw_format.h"
#include "core/workload/implementation.h"

namespace jetdyno {

/// What a pointer is given. docs/own-kernels.md describes each.
enum class Role { In, Frames, Out, Partial, InOut, Zeroed };

template <>
struct Names<Role> {
    static constexpr const char* kind = "role for a pointer";
    static constexpr std::array all{"in", "frames", "out", "partial", "inout", "zeroed"};
};

inline bool isWritten(Role role)
{
    return role >= Role::Out;
}

/// Whether the buffer holds data before the launch, which the kernel then changes.
inline bool isUpdatedInPlace(Role role)
{
    return role >= Role::InOut;
}

/// One parameter of a kernel, and what it is bound to.
struct Argument {
    KernelParameter parameter;
    /// As the user would type it: "in:rgb8", "zeroed[256]", "width * 3".
    std::string text;

    /// Unset for numbers, and for a pointer that is null.
    std::optional<Role> role;
    ValueType type;
    /// For numbers: the formula of each, over and over. With none they are random.
    std::vector<std::string> formulas;
    bool isNull = false;

    /// Whether `text` names the type, and so the channels too.
    bool hasOwnType = false;
    /// Set if the buffer is a frame in this camera format, whose values are of `type`, or one plane of such a frame.
    std::optional<RawFormat> rawFormat;
    std::optional<std::size_t> plane;
    /// The formula for an array's length, or for the number of frames; empty for one image.
    std::string length;
    /// For an image of a size of its own: the formulas of its width, its height, and perhaps its planes.
    std::vector<std::string> shape;
    /// The formulas of what an array holds, over and over. With none it is random.
    std::vector<std::string> values;
    /// How a texture samples its buffer.
    Texture texture;

    bool isImage() const { return role && (length.empty() || role == Role::Frames); }
    bool holdsImage() const { return isImage() && (role == Role::In || role == Role::InOut); }
    /// A chroma plane is of the image that its luma plane has taken.
    bool takesImage() const { return holdsImage() && plane.value_or(0) == 0; }
};

/// Throws InputError, which names the parameter.
Argument parseArgument(const KernelParameter& parameter, const std::string& text);

/// What `--args` says, by the name of the parameter. Each item is in its parameter's place, or starts with "NAME=";
/// an empty one changes nothing. An item for a structure goes to its one pointer, or to its numbers in turn. Throws
/// InputError.
std::map<std::string, std::string> parseArgumentList(const std::string& list, const Signature& signature);

} // namespace jetdyno
