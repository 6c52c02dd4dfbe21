// Stands before a user's file, so that none of its macros can reach this. It has the compiler describe a function's
// parameters as JSON, and calls the function with arguments that are given as bytes.
#include <stddef.h>

#include <type_traits>
#include <typeinfo>
#include <utility>

extern "C" void jetdynoSay(const char* format, ...);

namespace jetdyno_host {

template <class Function>
struct Overload;
template <class... Parameters>
struct Overload<void(Parameters...)> {
    template <class Result>
    static auto of(Result (*function)(Parameters...))
    {
        return function;
    }
};

template <class Type, class = void>
struct IsComplete : std::false_type {
};
template <class Type>
struct IsComplete<Type, decltype(void(sizeof(Type)))> : std::true_type {
};

enum Kind { Opaque, Number, Enumeration, Pointer, Array, Structure };

// A structure may point to its own type, so only so many levels are described.
template <class Type, int Levels>
constexpr Kind kindOf()
{
    return Levels == 0 || std::is_function<Type>::value || !IsComplete<Type>::value ? Opaque
           : std::is_arithmetic<Type>::value                                        ? Number
           : std::is_enum<Type>::value                                              ? Enumeration
           : std::is_pointer<Type>::value                                           ? Pointer
           : std::is_array<Type>::value                                             ? Array
           : std::is_class<Type>::value || std::is_union<Type>::value               ? Structure
                                                                                    : Opaque;
}

template <class Type, int Levels, Kind = kindOf<Type, Levels>()>
struct Describer {
    static void say() { jetdynoSay("{\"kind\":\"%s\"}", std::is_void<Type>::value ? "void" : "opaque"); }
};

template <class Type, int Levels = 6>
void describe()
{
    Describer<std::remove_cv_t<std::remove_reference_t<Type>>, Levels>::say();
}

template <class Type, int Levels>
struct Describer<Type, Levels, Number> {
    // Plain char is unsigned on a Jetson, and people keep pixels in it.
    static void say()
    {
        const bool isSigned = std::is_signed<Type>::value && !std::is_same<Type, char>::value;
        jetdynoSay("{\"kind\":\"number\",\"bytes\":%zu,\"scalar\":\"%c%zu\"%s}", sizeof(Type),
                   std::is_floating_point<Type>::value ? 'f'
                   : isSigned                          ? 'i'
                                                       : 'u',
                   8 * sizeof(Type), std::is_same<Type, bool>::value ? ",\"enum\":true" : "");
    }
};

template <class Type, int Levels>
struct Describer<Type, Levels, Enumeration> {
    static void say()
    {
        jetdynoSay("{\"kind\":\"number\",\"bytes\":%zu,\"scalar\":\"i%zu\",\"enum\":true}", sizeof(Type),
                   8 * sizeof(Type));
    }
};

template <class Type, int Levels>
struct Describer<Type*, Levels, Pointer> {
    static void say()
    {
        jetdynoSay("{\"kind\":\"pointer\",\"bytes\":8,\"const\":%d,\"to\":", std::is_const<Type>::value ? 1 : 0);
        describe<Type, Levels - 1>();
        jetdynoSay("}");
    }
};

template <class Type, int Levels>
struct Describer<Type, Levels, Array> {
    static void say()
    {
        jetdynoSay("{\"kind\":\"array\",\"bytes\":%zu,\"of\":", sizeof(Type));
        describe<std::remove_all_extents_t<Type>, Levels - 1>();
        jetdynoSay("}");
    }
};

// jetdyno defines it after this header, with a JETDYNO_MEMBER for each name that a member may have.
template <class Type, int Levels>
void describeMembers();

template <class Type, int Levels>
struct Describer<Type, Levels, Structure> {
    static void say()
    {
        jetdynoSay("{\"kind\":\"structure\",\"bytes\":%zu,\"name\":\"%s\",\"members\":{", sizeof(Type),
                   typeid(Type).name());
        describeMembers<Type, Levels - 1>();
        jetdynoSay("\"\":null}}");
    }
};

template <class Type, int Levels, class Member, class Base>
std::enable_if_t<!std::is_function<Member>::value> describeMember(const char* name, Member Base::*member)
{
    alignas(Type) static char place[sizeof(Type)];
    jetdynoSay("\"%s\":{\"offset\":%td,\"type\":", name,
               &reinterpret_cast<const volatile char&>(reinterpret_cast<Type*>(place)->*member) - place);
    describe<Member, Levels>();
    jetdynoSay("},");
}

#define JETDYNO_MEMBER(name)                                                                                           \
    template <class JetdynoType, int JetdynoLevels>                                                                    \
    auto member_##name(int)->decltype(describeMember<JetdynoType, JetdynoLevels>("", &JetdynoType::name))              \
    {                                                                                                                  \
        describeMember<JetdynoType, JetdynoLevels>(#name, &JetdynoType::name);                                         \
    }                                                                                                                  \
    template <class, int>                                                                                              \
    void member_##name(long)                                                                                           \
    {                                                                                                                  \
    }

template <class Result, class... Parameters>
void describeFunction(Result (*)(Parameters...))
{
    const int inOrder[] = {0, (jetdynoSay("{\"parameter\":"), describe<Parameters>(), jetdynoSay("}\n"), 0)...};
    (void)inOrder;
}

template <class Type>
void describeVariable(Type* variable)
{
    jetdynoSay("{\"at\":%zu,\"type\":", reinterpret_cast<size_t>(variable));
    describe<Type>();
    jetdynoSay("}\n");
}

template <class Result, class... Parameters, size_t... Indices>
void callWith(Result (*function)(Parameters...), void** values, std::index_sequence<Indices...>)
{
    function(static_cast<Parameters&&>(*static_cast<std::remove_reference_t<Parameters>*>(values[Indices]))...);
}

template <class Result, class... Parameters>
void call(Result (*function)(Parameters...), void** values)
{
    callWith(function, values, std::index_sequence_for<Parameters...>());
}

} // namespace jetdyno_host
