#include "core/user_kernel/reading.h"

#include "core/support/lists.h"

namespace jetdyno {

template <>
struct Names<Indexing> {
    static constexpr const char* kind = "way to index";
    static constexpr std::array all{"flat", "grid-stride", "rows", "array"};
};

CallReading readBareKernel(const Signature& kernel, const SourceOutline& outline)
{
    CallReading reading{kernel,      propose(kernel, outline),           std::nullopt,
                        kernel.name, isAmong("__shared__", kernel.body), suggestsPlanes(kernel)};
    const Tokens body = bodyWithMembers(kernel);
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        const std::string& text = reading.proposal.arguments[index].text;
        if ((endsWith(text, "pitch") || endsWith(text, "stride")) && !isAmong(kernel.parameters[index].owner(), body) &&
            !isAmong(kernel.parameters[index].name, body))
            reading.unusedPitches.push_back(kernel.parameters[index].name);
    }
    return reading;
}

JSON_FIELDS(Proposal::Item, item)
{
    fields.required("text", item.text);
    fields.required("weak", item.isWeak);
}

JSON_FIELDS(CpuFunction, cpu)
{
    fields.required("path", cpu.path);
    fields.converted("text", cpu.text, widenedToUtf8, narrowedFromUtf8);
    fields.required("function", cpu.function);
    fields.required("signature", cpu.signature);
    fields.required("arguments", cpu.arguments);
}

JSON_FIELDS(CallReading, reading)
{
    fields.required("callee", reading.callee);
    fields.required("arguments", reading.proposal.arguments);
    fields.converted(
        "block", reading.proposal.block, [](Dim3 block) { return toText(block); },
        [](const std::string& text) { return parseDim3(text, "block"); });
    fields.required("grid", reading.proposal.grid);
    fields.required("shared", reading.proposal.sharedBytes);
    fields.required("indexing", reading.proposal.indexing);
    fields.required("launcher", reading.launcher);
    fields.required("kernel", reading.kernel);
    fields.required("uses_shared_memory", reading.usesSharedMemory);
    fields.required("suggests_planes", reading.suggestsPlanes);
    fields.required("unused_pitches", reading.unusedPitches);
    fields.required("skipped", reading.skipped);
    fields.required("skipped_later", reading.skippedLater);
    fields.required("changed_copies", reading.changedCopies);
    fields.required("cpu", reading.cpu);
    fields.required("notes", reading.notes);
    fields.required("stands_for", reading.standsFor);
    fields.required("tried_from", reading.triedFrom);
    fields.required("findings", reading.findings);
    fields.required("failure", reading.failure);
}

} // namespace jetdyno
