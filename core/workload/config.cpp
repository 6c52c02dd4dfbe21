#include "core/workload/config.h"

#include <fmt/core.h>

#include <tuple>

namespace jetdyno {

std::string titleOf(Processor processor)
{
    return upperCase(nameOf(processor));
}

bool Config::operator==(const Config& other) const
{
    const auto fields = [](const Config& config) {
        return std::tie(config.workload, config.parameters, config.processor, config.variant, config.allocatePerFrame,
                        config.power, config.threads, config.cores, config.block, config.grid, config.memory,
                        config.streams, config.hints, config.tuning, config.own.revision);
    };
    return fields(*this) == fields(other);
}

std::string describeParameters(const Parameters& parameters)
{
    std::vector<std::string> parts;
    for (const auto& [name, value] : parameters)
        parts.push_back(fmt::format("{}={}", name, value));
    return join(parts, " ");
}

std::string describeWorkload(const Config& config)
{
    return config.parameters.empty() ? config.workload : config.workload + " " + describeParameters(config.parameters);
}

std::string describeMemoryOptions(const Config& config)
{
    return config.streams > 0 ? fmt::format("×{}", config.streams) : config.hints ? "with hints" : "";
}

std::string coresText(const Config& config)
{
    return config.cores.empty() ? "all" : toText(config.cores);
}

std::string describeThreads(const Config& config)
{
    return fmt::format("{} thread{}{}", config.threads, config.threads == 1 ? "" : "s",
                       config.cores.empty() ? "" : " on " + toText(config.cores));
}

std::string describeSetup(const Config& config)
{
    std::vector<std::string> parts;
    if (config.processor == Processor::Cpu) {
        parts.push_back(describeThreads(config));
    } else {
        parts.push_back(nameOf(config.memory));
        if (const std::string options = describeMemoryOptions(config); !options.empty())
            parts.back() += " " + options;
        parts.push_back(toText(config.block));
        if (config.grid)
            parts.push_back("grid " + toText(*config.grid));
        if (!config.tuning.empty())
            parts.push_back(describeParameters(config.tuning));
    }
    if (config.allocatePerFrame)
        parts.emplace_back("allocating");
    if (!config.power.asksNothing())
        parts.push_back(describe(config.power));
    return join(parts, ", ");
}

std::string describe(const Config& config)
{
    if (config.isRecorded())
        return describeParameters(config.tuning);
    return fmt::format("{} {}, {}", titleOf(config.processor), config.variant, describeSetup(config));
}

} // namespace jetdyno
