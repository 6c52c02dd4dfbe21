#include "core/project/launch_text.h"

#include "core/workload/bands.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

/// Addresses that no offset can be mistaken for.
constexpr DeviceFrame markers{std::uint64_t{1} << 60U, std::uint64_t{1} << 61U, std::uint64_t{1} << 62U};

std::string argumentText(const KernelParameter& parameter, std::uint64_t slot)
{
    if (parameter.isPointer && slot >= markers.scratch)
        return fmt::format("Address{{scratchMemory() + {}}}", slot - markers.scratch);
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

std::vector<std::string> linesOf(const Step& step, const std::string& grid, const Signature& signature)
{
    std::vector<std::string> lines{
        step.times > 1 ? fmt::format("for (int launchNumber = 0; launchNumber < {}; ++launchNumber) {{", step.times)
                       : "{",
        fmt::format("    const dim3 launchBlock({}, {});", step.block.x, step.block.y),
        fmt::format("    const dim3 launchGrid({});", grid),
        fmt::format("    ::{}<<<launchGrid, launchBlock, {}, onStream>>>(", signature.name, step.sharedBytes)};
    for (std::size_t index = 0; index < step.arguments.size(); ++index) {
        const KernelParameter& parameter = signature.parameters.at(index);
        lines.push_back(fmt::format("        /* {} */ {}{}", parameter.name,
                                    argumentText(parameter, step.arguments[index]),
                                    index + 1 < step.arguments.size() ? "," : ");"));
    }
    lines.emplace_back("}");
    return lines;
}

} // namespace

std::string launchText(const Job& job, const Config& config, const SourceOutline& outline, RowRange rows,
                       const std::string& indent)
{
    std::vector<std::string> lines;
    const std::string mainEntry = job.kernel(config.kernelChoice()).entry;
    for (const Step& step : stepsFor(job, config, markers, rows)) {
        const bool isMain = step.entry.empty();
        const std::string grid = isMain ? gridText(job, config, rows) : fmt::format("{}, {}", step.grid.x, step.grid.y);
        for (std::string& line : linesOf(step, grid, outline.signatureOf(isMain ? mainEntry : step.entry)))
            lines.push_back(std::move(line));
    }
    if (config.variant != graphVariant)
        return indent + join(lines, "\n" + indent);
    return fmt::format("{0}static const cudaGraphExec_t graph = recordGraph(onStream, [&] {{\n{0}    {1}\n{0}}});\n"
                       "{0}cudaGraphLaunch(graph, onStream);",
                       indent, join(lines, "\n    " + indent));
}

} // namespace jetdyno
