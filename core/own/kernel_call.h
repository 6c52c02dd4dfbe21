#pragma once

#include "core/own/user_kernel.h"

namespace jetdyno {

/// The memory behind one pointer.
struct Buffer {
    const Argument* argument = nullptr;
    Role role = Role::In;
    ValueType pixel;
    std::size_t width = 0;
    std::size_t height = 1;
    std::size_t frames = 1;
    /// In bytes.
    std::size_t pitch = 0;
    std::size_t frameStride = 0;
    /// The first of the input images that it holds, if it holds any.
    std::size_t firstImage = 0;

    const std::string& name() const { return argument->parameter.name; }
    std::size_t bytes() const { return frameStride * frames; }
    /// Counted in what the pointer points to, which may be more or less than a pixel.
    std::size_t elementBytes() const { return argument->parameter.type.value_or(pixel).bytes(); }
};

/// A kernel's arguments, worked out for inputs of one format. It refers to the kernel.
class KernelCall {
public:
    /// Where the kernel takes a pitch, rows are padded to a multiple of 128 pixels, and then by `morePadding` of them.
    /// Throws InputError.
    KernelCall(const UserKernel& kernel, const ImageFormat& format, int count, std::size_t morePadding = 0);

    const std::vector<Buffer>& buffers() const { return m_buffers; }
    const Buffer& mainOutput() const;
    bool takesPitch() const { return uses("pitch") || uses("stride"); }
    /// Whether any number that the kernel gets follows the size of the images.
    bool takesSize() const { return uses("width") || uses("height") || uses("count"); }

    /// One address for each buffer.
    KernelArguments arguments(const std::vector<std::uint64_t>& addresses) const;
    /// One thread for each pixel or element.
    WorkShape plainWork() const;
    /// The same, unless the binding has a formula for the grid. These two throw InputError.
    WorkShape work(const KernelChoice& choice) const;
    int sharedBytes(const KernelChoice& choice) const;

    /// What a buffer that is not just written holds at the start: one entry for each frame.
    std::vector<Values> contentsOf(const Buffer& buffer, const ImageSet& inputs) const;
    /// "1920x1080 u8, from image 1 (8-bit RGB)", or "2073600".
    std::string explain(const Argument& argument) const;

private:
    bool uses(const std::string& word) const { return mentions(m_formulaTokens, word); }
    bool usesPitchOf(const Buffer& buffer) const;
    void planImages(int count);
    void padRows(std::size_t morePadding);
    void planArrays();
    void addVariables(const Buffer& buffer);
    double numberFor(const Argument& argument) const;
    Variables variablesFor(const KernelChoice& choice) const;

    const UserKernel& m_kernel;
    ImageFormat m_format;
    Tokens m_formulaTokens;
    Variables m_variables;
    std::vector<Buffer> m_buffers;
};

/// The value of each -D. Throws InputError.
std::map<std::string, std::string> definesFor(const Binding& binding, const KernelChoice& choice);

} // namespace jetdyno
