#include "ui/window/rerun_consent.h"

#include "core/image_io/image_file.h"
#include "core/recording/program_file.h"
#include "core/recording/sources.h"
#include "core/support/json_support.h"
#include "ui/model/window_model.h"
#include "ui/program/rerun_dialog.h"

namespace jetdyno {
namespace {

/// A recording's id would not do, since a file can give any id to any command.
std::string consentKeyOf(const Recording& recording)
{
    return dump({recording.program, recording.digest});
}

} // namespace

bool RerunConsent::ask(const Recording& recording)
{
    const std::optional<Machine>& here = m_model.controller.machine();
    const std::optional<Machine>& recordedOn = m_model.session.machine();
    const std::string advice = "Tuning a kernel or trying a fix runs the program again, so this recording can only be "
                               "looked at. Program > Record Program records one of your own";
    if (!here)
        throw InputError("the machine has not answered yet");
    if (recordedOn && !recordedOn->isSameHardware(*here))
        throw InputError("{} was recorded on {}, and not on this machine. {}", recording.program.name(),
                         recordedOn->title(), advice);
    try {
        if (!here->remote)
            findProgram(recording.program);
    } catch (const InputError& error) {
        throw InputError("{} {}", asSentence(error.what()), advice);
    }
    return askUnlessAgreed(recording);
}

bool RerunConsent::ask(SourceVersion source)
{
    try {
        loadSource(source, readImage);
    } catch (const InputError&) {
        // What cannot be loaded cannot run, and the command says so.
        return true;
    }
    const SharedLaunch launch = recordedLaunchOf(source);
    if (!launch)
        return true;
    Recording recording;
    recording.program = launch->package.program;
    recording.digest = launch->package.digest;
    recording.wasStopped = launch->package.runsOn;
    return askUnlessAgreed(recording);
}

void RerunConsent::grant(const Recording& recording)
{
    m_agreed.insert(consentKeyOf(recording));
}

bool RerunConsent::askUnlessAgreed(const Recording& recording)
{
    if (m_agreed.count(consentKeyOf(recording)) == 0 && !askToRunAgain(recording, &m_window))
        return false;
    grant(recording);
    return true;
}

} // namespace jetdyno
