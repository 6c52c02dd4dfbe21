#include "core/user_kernel/kernel_files.h"
#include "core/user_kernel/launcher_proposal.h"
#include "core/user_kernel/read_call.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

/// A variable that the launcher fills is no value of the binding's.
void dropFilledVariables(CallReading& reading, const std::vector<std::string>& filled)
{
    Signature& callee = reading.callee;
    for (const std::string& symbol : filled) {
        const std::size_t index = placeOf(callee.variables, symbol);
        const std::size_t argument = callee.argumentCount() + index;
        if (index == callee.variables.size())
            continue;
        for (std::size_t at = callee.parameters.size(); at-- > 0 && callee.parameters[at].argument >= argument;) {
            if (callee.parameters[at].argument-- == argument) {
                callee.parameters.erase(callee.parameters.begin() + static_cast<std::ptrdiff_t>(at));
                reading.proposal.arguments.erase(reading.proposal.arguments.begin() + static_cast<std::ptrdiff_t>(at));
            }
        }
        callee.variables.erase(callee.variables.begin() + static_cast<std::ptrdiff_t>(index));
        callee.argumentBytes.erase(callee.argumentBytes.begin() + static_cast<std::ptrdiff_t>(argument));
    }
}

/// Whether the kernel that the user names is this one, however its types are spelt.
bool isInstance(const std::string& asked, const std::string& launched)
{
    const auto argumentsOf = [](const std::string& name) {
        const Tokens tokens = tokenise(name);
        Tokens arguments;
        for (const Tokens& each : splitList(within(tokens, placeOf(tokens, "<")))) {
            const std::optional<ValueType> type = recogniseType(each);
            arguments.push_back(type ? toText(*type) : join(each, ""));
        }
        return arguments;
    };
    const Tokens wanted = argumentsOf(asked);
    return plainNameOf(asked) == plainNameOf(launched) && wanted == slice(argumentsOf(launched), 0, wanted.size());
}

void noteLaunches(CallReading& reading, const Observation& seen, const std::vector<SeenKernel>& kernels,
                  const std::string& wanted, const SourceOutline& outline)
{
    const std::vector<Launch>& launches = seen.frame.launches;
    const auto threadsOf = [](const Launch& each) {
        return static_cast<double>(each.grid.count()) * static_cast<double>(each.block.count());
    };
    const auto main =
        wanted.empty() ? std::max_element(launches.begin(), launches.end(),
                                          [&](const Launch& a, const Launch& b) { return threadsOf(a) < threadsOf(b); })
                       : findWhere(launches, [&](const Launch& each) { return isInstance(wanted, each.code.entry); });
    if (main == launches.end())
        throw InputError("with these arguments it launches {}, and not {}", launches.front().code.entry, wanted);
    reading.kernel = main->code.entry;
    reading.proposal.block =
        findWhere(launches, [&](const Launch& each) { return each.code.entry == reading.kernel; })->block;
    reading.skipped = seen.skipped;
    for (const SeenKernel& kernel : kernels) {
        for (const KernelParameter& each : kernel.signature.parameters) {
            if ((each.passing == Passing::Texture || each.passing == Passing::Surface) &&
                kernel.launch.arguments[each.argument].pointers.empty())
                throw InputError("other code has to make its texture or surface '{}' first", each.name);
        }
        for (const std::string& pitch : readBareKernel(kernel.signature, outline).unusedPitches)
            addOnce(reading.unusedPitches, pitch);
    }
    if (!seen.skipped.empty())
        reading.notes.push_back("the file does not define " + joinFirst(seen.skipped, 3) +
                                ", which gave its launcher 0");
    reading.skippedLater = filtered(seen.skippedLater, [](const std::string& name) {
        return !hasWord(name, {"check", "error", "assert", "log"});
    });
    if (!reading.skippedLater.empty())
        reading.notes.push_back("the file does not define " + joinFirst(reading.skippedLater, 3) +
                                ", so what that does after the last launch is not timed");
    if (seen.streams > 1)
        reading.notes.push_back(
            fmt::format("its launcher uses {} streams, and here its kernels run one after another", seen.streams));
    dropFilledVariables(reading, seen.filledVariables);
}

