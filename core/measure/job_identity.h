#pragma once

#include "core/measure/runner.h"

#include <algorithm>

namespace jetdyno {

/// Recognises a request for the same work on the very same pixels, without keeping those pixels alive.
class JobIdentity {
public:
    JobIdentity() = default;
    explicit JobIdentity(const RunRequest& request)
        : m_work(workOf(request)), m_inputs(request.inputs.images.begin(), request.inputs.images.end())
    {
    }

    bool matches(const RunRequest& request) const
    {
        const std::vector<SharedImage>& images = request.inputs.images;
        return m_work == workOf(request) &&
               std::equal(m_inputs.begin(), m_inputs.end(), images.begin(), images.end(),
                          [](const auto& kept, const SharedImage& given) { return kept.lock() == given; });
    }

private:
    static std::string workOf(const RunRequest& request)
    {
        return describeWorkload(request.configs.at(0)) + request.configs.at(0).own.revision;
    }

    std::string m_work;
    std::vector<std::weak_ptr<const Image>> m_inputs;
};

} // namespace jetdyno
