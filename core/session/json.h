#pragma once

#include "core/board/board_json.h"
#include "core/measure/runner.h"
#include "core/session/plan.h"

/// The one JSON form of each value, shared by session files and `--json`. Keys never change their name or meaning.
/// A key that was added after a format's first release is optional when reading.
/// Reading throws Json::exception for a malformed value and InputError for an impossible one.
namespace jetdyno {

// The library finds these by their names.
// NOLINTBEGIN(readability-identifier-naming)
void to_json(Json& json, const DeviceLimits& limits);
void from_json(const Json& json, DeviceLimits& limits);
void to_json(Json& json, const GpuInfo& gpu);
void from_json(const Json& json, GpuInfo& gpu);
void to_json(Json& json, const Machine& machine);
void from_json(const Json& json, Machine& machine);
void to_json(Json& json, const PowerState& state);
void from_json(const Json& json, PowerState& state);
void to_json(Json& json, const Ceilings& ceilings);
void from_json(const Json& json, Ceilings& ceilings);

void to_json(Json& json, const ImageFormat& format);
void from_json(const Json& json, ImageFormat& format);
void to_json(Json& json, const ImageSource& source);
void from_json(const Json& json, ImageSource& source);
void to_json(Json& json, const OwnKernel& own);
void from_json(const Json& json, OwnKernel& own);
void to_json(Json& json, const KernelResources& resources);
void from_json(const Json& json, KernelResources& resources);
void to_json(Json& json, const ColdStart& start);
void from_json(const Json& json, ColdStart& start);
void to_json(Json& json, const InputRecord& inputs);
void from_json(const Json& json, InputRecord& inputs);
void to_json(Json& json, const Config& config);
void from_json(const Json& json, Config& config);
void to_json(Json& json, const Sampling& sampling);
void from_json(const Json& json, Sampling& sampling);
void to_json(Json& json, const TuneMark& mark);
void from_json(const Json& json, TuneMark& mark);
/// A request names its images; their pixels travel apart from it.
void to_json(Json& json, const RunRequest& request);
void from_json(const Json& json, RunRequest& request);

void to_json(Json& json, const Plan& plan);
void from_json(const Json& json, Plan& plan);

void to_json(Json& json, const Energy& energy);
void from_json(const Json& json, Energy& energy);
void to_json(Json& json, const FrameCount& count);
void from_json(const Json& json, FrameCount& count);
void to_json(Json& json, const Finding& finding);
void from_json(const Json& json, Finding& finding);
void to_json(Json& json, const Trial& trial);
void from_json(const Json& json, Trial& trial);
// NOLINTEND(readability-identifier-naming)

/// One array for each field.
Json samplesToJson(const std::vector<Sample>& samples);
std::vector<Sample> samplesFromJson(const Json& json);

/// One array of times, and one of values for each sensor, with null where it was not read.
Json readingsToJson(const std::vector<Reading>& readings);
std::vector<Reading> readingsFromJson(const Json& json);

} // namespace jetdyno
