#pragma once

#include "core/support/json_support.h"

#include <functional>
#include <mutex>

/// How a program and its jetdyno-runner talk. The runner starts with one line, its greeting. From then on each side
/// sends messages: the sizes of the head and of the payload, in 4 and 8 bytes with the lowest first, then the head,
/// which is a JSON object, and then the payload.
namespace jetdyno {

constexpr int runnerProtocol = 3;
constexpr const char* greetingStart = "jetdyno-runner protocol ";
std::string runnerGreeting();

constexpr std::size_t longestHead = std::size_t{256} << 20U;
constexpr std::uint64_t longestPayload = std::uint64_t{16} << 30U;
/// Each side that waits for the other hears from it this often, and gives it up after so long a silence.
constexpr double heartbeatMs = 2000;
constexpr double longestSilenceMs = 20'000;

struct Message {
    Json head;
    std::string payload = {};
};

/// The other side has gone, has fallen silent, or does not speak the protocol.
class ChannelError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class ChannelClosed : public ChannelError {
public:
    ChannelClosed() : ChannelError("it has ended") {}
};

/// One thread receives, and any may send. Each function throws ChannelError.
class Channel {
public:
    /// Called at least every `tickMs` of a wait.
    using Tick = std::function<void()>;

    /// The channel owns neither descriptor. With `hasNoTimeout` it never times out.
    Channel(int input, int output, bool hasNoTimeout, int tickMs);

    /// Passes over whatever a login script prints before it.
    std::string receiveGreeting(const Tick& tick);
    Message receive(const Tick& tick);

    void sendGreeting();
    void send(const Json& head, std::string_view payload = {});
    /// Says that this side is alive, unless another thread is sending, which says as much. It never throws.
    void sendHeartbeat();

private:
    void readUntil(std::size_t bytes, const Tick& tick);
    void write(std::string_view bytes) const;
    void writeMessage(const Json& head, std::string_view payload) const;

    int m_input;
    int m_output;
    bool m_isPatient;
    int m_tickMs;
    std::string m_unread;
    std::mutex m_sending;
};

} // namespace jetdyno
