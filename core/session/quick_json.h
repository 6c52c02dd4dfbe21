#pragma once

#include "core/support/json_support.h"

#include <string_view>

namespace jetdyno {

/// The same value as Json::parse gives, several times sooner for the long arrays of numbers that sessions hold.
/// Throws std::exception for malformed text.
Json parseQuickly(std::string_view text);

} // namespace jetdyno
