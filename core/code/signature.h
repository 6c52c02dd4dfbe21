#pragma once

#include "core/code/value_type.h"

namespace jetdyno {

/// `Table` points to pointers, and `Opaque` to what only its library knows, such as a stream.
enum class Passing { Value, Pointer, Table, Texture, Surface, Opaque };

template <>
struct Names<Passing> {
    static constexpr const char* kind = "kind of parameter";
    static constexpr std::array all{"value", "pointer", "table", "texture", "surface", "opaque"};
};

/// One value that a function needs: a parameter, a member of a structure that it takes, or a `__constant__` variable.
struct KernelParameter {
    /// "width", or "src.step" for a member.
    std::string name;
    /// As it is declared, for people to read.
    std::string declaration;
    Passing passing = Passing::Value;
    bool pointsToConst = false;
    /// The value's type, or its pointee's. Unset for void, and for what only the compiler can tell.
    std::optional<ValueType> type = {};
    /// Which of the signature's arguments it lies in, and where.
    std::size_t argument = 0;
    std::size_t offset = 0;
    /// The length of an array that it is declared as, such as `float map[2][3]`; otherwise 0.
    int extent = 0;
    /// It points to structures whose members differ in type, and may have padding between them.
    bool hasMixedPointee = false;
    /// It is an enumeration or a bool.
    bool isChoice = false;

    bool takesBuffer() const { return passing != Passing::Value && passing != Passing::Opaque; }
    /// The parameter that it is a member of, and its name there. Both are `name` if it is no member.
    std::string owner() const { return name.substr(0, name.find('.')); }
    std::string member() const { return name.substr(name.rfind('.') + 1); }
};

/// One function, with its template arguments settled.
struct Signature {
    /// As host code would call it: "filters::blur<3, float>".
    std::string name;
    std::vector<KernelParameter> parameters;
    /// The size of each argument, and then of each variable.
    std::vector<std::size_t> argumentBytes;
    /// As the device code names them.
    std::vector<std::string> variables;
    /// Nothing named one of its template's types.
    bool guessesType = false;

    /// The rest is never stored. The body is followed by those of the `__device__` functions that it calls.
    Tokens body;
    /// The threads that its __launch_bounds__ allow; 0 without them.
    int mostThreads = 0;
    /// Its namespaces, and an expression for its address within them, which tells it from its overloads.
    Tokens scopes;
    std::string address;

    std::size_t argumentCount() const { return argumentBytes.size() - variables.size(); }
    /// For a pointer of a view that has its pixels behind another, which is called `data`.
    bool isBesideData(const KernelParameter& parameter) const;
    bool isVariable(const KernelParameter& parameter) const { return parameter.argument >= argumentCount(); }
};

void to_json(Json& json, const KernelParameter& parameter);
void from_json(const Json& json, KernelParameter& parameter);
void to_json(Json& json, const Signature& signature);
void from_json(const Json& json, Signature& signature);

} // namespace jetdyno
