#pragma once

#include "core/own/user_kernel.h"

namespace jetdyno {

/// With float for each double, and an f after each literal that would be one. Comments and strings stay as they are.
std::string inSinglePrecision(const std::string& source);
std::string withoutLaunchBounds(std::string source);

/// A copy of the kernel without these causes: debug-build, double-precision, spills or low-occupancy. The user's file
/// is never touched. Unless it has a reference, the copy is checked against the original.
KernelPackage rewritten(const UserKernel& kernel, const std::vector<std::string>& causes);

} // namespace jetdyno
