#include "core/code/value_type.h"

#include "core/image/image_format.h"
#include "core/support/json_support.h"
#include "core/support/lists.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <map>

namespace jetdyno {
namespace {

std::optional<Scalar> scalarOfKeywords(const Tokens& spelling)
{
    const Tokens keywords{"unsigned", "signed", "char", "short", "int", "long"};
    if (spelling.empty() || !allOf(spelling, [&](const std::string& word) { return isAmong(word, keywords); }))
        return std::nullopt;
    const bool isUnsigned = isAmong("unsigned", spelling);
    // Plain char is unsigned on a Jetson, and people keep pixels in it.
    if (isAmong("char", spelling))
        return isAmong("signed", spelling) ? Scalar::I8 : Scalar::U8;
    if (isAmong("short", spelling))
        return isUnsigned ? Scalar::U16 : Scalar::I16;
    if (isAmong("long", spelling))
        return isUnsigned ? Scalar::U64 : Scalar::I64;
    return isUnsigned ? Scalar::U32 : Scalar::I32;
}

} // namespace

std::string toText(ValueType type)
{
    return type.lanes == 1 ? nameOf(type.scalar) : fmt::format("{}x{}", nameOf(type.scalar), type.lanes);
}

ValueType parseValueType(const std::string& text)
{
    for (const PixelType pixel : allPixelTypes()) {
        if (toText(pixel) == lowerCase(text))
            return {parseName<Scalar>(nameOf(pixel.depth)), pixel.channels};
    }
    const std::vector<std::string> parts = split(lowerCase(text), 'x');
    const std::int64_t lanes = parts.size() == 1 ? 1 : parseInteger(parts.back()).value_or(0);
    if (parts.size() > 2 || lanes < 1 || lanes > 64)
        throw InputError("'{}' is not a type such as f32, u8x3 or rgb8", text);
    return {parseName<Scalar>(parts.front()), static_cast<int>(lanes)};
}

std::optional<ValueType> recogniseType(const Tokens& spelling)
{
    static const std::map<std::string, Scalar> names{
        {"bool", Scalar::U8},      {"uchar", Scalar::U8},      {"uint8_t", Scalar::U8},    {"Npp8u", Scalar::U8},
        {"char", Scalar::I8},      {"int8_t", Scalar::I8},     {"ushort", Scalar::U16},    {"uint16_t", Scalar::U16},
        {"Npp16u", Scalar::U16},   {"short", Scalar::I16},     {"int16_t", Scalar::I16},   {"uint", Scalar::U32},
        {"uint32_t", Scalar::U32}, {"int", Scalar::I32},       {"int32_t", Scalar::I32},   {"ulong", Scalar::U64},
        {"size_t", Scalar::U64},   {"uint64_t", Scalar::U64},  {"ulonglong", Scalar::U64}, {"long", Scalar::I64},
        {"int64_t", Scalar::I64},  {"ptrdiff_t", Scalar::I64}, {"longlong", Scalar::I64},  {"float", Scalar::F32},
        {"Npp32f", Scalar::F32},   {"double", Scalar::F64},    {"half", Scalar::F16},      {"__half", Scalar::F16}};
    if (const std::optional<Scalar> scalar = scalarOfKeywords(spelling))
        return ValueType{*scalar, 1};
    if (spelling.size() != 1)
        return std::nullopt;
    const std::string& name = spelling.front();
    const bool isVector = name.back() >= '1' && name.back() <= '4';
    const auto found = names.find(isVector ? name.substr(0, name.size() - 1) : name);
    return found == names.end() ? std::nullopt
                                : std::optional(ValueType{found->second, isVector ? name.back() - '0' : 1});
}

JSON_FIELDS(ValueType, type)
{
    fields.required("scalar", type.scalar);
    fields.required("lanes", type.lanes);
}

void storeValue(Scalar scalar, double value, void* to)
{
    withScalarType(scalar, [&](auto stored) {
        using Limits = std::numeric_limits<decltype(stored)>;
        if constexpr (!Limits::is_integer)
            stored = static_cast<decltype(stored)>(value);
        else if (value >= static_cast<double>(Limits::max()))
            stored = Limits::max();
        else if (!std::isnan(value))
            stored = static_cast<decltype(stored)>(std::max(std::round(value), static_cast<double>(Limits::lowest())));
        std::memcpy(to, &stored, sizeof(stored));
    });
}

double loadValue(Scalar scalar, const void* from)
{
    return withScalarType(scalar, [&](auto value) {
        std::memcpy(&value, from, sizeof(value));
        return static_cast<double>(value);
    });
}

} // namespace jetdyno
