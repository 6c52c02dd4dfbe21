#include "core/tune/coordinates.h"

#include "core/measure/trial.h"

namespace jetdyno {

Coordinates coordinatesOf(const Config& config)
{
    Coordinates coordinates = config.tuning;
    if (config.isRecorded())
        return coordinates;
    coordinates.insert(config.parameters.begin(), config.parameters.end());
    coordinates.insert(config.tuningDefaults.begin(), config.tuningDefaults.end());
    coordinates["processor"] = nameOf(config.processor);
    coordinates["variant"] = config.variant;
    if (!config.power.asksNothing())
        coordinates["power"] = describe(config.power);
    if (config.allocatePerFrame)
        coordinates["allocate_per_frame"] = "1";
    if (config.processor == Processor::Cpu) {
        coordinates["threads"] = std::to_string(config.threads);
        coordinates["cores"] = coresText(config);
        return coordinates;
    }
    coordinates[blockXAxis] = std::to_string(config.block.x);
    coordinates[blockYAxis] = std::to_string(config.block.y);
    coordinates["grid"] = config.grid && config.grid->y == 1 ? std::to_string(config.grid->x) : gridText(config.grid);
    coordinates["memory"] = nameOf(config.memory);
    if (config.streams > 0)
        coordinates["streams"] = std::to_string(config.streams);
    if (config.memory == MemoryMode::Unified)
        coordinates["hints"] = config.hints ? "1" : "0";
    return coordinates;
}

Coordinates coordinatesOf(const Trial& trial)
{
    Coordinates coordinates = coordinatesOf(trial.config);
    if (!trial.config.isRecorded())
        coordinates[imageAxis] = toText(Dim2{trial.inputs.format.width, trial.inputs.format.height});
    return coordinates;
}

bool valueLess(const std::string& left, const std::string& right)
{
    const std::optional<double> leftNumber = parseNumber(left);
    const std::optional<double> rightNumber = parseNumber(right);
    if (leftNumber != rightNumber)
        return leftNumber && rightNumber ? leftNumber < rightNumber : leftNumber.has_value();
    return naturalLess(left, right) || (!naturalLess(right, left) && left < right);
}

} // namespace jetdyno
