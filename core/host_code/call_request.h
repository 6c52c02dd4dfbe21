#pragma once

#include "core/host_code/observation.h"

namespace jetdyno {

/// A call as the host program reads it.
struct CallRequest {
    std::string text;
    /// What each of its blocks stands for; unset for an argument.
    std::vector<std::optional<BufferAddress>> blocks;
};

CallRequest requestFor(const BoundCall& call, const std::vector<LentBuffer>& buffers);
std::vector<std::byte> bytesInHex(const std::string& text);

} // namespace jetdyno
