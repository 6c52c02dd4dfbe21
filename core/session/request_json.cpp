#include "core/session/json.h"

namespace jetdyno {

void to_json(Json& json, const ImageFormat& format)
{
    json = {{"width", format.width},
            {"height", format.height},
            {"channels", format.pixel.channels},
            {"depth", nameOf(format.pixel.depth)}};
}

void from_json(const Json& json, ImageFormat& format)
{
    json.at("width").get_to(format.width);
    json.at("height").get_to(format.height);
    json.at("channels").get_to(format.pixel.channels);
    format.pixel.depth = parseName<Depth>(json.at("depth").get<std::string>());
}

void to_json(Json& json, const ImageSource& source)
{
    json = {{"paths", source.paths}, {"synthetic", source.scene ? Json(toText(*source.scene)) : Json()}};
    // JSON cannot hold a name that is not UTF-8.
    if (contains(dump(json["paths"]), "\uFFFD")) {
        for (const std::string& path : source.paths)
            json["path_bytes"].push_back(std::vector<std::uint8_t>(path.begin(), path.end()));
    }
    if (const TruthFiles& truth = source.truth; !truth.path.empty())
        json["truth"] = {{"path", truth.path}, {"scale", truth.scale}, {"mask", truth.maskPath}};
    if (source.raw)
        json["raw"] = toText(*source.raw);
    if (source.crop)
        json["crop"] = {source.crop->width, source.crop->height};
}

void from_json(const Json& json, ImageSource& source)
{
    json.at("paths").get_to(source.paths);
    if (const auto exact = json.find("path_bytes"); exact != json.end()) {
        source.paths.clear();
        for (const auto& bytes : exact->get<std::vector<std::vector<std::uint8_t>>>())
            source.paths.emplace_back(bytes.begin(), bytes.end());
    }
    if (const auto truth = json.find("truth"); truth != json.end())
        source.truth = {truth->at("path"), truth->at("scale"), truth->at("mask")};
    if (json.contains("raw"))
        source.raw = parseRawLayout(json.at("raw").get<std::string>());
    if (const auto crop = json.find("crop"); crop != json.end())
        source.crop = Crop{crop->at(0), crop->at(1)};
    if (!json.at("synthetic").is_null())
        source.scene = parseScene(json.at("synthetic").get<std::string>());
}

void to_json(Json& json, const InputRecord& inputs)
{
    json = inputs.source;
    json["format"] = inputs.format;
    json["count"] = inputs.count;
}

void from_json(const Json& json, InputRecord& inputs)
{
    inputs = {json.get<ImageSource>(), json.at("format").get<ImageFormat>(), json.at("count").get<int>()};
}

void to_json(Json& json, const OwnKernel& own)
{
    json = {{"path", own.path}, {"revision", own.revision}};
}

void from_json(const Json& json, OwnKernel& own)
{
    own = {json.at("path").get<std::string>(), json.at("revision").get<std::string>()};
}

void to_json(Json& json, const Config& config)
{
    json = {{"workload", config.workload},
            {"parameters", config.parameters},
            {"processor", nameOf(config.processor)},
            {"variant", config.variant},
            {"allocate_per_frame", config.allocatePerFrame}};
    if (config.own.isSet())
        json["source"] = config.own;
    if (!config.power.asksNothing())
        json["power"] = config.power;
    if (config.processor == Processor::Cpu) {
        json["threads"] = config.threads;
        json["cores"] = config.cores;
        return;
    }
    if (!config.tuning.empty())
        json["tuning"] = config.tuning;
    for (const auto& [name, value] : config.tuningDefaults) {
        json["tuning"][name] = value;
        json["at_default"].push_back(name);
    }
    if (config.isRecorded())
        return;
    json["block"] = toText(config.block);
    json["grid"] = gridText(config.grid);
    json["memory"] = nameOf(config.memory);
    if (config.memory == MemoryMode::Streamed)
        json["streams"] = config.streams;
    if (config.memory == MemoryMode::Unified)
        json["hints"] = config.hints;
}

void from_json(const Json& json, Config& config)
{
    json.at("workload").get_to(config.workload);
    json.at("parameters").get_to(config.parameters);
    config.processor = parseName<Processor>(json.at("processor").get<std::string>());
    json.at("variant").get_to(config.variant);
    json.at("allocate_per_frame").get_to(config.allocatePerFrame);
    config.own = json.value("source", OwnKernel{});
    config.power = json.value("power", PowerProfile{});
    if (config.processor == Processor::Cpu) {
        json.at("threads").get_to(config.threads);
        config.cores = json.value("cores", CoreSet{});
        return;
    }
    config.tuning = json.value("tuning", Parameters{});
    for (const std::string& name : json.value("at_default", std::vector<std::string>{}))
        config.tuningDefaults.insert(config.tuning.extract(name));
    if (config.isRecorded())
        return;
    config.block = parseDim2(json.at("block").get<std::string>(), "block");
    config.grid = parseGrid(json.at("grid").get<std::string>());
    config.memory = parseName<MemoryMode>(json.at("memory").get<std::string>());
    config.streams = json.value("streams", 0);
    config.hints = json.value("hints", false);
}

void to_json(Json& json, const Sampling& sampling)
{
    json = {{"samples", orNull(sampling.samples)},
            {"time_limit_ms", sampling.timeLimitMs},
            {"flush_l2", sampling.flushL2},
            {"quiet", sampling.quiet},
            {"warm_up", sampling.warmUp},
            {"fps", orNull(sampling.fps)},
            {"duration_ms", orNull(sampling.durationMs)},
            {"sensors", nameOf(sampling.sensors)},
            {"energy", sampling.energy}};
    if (sampling.coldStart || sampling.sanitize)
        json.update({{"cold_start", sampling.coldStart}, {"sanitize", sampling.sanitize}});
    if (const auto& screening = sampling.screening)
        json["screening"] = {{"figure", nameOf(screening->figure)},
                             {"drop_above_ms", orNull(screening->dropAboveMs)},
                             {"needs_tail", screening->needsTail}};
}

void from_json(const Json& json, Sampling& sampling)
{
    readOptional(json, "samples", sampling.samples);
    json.at("time_limit_ms").get_to(sampling.timeLimitMs);
    json.at("flush_l2").get_to(sampling.flushL2);
    json.at("quiet").get_to(sampling.quiet);
    json.at("warm_up").get_to(sampling.warmUp);
    readOptional(json, "fps", sampling.fps);
    readOptional(json, "duration_ms", sampling.durationMs);
    sampling.sensors = parseName<SensorUse>(json.value("sensors", "on"));
    sampling.energy = json.value("energy", false);
    sampling.coldStart = json.value("cold_start", false);
    sampling.sanitize = json.value("sanitize", false);
    if (json.contains("screening")) {
        const Json& stored = json.at("screening");
        Screening& screening = sampling.screening.emplace();
        screening.figure = parseName<Figure>(stored.at("figure").get<std::string>());
        readOptional(stored, "drop_above_ms", screening.dropAboveMs);
        stored.at("needs_tail").get_to(screening.needsTail);
    }
}

void to_json(Json& json, const TuneMark& mark)
{
    json = {
        {"plan", mark.planId}, {"objective", nameOf(mark.objective)}, {"final", mark.isFinal}, {"start", mark.isStart}};
}

void from_json(const Json& json, TuneMark& mark)
{
    mark = {json.at("plan").get<std::string>(), parseName<Objective>(json.at("objective").get<std::string>()),
            json.at("final").get<bool>(), json.at("start").get<bool>()};
}

void to_json(Json& json, const RunRequest& request)
{
    json = {{"inputs", request.inputs.source},
            {"configs", request.configs},
            {"sampling", request.sampling},
            {"marks", request.marks}};
}

void from_json(const Json& json, RunRequest& request)
{
    json.at("inputs").get_to(request.inputs.source);
    json.at("configs").get_to(request.configs);
    json.at("sampling").get_to(request.sampling);
    request.marks = json.value("marks", std::vector<TuneMark>{});
}

} // namespace jetdyno
