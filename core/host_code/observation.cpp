#include "core/code/demangling.h"
#include "core/host_code/address_map.h"
#include "core/launch/launch_check.h"
#include "core/support/arithmetic.h"
#include "core/support/lists.h"

#include <fmt/core.h>

namespace jetdyno {
namespace {

/// Whether a launcher means the same without this function of a library.
bool changesNothing(const std::string& symbol)
{
    const Tokens starts{"cudaGetLastError", "cudaPeek",           "cudaFree",        "cudaEvent",
                        "cudaDestroy",      "cudaStreamDestroy",  "cudaStreamWait",  "cudaStreamAttach",
                        "cudaStreamQuery",  "cudaFuncSet",        "cudaSetDevice",   "cudaDeviceSet",
                        "cudaDeviceReset",  "cudaGetError",       "cudaMemPrefetch", "cudaMemAdvise",
                        "cudaHostRegister", "cudaHostUnregister", "cudaProfiler",    "nvtx"};
    return (startsWith(symbol, "cuda") && endsWith(symbol, "Synchronize")) ||
           anyOf(starts, [&](const std::string& each) { return startsWith(symbol, each); });
}

bool isOfCudaLibrary(const std::string& symbol)
{
    const Tokens starts{"cuda",   "__cuda",   "cublas",   "cudla", "cudnn", "cufft",
                        "curand", "cusolver", "cusparse", "npp",   "vpi"};
    const bool isDrivers = startsWith(symbol, "cu") && symbol.size() > 2 && symbol[2] >= 'A' && symbol[2] <= 'Z';
    return isDrivers || anyOf(starts, [&](const std::string& each) { return startsWith(symbol, each); });
}

bool writesSameBytes(const Transfer& a, const Transfer& b)
{
    const auto end = [](const Transfer& each) {
        return each.to.offset + (each.rows - 1) * each.toPitch + each.rowBytes;
    };
    return a.to.buffer == b.to.buffer && a.to.offset < end(b) && b.to.offset < end(a);
}

Dim3 shapeIn(const Json& sides)
{
    const auto side = [&](std::size_t axis) {
        return static_cast<int>(
            std::min<std::uint64_t>(sides.at(axis).get<std::uint64_t>(), std::numeric_limits<int>::max()));
    };
    return {side(0), side(1), side(2)};
}

/// From a cudaChannelFormatDesc.
ValueType texelOf(const Json& format)
{
    const char kind = format.at(4) == 0 ? 'i' : format.at(4) == 1 ? 'u' : 'f';
    const auto lanes = std::count_if(format.begin(), format.end() - 1, [](const Json& bits) { return bits != 0; });
    return {parseName<Scalar>(fmt::format("{}{}", kind, format.at(0).get<int>())), static_cast<int>(lanes)};
}

/// Turns the events of one run into a frame. Its steps throw InputError with what the launcher does.
class FrameReader {
public:
    FrameReader(const HostProgram& program, const HostRun& run, const CallRequest& request,
                const std::vector<LentBuffer>& buffers, Observation& seen)
        : m_program(program), m_buffers(buffers), m_seen(seen), m_frame(seen.frame),
          m_map(run.events, request, buffers, seen.frame),
          m_launches(countWhere(run.events, [](const Json& each) { return each.contains("launch"); })),
          m_nextTexture(countWhere(request.blocks,
                                   [](const auto& place) { return place && place->buffer == BufferAddress::texture; }))
    {
    }

    void take(const Json& event)
    {
        if (event.contains("launch"))
            takeLaunch(event);
        else if (event.contains("copy"))
            takeCopy(event);
        else if (event.contains("fill"))
            add(transferIn(event, onDevice(event.at("to"))), false).fill = event.at("fill");
        else if (event.contains("variable") && event.at("constant") == 0)
            m_writableVariables.insert(onDevice(event.at("variable")).buffer);
        else if (event.contains("array"))
            m_arrays[event.at("array")] = event;
        else if (event.contains("texture"))
            takeTexture(event);
        else if (event.contains("missing"))
            takeMissing(m_program.missingSymbol(event.at("missing")));
        else if (event.contains("no_gpu"))
            throw InputError("asks about the GPU, and there is none here");
        else if (event.contains("fault"))
            takeFault(event.at("fault"));
    }

    /// A table that nothing writes again needs no copy in each frame.
    void hoistTables()
    {
        for (const auto& [first, target] : m_tables) {
            Transfer& copy = m_frame.transfers[first + 1];
            const auto overlaps = [&](const Transfer& other) {
                return &other != &copy && other.when != Transfer::When::Once && writesSameBytes(other, copy);
            };
            if (!target.isInBuffer() && m_writableVariables.count(target.buffer) == 0 &&
                !anyOf(m_frame.transfers, overlaps) && m_writable.count({target.buffer, target.offset}) == 0) {
                copy.when = Transfer::When::Once;
                copy.afterLaunches = 0;
            }
        }
    }

private:
    bool isAfterLaunches() const { return m_frame.launches.size() == m_launches; }

