#pragma once

#include "core/code/half.h"
#include "core/code/source_text.h"
#include "core/support/json_fwd.h"
#include "core/support/names.h"

#include <array>

namespace jetdyno {

enum class Scalar { U8, I8, U16, I16, U32, I32, U64, I64, F32, F64, F16 };

template <>
struct Names<Scalar> {
    static constexpr const char* kind = "element type";
    static constexpr std::array all{"u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f32", "f64", "f16"};
};

/// Calls `function` with a zero of that type.
template <class Function>
decltype(auto) withScalarType(Scalar scalar, Function&& function)
{
    switch (scalar) {
    case Scalar::U8:
        return function(std::uint8_t{});
    case Scalar::I8:
        return function(std::int8_t{});
    case Scalar::U16:
        return function(std::uint16_t{});
    case Scalar::I16:
        return function(std::int16_t{});
    case Scalar::U32:
        return function(std::uint32_t{});
    case Scalar::I32:
        return function(std::int32_t{});
    case Scalar::U64:
        return function(std::uint64_t{});
    case Scalar::I64:
        return function(std::int64_t{});
    case Scalar::F32:
        return function(float{});
    case Scalar::F16:
        return function(Half{});
    default:
        return function(double{});
    }
}

inline bool isFloating(Scalar scalar)
{
    return scalar >= Scalar::F32;
}

inline std::size_t bytesOf(Scalar scalar)
{
    return withScalarType(scalar, [](auto zero) { return sizeof(zero); });
}

/// A number, or a few side by side, as in `uchar3`.
struct ValueType {
    Scalar scalar = Scalar::U8;
    int lanes = 1;

    std::size_t bytes() const { return bytesOf(scalar) * static_cast<std::size_t>(lanes); }
    bool operator==(const ValueType& other) const { return scalar == other.scalar && lanes == other.lanes; }
};

/// "f32", "u8x3".
std::string toText(ValueType type);
/// Also takes a pixel type, such as "rgb8". Throws InputError.
ValueType parseValueType(const std::string& text);
/// Parses a type as C++ and CUDA spell it, without qualifiers: {"unsigned", "char"}, {"float4"}.
std::optional<ValueType> recogniseType(const Tokens& spelling);

void to_json(Json& json, const ValueType& type);
void from_json(const Json& json, ValueType& type);

/// Writes the nearest value that the type holds.
void storeValue(Scalar scalar, double value, void* to);
double loadValue(Scalar scalar, const void* from);

} // namespace jetdyno
