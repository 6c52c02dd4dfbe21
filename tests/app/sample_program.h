#pragma once

#include "tests/app/working_folder.h"

namespace jetdyno::test {

/// For commands on tests/programs/sample_program.cpp.
class SampleProgram : public WorkingFolder {
protected:
    /// `options` end in "--", and the program and its `arguments` follow.
    static Arguments on(const std::string& options, const std::string& arguments = {})
    {
        Arguments all = line(options + " --");
        all.push_back(program());
        for (const std::string& word : words(arguments))
            all.push_back(word);
        return all;
    }

    static std::string program() { return siblingProgram("jetdyno-sample-program"); }

    static ProcessResult alone(const std::string& arguments)
    {
        Arguments all = words(arguments);
        all.insert(all.begin(), program());
        return runProcess(all);
    }

    /// With what the program and jetdyno printed as "printed".
    static Json answer(const std::string& options, const std::string& arguments = {}, int status = 0)
    {
        const ProcessResult result = cli(on(options + " --json", arguments));
        EXPECT_EQ(result.status, status) << options << " -- " << arguments << "\n" << result.errors;
        Json parsed = Json::parse(result.output);
        parsed["printed"] = result.errors;
        return parsed;
    }

    static std::vector<std::string> idsOf(const Json& findings)
    {
        std::vector<std::string> ids;
        for (const Json& each : findings)
            ids.push_back(each["id"]);
        return ids;
    }
};

} // namespace jetdyno::test