    BufferAddress onDevice(std::uint64_t address) const
    {
        if (const std::optional<BufferAddress> place = m_map.placeAt(address))
            return *place;
        throw InputError("uses memory that other code has to allocate first");
    }

    static Transfer transferIn(const Json& event, BufferAddress to)
    {
        Transfer transfer{Transfer::When::InFrame, to, event.at("row_bytes")};
        transfer.rows = event.at("rows");
        transfer.toPitch = event.at("to_pitch");
        transfer.fromPitch = event.value("from_pitch", std::size_t{0});
        return transfer;
    }

    Transfer& add(Transfer transfer, bool crossesBus)
    {
        using When = Transfer::When;
        const bool isArray = anyOf(m_arrays, [&](const auto& array) {
            const BufferAddress start = onDevice(array.first);
            return start.buffer == transfer.to.buffer && start.offset == transfer.to.offset;
        });
        if (isArray && !m_frame.launches.empty())
            throw InputError("fills a CUDA array between its launches");
        const bool followsDownload =
            anyOf(m_frame.transfers, [](const Transfer& each) { return each.when == When::BeforeDownload; });
        transfer.when = (crossesBus || isArray) && m_frame.launches.empty()    ? When::AfterUpload
                        : (crossesBus || followsDownload) && isAfterLaunches() ? When::BeforeDownload
                                                                               : When::InFrame;
        // What an upload writes over has to stay before it.
        for (Transfer& earlier : m_frame.transfers) {
            if (transfer.when == When::AfterUpload && earlier.when == When::InFrame &&
                writesSameBytes(earlier, transfer))
                earlier.when = When::AfterUpload;
        }
        transfer.afterLaunches = transfer.when == When::InFrame ? m_frame.launches.size() : 0;
        return m_frame.transfers.emplace_back(std::move(transfer));
    }

    void takeCopy(const Json& event)
    {
        const std::optional<BufferAddress> to = m_map.placeAt(event.at("to"));
        const std::optional<BufferAddress> lentFrom = m_map.lentAt(event.at("from"));
        if (!to)
            throw InputError("downloads a result for the CPU to work on");
        const int direction = m_map.directionOf(event);
        Transfer copy = transferIn(event, *to);
        if (copy.rows * copy.rowBytes == 0)
            return;
        const auto reach = [&](BufferAddress start, std::size_t pitch) {
            return start.offset + (copy.rows - 1) * pitch + copy.rowBytes;
        };
        if (lentFrom && lentFrom->isInBuffer() && direction == hostToDevice) {
            std::size_t& bytes = m_seen.uses[lentFrom->buffer].uploadedBytes;
            bytes = std::max(bytes, reach(*lentFrom, copy.fromPitch));
        }
        if (const auto lent = m_map.lentAt(event.at("to")); lent && lent->isInBuffer() && direction == deviceToHost) {
            std::size_t& bytes = m_seen.uses[lent->buffer].downloadedBytes;
            bytes = std::max(bytes, reach(*lent, copy.toPitch));
        }
        if (to->isInVariable())
            addOnce(m_seen.filledVariables, m_frame.variables.at(to->buffer - BufferAddress::firstVariable));
        const std::vector<std::byte> contents = bytesInHex(event.at("contents"));
        const bool crossesBus = direction == hostToDevice || direction == deviceToHost;
        if (contents.empty()) {
            copy.from = onDevice(event.at("from"));
            if (copy.from->buffer != to->buffer || copy.from->offset != to->offset)
                add(copy, crossesBus);
            return;
        }
        // The host's bytes wait in scratch memory.
        copy.from = BufferAddress{BufferAddress::scratch, roundUp<std::size_t>(m_frame.scratchBytes, 512)};
        m_frame.scratchBytes = copy.from->offset + contents.size();
        m_tables.emplace_back(m_frame.transfers.size(), *to);
        m_frame.transfers.push_back(
            {Transfer::When::Once, *copy.from, contents.size(), {}, m_map.withPointers(contents)});
        add(copy, true);
    }

    void takeLaunch(const Json& event)
    {
        const std::string symbol = event.at("launch");
        const Demangled kernel = demangle(symbol);
        Launch launch{{"", kernel.name, {}},
                      shapeIn(event.at("grid")),
                      shapeIn(event.at("block")),
                      {},
                      static_cast<int>(std::min<std::uint64_t>(event.at("shared").get<std::uint64_t>(), 1U << 30U))};
        launch.code.symbols[kernel.name] = symbol;
        for (const Json& hex : event.at("arguments")) {
            const std::string type = tokenAt(kernel.parameters, launch.arguments.size());
            const KernelArgument& argument = launch.arguments.emplace_back(m_map.withPointers(bytesInHex(hex)));
            if (endsWith(type, "*") && anyOf(argument.bytes, [](std::byte each) { return each != std::byte{}; }))
                throw InputError("gives {} memory of the host's", kernel.name);
            for (const auto& [offset, place] :
                 endsWith(type, " const*") ? decltype(argument.pointers){} : argument.pointers)
                m_writable.insert({place.buffer, place.offset});
        }
        m_streams.insert(event.at("stream").get<std::uint64_t>());
        m_seen.streams = m_streams.size();
        m_frame.launches.push_back(std::move(launch));
    }

