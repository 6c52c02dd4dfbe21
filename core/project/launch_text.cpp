#include "core/project/launch_text.h"

#include "core/workload/bands.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

/// Addresses that no offset can be mistaken for.
constexpr DeviceFrame markers{std::uint64_t{1} << 60U, std::uint64_t{1} << 61U};

std::string argumentText(const KernelParameter& parameter, std::uint64_t slot)
{
    if (parameter.isPointer) {
        return slot >= markers.output ? fmt::format("Address{{writtenMemory + {}}}", slot - markers.output)
                                      : fmt::format("Address{{readMemory + {}}}", slot - markers.inputs);
    }
    const Scalar scalar = parameter.type.value_or(ValueType{Scalar::U64}).scalar;
    const double value = loadValue(scalar, &slot);
    const std::string number =
        scalar == Scalar::F32 ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
    const Tokens declared = tokenise(parameter.declaration);
    const bool mayBeEnumeration = scalar == Scalar::I32 && !mentions(declared, "int");
    return mayBeEnumeration ? fmt::format("Choice{{{}}}", number) : number;
}

std::string gridText(const Job& job, const Config& config, RowRange rows)
{
    const WorkShape work = job.work(config.kernelChoice(), rows);
    const Dim2 grid = gridFor(job, config, rows);
    if (config.grid)
        return fmt::format("{}, {}", grid.x, grid.y);
    if (work.indexing == Indexing::Rows)
        return fmt::format("({} + launchBlock.x - 1) / launchBlock.x, ({} + launchBlock.y - 1) / launchBlock.y",
                           work.columns, work.rows);
    const char* threads = config.block.y > 1 ? "(launchBlock.x * launchBlock.y)" : "launchBlock.x";
    return fmt::format("({0} + {1} - 1) / {1}", work.columns, threads);
}

} // namespace

std::string launchText(const Job& job, const Config& config, const Signature& signature, RowRange rows,
                       const std::string& indent)
{
    const KernelArguments slots = job.arguments(markers, rows);
    std::string text = fmt::format("{0}const dim3 launchBlock({1}, {2});\n{0}const dim3 launchGrid({3});\n"
                                   "{0}::{4}<<<launchGrid, launchBlock, {5}, onStream>>>(",
                                   indent, config.block.x, config.block.y, gridText(job, config, rows), signature.name,
                                   job.sharedBytes(config.kernelChoice()));
    for (std::size_t index = 0; index < slots.size(); ++index) {
        const KernelParameter& parameter = signature.parameters.at(index);
        text += fmt::format("{}\n{}    /* {} */ {}", index > 0 ? "," : "", indent, parameter.name,
                            argumentText(parameter, slots[index]));
    }
    return text + ");";
}

} // namespace jetdyno
