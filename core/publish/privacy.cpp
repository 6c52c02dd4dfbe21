#include "core/publish/privacy.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

std::vector<std::string*> messagesIn(Trial& trial)
{
    std::vector<std::string*> messages;
    if (trial.failure)
        messages.push_back(&trial.failure->message);
    for (Finding& finding : trial.findings)
        messages.push_back(&finding.message);
    return messages;
}

/// From the first slash that starts a word to the last slash before a quote, a colon or the end. A folder's name may
/// hold spaces, so this would rather cut too much than too little.
void cutFolders(std::string& message)
{
    for (std::size_t start = message.find('/'); start < message.size(); start = message.find('/', start + 1)) {
        if (start > 0 && !contains(" '\"(=I", message.substr(start - 1, 1)))
            continue;
        const std::size_t end = message.rfind('/', message.find_first_of("'\":\n", start));
        message.erase(start, end == start ? 0 : end + 1 - start);
    }
}

/// Returns the folder, with its last slash.
std::string cutToName(std::string& path)
{
    std::string folder = path.substr(0, path.rfind('/') + 1);
    path.erase(0, folder.size());
    return folder;
}

std::vector<std::string> cutToNames(ImageSource& images, OwnKernel& own)
{
    std::vector<std::string> folders{cutToName(images.truth.path), cutToName(images.truth.maskPath),
                                     cutToName(own.path)};
    std::transform(images.paths.begin(), images.paths.end(), std::back_inserter(folders), cutToName);
    return folders;
}

} // namespace

void removeHostNames(Session& session)
{
    session.machine.hostName.clear();
    std::map<std::string, std::size_t> numbers;
    for (Trial& trial : session.trials) {
        if (std::string& host = trial.conditions.host; !host.empty())
            host = fmt::format("machine {}", numbers.insert({host, numbers.size() + 1}).first->second);
        // These carry whatever ssh had to say.
        for (std::string* message : messagesIn(trial))
            *message = startsWith(*message, "the link to ") ? "the link to the board was lost" : *message;
    }
}

void removeFolders(Session& session)
{
    cutFolders(session.machine.noGpuReason);
    for (std::vector<Plan>* plans : {&session.ended, &session.pending}) {
        for (Plan& plan : *plans)
            cutToNames(plan.images, plan.selection.own);
    }
    for (Trial& trial : session.trials) {
        const std::vector<std::string> folders = cutToNames(trial.inputs.source, trial.config.own);
        std::vector<std::string*> messages = messagesIn(trial);
        for (auto& [quantity, reason] : trial.conditions.unreadSensors)
            messages.push_back(&reason);
        for (std::string* message : messages) {
            // Those that are known may hold any character at all.
            for (const std::string& folder : folders) {
                while (folder.size() > 1 && contains(*message, folder))
                    message->erase(message->find(folder), folder.size());
            }
            cutFolders(*message);
        }
    }
}

} // namespace jetdyno
