#include "core/remote/messages.h"

#include "core/board/sysroot.h"
#include "core/power/power_record.h"
#include "core/support/lists.h"

#include <algorithm>

namespace jetdyno {

void to_json(Json& json, const KernelSource& source)
{
    json = {{"file", source.file}, {"entry", source.entry}, {"defines", source.defines}};
    if (source.own)
        json["own"] = {widenedToUtf8(source.own->text), source.own->flags, source.own->argumentBytes};
}

void from_json(const Json& json, KernelSource& source)
{
    json.at("file").get_to(source.file);
    json.at("entry").get_to(source.entry);
    json.at("defines").get_to(source.defines);
    if (const Json own = json.value("own", Json()); own.is_array())
        source.own = {narrowedFromUtf8(own.at(0).get<std::string>()), own.at(1), own.at(2)};
}

void to_json(Json& json, const KernelBuild& build)
{
    json = {{"compiler", build.compiler},
            {"target", build.target},
            {"problem", build.problem},
            {"log", build.log},
            {"ptx", widenedToUtf8(build.ptx)},
            {"entry", build.entry},
            {"resources", orNull(build.resources)},
            {"spill_bytes", orNull(build.spillBytes)}};
}

void from_json(const Json& json, KernelBuild& build)
{
    json.at("compiler").get_to(build.compiler);
    json.at("target").get_to(build.target);
    json.at("problem").get_to(build.problem);
    json.at("log").get_to(build.log);
    build.ptx = narrowedFromUtf8(json.at("ptx").get<std::string>());
    json.at("entry").get_to(build.entry);
    readOptional(json, "resources", build.resources);
    readOptional(json, "spill_bytes", build.spillBytes);
}

Json boardStatusAsJson()
{
    return {
        {"modes", readWholeSystemFile(powerModesFile)}, {"state", readPowerState()}, {"leftover", describeLeftover()}};
}

void from_json(const Json& json, BoardStatus& board)
{
    board = {parsePowerModes(json.at("modes").get<std::string>()), json.at("state").get<PowerState>(),
             json.at("leftover").get<std::string>()};
}

void to_json(Json& json, const PowerReport& report)
{
    json = {{"board", boardStatusAsJson()},
            {"cores", report.onlineCores},
            {"sensors", report.sensors},
            {"before_set", orNull(report.beforeSet)},
            {"warning", report.warning}};
}

void from_json(const Json& json, PowerReport& report)
{
    json.at("board").get_to(report.board);
    json.at("cores").get_to(report.onlineCores);
    json.at("sensors").get_to(report.sensors);
    readOptional(json, "before_set", report.beforeSet);
    json.at("warning").get_to(report.warning);
}

std::vector<int> ImageSender::send(Channel& channel, const std::vector<SharedImage>& images, std::size_t spare)
{
    const auto isUnused = [&](const auto& entry) { return !isAmong(entry.second.lock(), images); };
    // Forgetting comes first, since a small board may have no room for the old and the new.
    for (auto unused =
             static_cast<std::size_t>(std::stable_partition(m_sent.begin(), m_sent.end(), isUnused) - m_sent.begin());
         unused > spare; --unused) {
        channel.send({{"type", "forget-image"}, {"number", m_sent.front().first}});
        m_sent.pop_front();
    }
    std::vector<int> numbers;
    for (const SharedImage& image : images) {
        const auto sent =
            std::find_if(m_sent.begin(), m_sent.end(), [&](const auto& entry) { return entry.second.lock() == image; });
        numbers.push_back(sent != m_sent.end() ? sent->first : ++m_lastNumber);
        if (sent != m_sent.end())
            continue;
        channel.send({{"type", "image"}, {"number", m_lastNumber}, {"format", image->format()}}, image->bytes());
        m_sent.emplace_back(m_lastNumber, image);
    }
    return numbers;
}

bool ImageReceiver::take(const Message& message)
{
    const Json& head = message.head;
    if (head.at("type") == "forget-image") {
        m_images.erase(head.at("number").get<int>());
        return true;
    }
    if (head.at("type") != "image")
        return false;
    const auto format = head.at("format").get<ImageFormat>();
    const int channels = format.pixel.channels;
    if (format.width < 1 || format.height < 1 || (channels != 1 && channels != 3 && channels != 4) ||
        message.payload.size() / format.rowBytes() != static_cast<std::size_t>(format.height))
        throw ChannelError("an image is not of the size that it claims");
    m_images[head.at("number").get<int>()] =
        copyOf({format, reinterpret_cast<const std::byte*>(message.payload.data()), format.rowBytes()});
    return true;
}

SharedImage ImageReceiver::at(int number) const
{
    if (m_images.count(number) == 0)
        throw ChannelError("a message names an image that was never sent");
    return m_images.at(number);
}

} // namespace jetdyno
