#include "app/arguments.h"

#include "core/support/error.h"
#include "core/support/text.h"

namespace jetdyno {
namespace {

std::string suggestionFor(const CLI::App& app)
{
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    const CLI::App& command = chosen.empty() ? app : *chosen.front();
    std::vector<std::string> names;
    for (const CLI::App* subcommand : command.get_subcommands({}))
        names.push_back(subcommand->get_name());
    for (const CLI::Option* option : command.get_options()) {
        for (const std::string& name : option->get_lnames())
            names.push_back("--" + name);
    }
    for (const std::string& word : app.remaining(true)) {
        if (std::string suggestion = didYouMean(split(word, '=').front(), names); !suggestion.empty())
            return suggestion;
    }
    return {};
}

} // namespace

bool parseArguments(CLI::App& app, int argc, char** argv)
{
    try {
        app.parse(argc, argv);
        return true;
    } catch (const CLI::Success& request) {
        app.exit(request);
        return false;
    } catch (const CLI::ParseError& error) {
        const std::string suggestion = suggestionFor(app);
        throw InputError(error.what() + (suggestion.empty() ? " (see --help)" : suggestion));
    }
}

} // namespace jetdyno
