#pragma once

#include "core/support/text.h"

#include <CLI/CLI.hpp>

namespace jetdyno {

/// An option that may be repeated, and takes one word each time so that it never swallows a file name.
inline void addRepeatable(CLI::App& command, const std::string& name, const std::string& typeName,
                          const std::string& help, const std::function<void(const std::string&)>& take)
{
    const auto takeEach = [take](const std::vector<std::string>& values) {
        for (const std::string& value : values)
            take(value);
    };
    command.add_option_function<std::vector<std::string>>(name, takeEach, help)
        ->type_name(typeName)
        ->allow_extra_args(false);
}

inline void addList(CLI::App& command, const std::string& name, const std::string& typeName, const std::string& help,
                    const std::function<void(const std::string&)>& take)
{
    addRepeatable(command, name, typeName, help, [take](const std::string& list) {
        for (const std::string& item : split(list, ','))
            take(item);
    });
}

inline void addText(CLI::App& command, const std::string& name, const std::string& typeName, const std::string& help,
                    const std::function<void(const std::string&)>& take)
{
    command.add_option_function<std::string>(name, take, help)->type_name(typeName);
}

} // namespace jetdyno
