#include "core/remote/runner_server.h"

#include "core/measure/rig.h"
#include "core/own/user_kernel.h"
#include "core/remote/run_reporter.h"

#include <unistd.h>

namespace jetdyno {
namespace {

class Server {
public:
    Server(const ServerSetup& setup, Channel& channel, Inbox& inbox)
        : m_setup(setup), m_channel(channel), m_inbox(inbox),
          m_rig([this] { return m_setup.openRunner(m_gpuIndex); }, Prompt::None)
    {
    }

    void serve(const Message& request)
    {
        const auto fail = [&](const char* kind, const std::string& message) {
            m_channel.send({{"type", "error"}, {"kind", kind}, {"message", message}});
        };
        try {
            if (m_inputs.take(request))
                return;
            Message answer = answerTo(request);
            answer.head["type"] = "answer";
            m_channel.send(answer.head, answer.payload);
        } catch (const ChannelError&) {
            throw;
        } catch (const Cancelled& error) {
            fail("cancelled", error.what());
        } catch (const RebootNeeded& error) {
            fail("reboot", error.what());
        } catch (const InputError& error) {
            fail("input", error.what());
        } catch (const std::bad_alloc&) {
            fail("input", "the job does not fit in the board's memory");
        } catch (const std::exception& error) {
            fail("other", error.what());
        }
    }

private:
    Message answerTo(const Message& request)
    {
        const Json& head = request.head;
        const auto type = head.at("type").get<std::string>();
        if (type == "kernel")
            takeKernel(head);
        else if (type == "run")
            run(head);
        else if (type == "compile-ahead")
            m_rig.runner().compileAhead(configsIn(head), head.at("inputs").get<InputRecord>());
        else if (type == "reserve")
            m_rig.runner().reserve(configsIn(head).at(0), head.at("inputs").get<InputRecord>());
        else if (type == "resources")
            return {{{"resources",
                      m_rig.runner().kernelResources(configsIn(head).at(0), head.at("inputs").get<InputRecord>())}}};
        else if (type == "ceilings")
            return {{{"ceilings", m_rig.runner().ceilings()}}};
        else if (type == "build")
            return build(head.at("source").get<KernelSource>());
        else if (type == "cold-start")
            return {{{"start", startCold(request)}}};
        else if (type == "power")
            return {{{"report", carryOut({parseName<PowerVerb>(head.at("verb").get<std::string>()), head.at("profile"),
                                          head.at("root")},
                                         Prompt::None)}}};
        else
            return {changeMachine(type, head)};
        return {Json::object()};
    }

    Json changeMachine(const std::string& type, const Json& head)
    {
        if (type == "open")
            readOptional(head, "gpu", m_gpuIndex);
        else if (type == "prepare")
            m_rig.prepare(head.at("profile").get<PowerProfile>(),
                          parseName<SensorUse>(head.at("sensors").get<std::string>()), neverGiveUp);
        else if (type == "give-back")
            m_rig.giveBack();
        else if (type == "give-back-leftover")
            m_rig.giveBackLeftover(neverGiveUp);
        else if (type != "describe")
            throw InputError("the runner knows no request '" + type + "'");
        return {{"machine", m_rig.runner().machine()}, {"board", boardStatusAsJson()}};
    }

    void takeKernel(const Json& head)
    {
        KernelPackage package = packageFromJson(head.at("package"));
        if (head.contains("reference_kernel"))
            package.referenceKernel = bindKernel(packageFromJson(head.at("reference_kernel")));
        if (head.contains("reference_image"))
            package.referenceImage = m_inputs.at(head.at("reference_image").get<int>());
        m_kernel = bindKernel(std::move(package));
    }

    void attachKernel(std::vector<Config>& configs) const
    {
        for (Config& config : configs)
            config.own.loaded = config.own.isSet() ? m_kernel : nullptr;
    }

    std::vector<Config> configsIn(const Json& head) const
    {
        auto configs = head.at("configs").get<std::vector<Config>>();
        attachKernel(configs);
        return configs;
    }

    RunRequest requestIn(const Json& head)
    {
        auto request = head.at("request").get<RunRequest>();
        attachKernel(request.configs);
        for (const int number : head.at("images"))
            request.inputs.images.push_back(m_inputs.at(number));
        const SharedKernel& kernel = request.configs.at(0).own.loaded;
        m_inbox.setDeadline(kernel ? kernel->binding().deadlineMs : 0);
        return request;
    }

    void run(const Json& head)
    {
        const RunRequest request = requestIn(head);
        if (m_setup.isIsolated)
            m_rig.runner().readBoardThrough([this] { return m_inbox.takeSensors(); });
        RunReporter reporter(m_channel, m_inbox, m_outputs, request.sampling.quiet && !request.sampling.isUnbroken(),
                             m_setup.isIsolated);
        m_rig.runner().run(request, reporter);
    }

    Message build(const KernelSource& source)
    {
        KernelBuild result = m_rig.runner().build(source);
        return {{{"build", result}}, std::move(result.nativeCode)};
    }

    ColdStart startCold(const Message& request)
    {
        const Json& head = request.head;
        const ColdRequest cold{requestIn(head),  parseName<CodeForm>(head.at("form").get<std::string>()),
                               request.payload,  head.at("entry"),
                               head.at("cache"), head.at("sanitized")};
        // Under the sanitizer, a kernel can take a hundred times as long.
        if (cold.isSanitized)
            m_inbox.setDeadline(300e3);
        return m_setup.runFromCold(cold);
    }

    const ServerSetup& m_setup;
    Channel& m_channel;
    Inbox& m_inbox;
    std::optional<int> m_gpuIndex;
    ImageReceiver m_inputs;
    ImageSender m_outputs;
    SharedKernel m_kernel;
    Rig m_rig;
};

/// What a kernel prints would otherwise land among the messages.
int takeStandardOutput()
{
    const int output = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    ::dup2(Descriptor("/dev/null", O_WRONLY).number(), STDOUT_FILENO);
    return output;
}

} // namespace

void serveRequests(const ServerSetup& setup)
{
    // Never destroyed, since the inbox's thread uses both until the process ends. A parent on this machine cannot go
    // without its pipe closing, and may well be suspended.
    static Channel& channel = *new Channel(STDIN_FILENO, takeStandardOutput(), setup.isIsolated, 100);
    static Inbox& inbox = *new Inbox(channel);
    try {
        channel.sendGreeting();
        Server server(setup, channel, inbox);
        while (const std::optional<Message> request = inbox.next())
            server.serve(*request);
    } catch (const ChannelError& error) {
        std::fprintf(stderr, "jetdyno-runner gives its caller up: %s\n", error.what());
    }
}

} // namespace jetdyno
