#pragma once

#include "core/own/argument.h"
#include "core/own/binding.h"
#include "core/own/proposal.h"
#include "core/own/values.h"
#include "core/workload/workload.h"

namespace jetdyno {

constexpr const char* kernelExtension = ".cu";

inline bool namesKernelFile(const std::string& name)
{
    return endsWith(lowerCase(name), kernelExtension);
}

/// Everything that decides what a user's kernel computes, so that it can run where its files are not.
struct KernelPackage {
    std::string path;
    /// With its headers written into it.
    std::string text;
    Binding binding;
    /// What the binding's reference stands for, unless that is a built-in workload.
    SharedImage referenceImage = {};
    std::shared_ptr<const UserKernel> referenceKernel = {};
};

/// A user's kernel with every argument bound. It never changes, and any thread may use it.
struct UserKernel {
    KernelPackage package;
    /// Its first six characters depend on the text alone.
    std::string revision;

    std::vector<std::string> kernelNames;
    Signature signature;
    Variables constants;
    Proposal proposal;
    std::vector<Argument> arguments;
    Tolerance tolerance;
    /// What the user should know about how it was bound.
    std::vector<std::string> notes;

    /// Its jobs refer to this kernel, which must outlive them.
    Workload workload;

    const Binding& binding() const { return package.binding; }
    /// The first that it writes, which is what previews show and references are held against.
    const Argument& mainOutput() const;
};

using SharedKernel = std::shared_ptr<const UserKernel>;

/// The first value of each define, with those that are tied to the block worked out for a usual one.
std::map<std::string, std::string> usualDefines(const Binding& binding);
/// The one that the binding names, or else the only one. These two throw InputError.
Signature chooseKernel(const SourceOutline& outline, const Binding& binding);
SharedKernel bindKernel(KernelPackage package);
OwnKernel markOf(const SharedKernel& kernel);

/// Leaves out the reference's image and kernel.
Json packageToJson(const KernelPackage& package);
KernelPackage packageFromJson(const Json& json);

} // namespace jetdyno
