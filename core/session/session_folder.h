#pragma once

#include "core/session/plan.h"

#include <filesystem>

/// What jetdyno keeps in the user's data folder.
namespace jetdyno {

std::filesystem::path dataFolder();

/// A new, empty file, for a session that the user has not named.
std::filesystem::path newSessionPath();

/// Adds the plan to the session or brings it up to date there, and notes the session, so that a later start finds it
/// unasked. Throws InputError.
void keepPending(const std::filesystem::path& session, const Machine& machine, const Plan& plan);
void notePending(const std::filesystem::path& session);

struct PendingPlan {
    std::filesystem::path session;
    Plan plan;
};

/// Of the sessions that were noted and can still be read, oldest first.
std::vector<PendingPlan> findPendingPlans();

} // namespace jetdyno
