#pragma once

#include "core/recording/recorded_launch.h"
#include "core/user_kernel/kernel_files.h"

/// The workloads that come from the user, a file's kernel and a program's launch, wherever either will do.
namespace jetdyno {

/// Binds the launch, and keeps it in the data folder, so that a session can name it.
SourceVersion openLaunch(LaunchPackage package);

/// Finds the version that a session or a plan names. Does nothing for a built-in workload. Throws InputError.
void loadSource(SourceVersion& source, ImageReader readImage);

/// The inverse of Origin::pack().
SourceVersion unpackSource(const Json& json, SharedImage image);

} // namespace jetdyno