    void takeTexture(const Json& event)
    {
        const bool isArray = event.at("resource") == 0;
        if (event.at("resource") == 1 || (isArray && m_arrays.count(event.at("memory")) == 0))
            throw InputError("makes a texture of an array that other code has to allocate first");
        const Json& shape = isArray ? m_arrays[event.at("memory")] : event;
        Texture& texture = m_frame.textures.at(m_nextTexture++);
        texture = {onDevice(event.at("memory")),
                   texelOf(shape.at("format")),
                   shape.at("width"),
                   shape.at("height"),
                   shape.at("pitch"),
                   isArray                     ? Texture::Memory::Array
                   : event.at("resource") == 2 ? Texture::Memory::Linear
                                               : Texture::Memory::Pitched,
                   event.at("surface") == 1,
                   event.at("address"),
                   event.at("filter") == 1,
                   event.at("read") == 1,
                   event.at("coordinates") != 0};
        texture.width /= texture.memory == Texture::Memory::Linear ? texture.pixel.bytes() : 1;
        if (texture.memory == Texture::Memory::Pitched && texture.pitch % 32 != 0)
            throw InputError("makes a texture whose pitch of {} bytes is no multiple of 32", texture.pitch);
        if (isArray && ++m_viewsOfArray[event.at("memory")] > 1 &&
            anyOf(m_frame.textures, std::mem_fn(&Texture::isSurface)))
            throw InputError("reads through a texture what it writes through a surface");
    }

    void takeMissing(const std::string& symbol)
    {
        if (changesNothing(symbol))
            return;
        if (isOfCudaLibrary(symbol))
            throw InputError("calls {}, which needs the real runtime", symbol);
        addOnce(isAfterLaunches() && m_launches > 0 ? m_seen.skippedLater : m_seen.skipped, demangle(symbol).name);
    }

    void takeFault(std::uint64_t address)
    {
        const std::optional<BufferAddress> lent = m_map.lentAt(address);
        if (lent && lent->isInBuffer() && m_buffers[lent->buffer].contents.empty())
            m_seen.touched = lent->buffer;
        throw InputError(m_map.placeAt(address) ? "works on the pixels on the CPU too"
                                                : "crashes, as if other code had to run first");
    }

    const HostProgram& m_program;
    const std::vector<LentBuffer>& m_buffers;
    Observation& m_seen;
    GpuImplementation& m_frame;
    AddressMap m_map;
    std::size_t m_launches;
    std::size_t m_nextTexture;
    std::map<std::uint64_t, Json> m_arrays;
    std::map<std::uint64_t, int> m_viewsOfArray;
    std::set<std::uint64_t> m_streams;
    /// For each upload of the host's own bytes, the index of the first of its two transfers, and its target.
    std::vector<std::pair<std::size_t, BufferAddress>> m_tables;
    /// What a kernel is given other than as a pointer to const.
    std::set<std::pair<std::size_t, std::size_t>> m_writable;
    /// A kernel can write a `__device__` variable by its name.
    std::set<std::size_t> m_writableVariables;
};

} // namespace

bool isAllocation(const Transfer& transfer)
{
    return transfer.when == Transfer::When::Once && transfer.to.buffer == BufferAddress::scratch && !transfer.from &&
           transfer.contents.bytes.empty();
}

std::size_t guardOfAllocation(std::size_t bytes)
{
    return 4096 + std::min<std::size_t>(bytes, std::size_t{2} << 20U);
}

Observation observe(HostProgram& program, const BoundCall& call, const std::vector<LentBuffer>& buffers, double seconds)
{
    const CallRequest request = requestFor(call, buffers);
    const HostRun& run = program.run(request.text, seconds);
    Observation seen;
    seen.frame = call.setUp;
    seen.uses.resize(buffers.size());
    try {
        FrameReader reader(program, run, request, buffers, seen);
        for (const Json& event : run.events)
            reader.take(event);
        reader.hoistTables();
        const auto isIllegal = [](const Launch& each) { return whyIllegalAnywhere(each.block, each.grid).has_value(); };
        if (!seen.skipped.empty() && anyOf(seen.frame.launches, isIllegal))
            throw InputError("gets its geometry from another file");
        if (!run.hasReturned || seen.frame.launches.empty())
            throw InputError(run.hasReturned ? "launched nothing and " + run.ending : run.ending);
    } catch (const InputError& error) {
        seen.problem = error.what() + (seen.skipped.empty() ? ""
                                                            : " (it uses " + joinFirst(seen.skipped, 3) +
                                                                  ", which the file does not define)");
    }
    return seen;
}

} // namespace jetdyno