void noteCopies(CallReading& reading, const Observation& seen, const std::vector<SeenKernel>& kernels,
                const KernelCall& call)
{
    Tokens copied;
    for (std::size_t index = 0; index < call.buffers().size(); ++index) {
        const auto writesIt = [&](const SeenKernel& kernel) {
            return anyOf(kernel.signature.parameters, [&](const KernelParameter& own) {
                const auto& pointers = kernel.launch.arguments[own.argument].pointers;
                return own.passing == Passing::Pointer && !pointers.empty() &&
                       pointers.front().second.buffer == index && isWritten(kernel.uses.at(own.name).role) &&
                       !kernel.uses.at(own.name).isWeak;
            });
        };
        const auto copiesIt = [&](const Transfer& each) {
            return each.from && each.when != Transfer::When::InFrame &&
                   (each.from->buffer == index || each.to.buffer == index);
        };
        const BoundBuffer& buffer = call.buffers()[index];
        if (!buffer.isWritten() && seen.uses[index].uploadedBytes > 0 && anyOf(kernels, writesIt))
            reading.changedCopies.push_back(buffer.name);
        if (buffer.argument->isImage() &&
            (isAmong(buffer.name, reading.changedCopies) || anyOf(seen.frame.transfers, copiesIt)))
            copied.push_back("'" + buffer.name + "'");
    }
    if (!copied.empty())
        reading.notes.push_back("its launcher's copies of " + joinFirst(copied, 3) +
                                " are made within the GPU here, and add to the time from host to host");
}

/// Calls the launcher until what it does agrees with the proposal.
CallReading refined(KernelPackage package, const CallReading& first, const SourceOutline& outline, Dim3 probeSize)
{
    constexpr int mostRounds = 6;
    CallReading& reading = package.reading.emplace(first);
    for (int round = 1;; ++round) {
        const SharedKernel kernel = bindKernel(package);
        const KernelCall call(*kernel, {probeSize.x, probeSize.y, kernel->workload.scenePixel},
                              kernel->workload.sceneFrames);
        const Observation seen = call.observe({});
        const std::vector<SeenKernel> kernels = kernelsIn(seen, outline);
        const std::vector<Proposal::Item> items = correctedBy(seen, *kernel, call, kernels, probeSize, round == 1);
        if (round < mostRounds && std::exchange(reading.proposal.arguments, items) != items)
            continue;
        if (!seen.problem.empty())
            throw InputError("it " + seen.problem);
        noteLaunches(reading, seen, kernels, package.binding.kernel, outline);
        noteCopies(reading, seen, kernels, call);
        return reading;
    }
}

CallReading refined(const KernelPackage& package, const CallReading& first, const SourceOutline& outline)
{
    try {
        return refined(package, first, outline, {1920, 1080});
    } catch (const InputError& error) {
        try {
            // A launcher may take only multiples of its tile, and these are multiples of 256.
            return refined(package, first, outline, {2304, 1792});
        } catch (const InputError&) {
            throw error;
        }
    }
}

} // namespace

CallReading readLauncher(const KernelPackage& package, const Signature& callee, const HostFunction& function,
                         const SourceOutline& outline)
{
    constexpr int mostChoices = 12;
    CallReading first{callee,      propose(callee, outline),           function,
                      callee.name, isAmong("__shared__", callee.body), suggestsPlanes(callee)};
    first.proposal.sharedBytes.clear();
    proposeLaunchSettings(first);
    try {
        return refined(package, first, outline);
    } catch (const InputError&) {
        // A format or a mode may pick the kernel.
        for (std::size_t index = 0; index < callee.parameters.size(); ++index) {
            const KernelParameter& parameter = callee.parameters[index];
            for (int choice = 1; parameter.isChoice && package.binding.arguments.count(parameter.name) == 0 &&
                                 choice < (parameter.type == ValueType{} ? 2 : mostChoices);
                 ++choice) {
                CallReading other = first;
                other.proposal.arguments[index].text = std::to_string(choice);
                try {
                    return refined(package, other, outline);
                } catch (const InputError&) {
                    // The first problem is the one to tell.
                }
            }
        }
        throw;
    }
}

} // namespace jetdyno
