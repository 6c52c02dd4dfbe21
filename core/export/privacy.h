#pragma once

#include "core/session/session.h"

#include <set>

namespace jetdyno {

/// What every export leaves out unless it is asked for.
enum class Private { Host, Paths, Images, Source, Command };

template <>
struct Names<Private> {
    static constexpr const char* kind = "thing to include";
    static constexpr std::array all{"host", "paths", "images", "source", "command"};
};

/// Takes out the host names, the folders and the images' names that are not `included`, in messages too. A whole path
/// has its name in it. What was told apart still is, as "machine 1" and "image-1.png".
void removePrivateDetails(Session& session, const std::set<Private>& included);

/// With only the last part of each absolute path in it.
std::string withoutFolders(std::string message);

} // namespace jetdyno
