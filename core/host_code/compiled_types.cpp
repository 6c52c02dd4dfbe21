#include "core/host_code/compiled_types.h"

#include "core/support/lists.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

struct Member {
    std::string name;
    std::size_t offset;
    const Json* type;
};

std::size_t sizeOfType(const Json& type)
{
    return type.value("bytes", std::size_t{0});
}

/// In order, and of a union only one.
std::vector<Member> membersOf(const Json& type)
{
    std::vector<Member> all;
    for (const auto& item : type.at("members").items()) {
        if (!item.value().is_null())
            all.push_back({item.key(), item.value().at("offset"), &item.value().at("type")});
    }
    std::stable_sort(all.begin(), all.end(), [](const Member& a, const Member& b) { return a.offset < b.offset; });
    std::vector<Member> apart;
    for (const Member& member : all) {
        if (apart.empty() || member.offset >= apart.back().offset + sizeOfType(*apart.back().type))
            apart.push_back(member);
    }
    return apart;
}

/// Unset unless it is nothing but numbers of one type.
std::optional<ValueType> numbersIn(const Json& type)
{
    const std::string kind = type.at("kind");
    std::optional<ValueType> first;
    std::size_t covered = 0;
    if (kind == "number" && sizeOfType(type) <= 8)
        return ValueType{parseName<Scalar>(type.at("scalar").get<std::string>())};
    if (kind == "structure" && startsWith(type.at("name").get<std::string>().substr(1), "__half"))
        return ValueType{Scalar::F16, static_cast<int>(sizeOfType(type) / 2)};
    for (const Member& member : kind == "structure" ? membersOf(type) : std::vector<Member>{}) {
        const std::optional<ValueType> numbers = numbersIn(*member.type);
        if (!numbers || numbers->scalar != (first = first.value_or(*numbers))->scalar)
            return std::nullopt;
        covered += numbers->bytes();
    }
    if (kind == "array")
        first = numbersIn(type.at("of"));
    if (!first || (kind != "array" && covered != sizeOfType(type)))
        return std::nullopt;
    return ValueType{first->scalar, static_cast<int>(sizeOfType(type) / bytesOf(first->scalar))};
}

/// A vector or a matrix is one value, and the members of any other structure mean different things.
bool isOneValue(const Json& type)
{
    const std::vector<Member> members = type.at("kind") == "structure" ? membersOf(type) : std::vector<Member>{};
    return numbersIn(type) && (members.size() <= 1 || allOf(members, [](const Member& each) {
                                   return isAmong(each.name, {"x", "y", "z", "w"});
                               }));
}

void describePointer(KernelParameter& parameter, const Json& type)
{
    const bool isTable = type.at("to").at("kind") == "pointer";
    const Json& pointer = isTable ? type.at("to") : type;
    const Json& pointee = pointer.at("to");
    const bool isOpaque = pointee.at("kind") == "opaque" || pointee.at("kind") == "pointer";
    parameter.passing = isOpaque ? Passing::Opaque : isTable ? Passing::Table : Passing::Pointer;
    parameter.pointsToConst = pointer.at("const") == 1;
    parameter.type = numbersIn(pointee.at("kind") == "array" ? pointee.at("of") : pointee);
    parameter.hasMixedPointee = !parameter.type && sizeOfType(pointee) > 0;
    if (parameter.hasMixedPointee)
        parameter.type = ValueType{Scalar::U8, static_cast<int>(sizeOfType(pointee))};
}

void addValues(std::vector<KernelParameter>& all, KernelParameter parameter, const Json& type)
{
    constexpr std::size_t mostElements = 32;
    const std::string kind = type.at("kind");
    const auto addPart = [&](const std::string& name, std::size_t offset, const Json& partType) {
        KernelParameter part{parameter.name + "." + name, parameter.name + "." + name};
        part.argument = parameter.argument;
        part.offset = parameter.offset + offset;
        addValues(all, part, partType);
    };
    // To the compiler, a texture is a number.
    if (parameter.passing == Passing::Texture || parameter.passing == Passing::Surface) {
        all.push_back(parameter);
    } else if (kind == "pointer") {
        describePointer(all.emplace_back(parameter), type);
    } else if (isOneValue(type)) {
        parameter.passing = Passing::Value;
        parameter.type = numbersIn(type);
        parameter.isChoice = type.contains("enum");
        all.push_back(parameter);
    } else if (kind == "structure" && (!membersOf(type).empty() || sizeOfType(type) == 1)) {
        for (const Member& member : membersOf(type))
            addPart(member.name, member.offset, *member.type);
    } else if (const std::size_t step = kind == "array" ? sizeOfType(type.at("of")) : 0;
               step > 0 && sizeOfType(type) <= mostElements * step) {
        for (std::size_t offset = 0; offset < sizeOfType(type); offset += step)
            addPart(fmt::format("_{}", offset / step), offset, type.at("of"));
    } else {
        parameter.passing = Passing::Opaque;
        all.push_back(parameter);
    }
}

} // namespace

Signature withCompiledTypes(const Signature& declared, const KernelSource& source, const HostFunction& function)
{
    const HostRun& run = HostProgram::of(source, function).describe();
    if (!run.hasReturned)
        throw InputError("its host code {} before any function was called", run.ending);
    Signature signature = declared;
    signature.parameters.clear();
    signature.argumentBytes.clear();
    std::map<std::size_t, std::string> symbols;
    for (const Json& event : run.events) {
        KernelParameter parameter;
        if (event.contains("symbol")) {
            symbols[event.at("at")] = event.at("symbol");
        } else if (event.contains("parameter") && signature.argumentBytes.size() < declared.parameters.size()) {
            parameter = declared.parameters[signature.argumentBytes.size()];
        } else if (event.contains("type")) {
            const std::string& name = function.variables.at(signature.variables.size());
            parameter = {split(name, ':').back(), "variable " + name};
            signature.variables.push_back(symbols[event.at("at")]);
        }
        if (parameter.name.empty())
            continue;
        const Json& type = event.at(event.contains("type") ? "type" : "parameter");
        parameter.argument = signature.argumentBytes.size();
        signature.argumentBytes.push_back(sizeOfType(type));
        addValues(signature.parameters, parameter, type);
    }
    return signature;
}

} // namespace jetdyno
