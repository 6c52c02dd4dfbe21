#pragma once

#include "core/own/kernel_build.h"
#include "core/power/power_command.h"
#include "core/remote/channel.h"
#include "core/session/json.h"

#include <deque>

/// The JSON forms that only a runner's link needs. Both ends are of one release, so these may change with it.
namespace jetdyno {

// The library finds these by their names.
// NOLINTBEGIN(readability-identifier-naming)
void to_json(Json& json, const KernelSource& source);
void from_json(const Json& json, KernelSource& source);
/// Without the native code, which is its message's payload.
void to_json(Json& json, const KernelBuild& build);
void from_json(const Json& json, KernelBuild& build);
void from_json(const Json& json, BoardStatus& board);
void to_json(Json& json, const PowerReport& report);
void from_json(const Json& json, PowerReport& report);
// NOLINTEND(readability-identifier-naming)

/// Of this machine.
Json boardStatusAsJson();

/// The sender's side of a link's images, each of which crosses once for as long as it stays in use.
class ImageSender {
public:
    /// Sends those that the other side lacks, and has it forget all but these and the `spare` latest others. Returns
    /// their numbers.
    std::vector<int> send(Channel& channel, const std::vector<SharedImage>& images, std::size_t spare);

private:
    /// The latest last.
    std::deque<std::pair<int, std::weak_ptr<const Image>>> m_sent;
    int m_lastNumber = 0;
};

class ImageReceiver {
public:
    /// Returns whether the message was one of an ImageSender. Throws ChannelError.
    bool take(const Message& message);
    /// Throws ChannelError for a number that it does not have.
    SharedImage at(int number) const;

private:
    std::map<int, SharedImage> m_images;
};

} // namespace jetdyno
