#pragma once

#include "core/measure/referee.h"
#include "core/own/expectation.h"

#include <set>

namespace jetdyno {

/// Inspects each config of a user's kernel before it is timed: with padded rows, on the user's images, and at an odd
/// size. Outputs are held against the reference and, where there is none, against those of the kernel's own block.
class UserReferee : public Referee {
public:
    /// The catalogue and the backend must outlive it. Throws InputError.
    UserReferee(SharedKernel kernel, const ImageSet& inputs, const Catalogue& catalogue, Backend& backend);

    const ImageSet& frameInputs() const override { return m_frame.inputs; }
    SharedImage updatedInPlace() const override { return m_frame.updated; }
    void admit(Trial& trial, RunObserver& observer) override;
    void poison(const MutableImageView& output) const override;
    void check(Trial& trial, const ImageView& output, RunObserver& observer) override;

private:
    /// One size that the kernel is tried at, and what is known of the right output there.
    struct Case {
        Specimen specimen;
        bool isPrepared = false;
        std::optional<Expectation> reference = {};
        Config ownConfig = {};
        Inspection own = {};
    };

    void prepare(Case& known);
    std::optional<Fault> examine(const Trial& trial);
    std::optional<Fault> examinePitch(const Config& config);
    std::optional<Fault> examineCase(Case& known, const Config& config, bool isTuning);
    std::optional<Fault> compareOutputs(const Case& known, const Config& config,
                                        const std::vector<Values>& outputs) const;
    static void reject(Trial& trial, const Fault& fault, RunObserver& observer);

    SharedKernel m_kernel;
    const Catalogue& m_catalogue;
    Backend& m_backend;
    UserJob m_job;
    Case m_full;
    std::optional<Case> m_odd;
    std::optional<std::pair<Specimen, Specimen>> m_packedAndPadded;
    PackedFrame m_frame;
    /// Rivals that differ only in their memory mode are inspected once.
    std::set<std::pair<std::string, bool>> m_admitted;

    /// What a timed output is held against where the kernel's own block is faulty, and so no use.
    std::map<std::string, std::vector<Values>> m_inspected;
    /// The last output that was shown, and its digest, so that an equal one need not be made and sent again.
    std::pair<std::string, SharedImage> m_shown;
    SharedImage m_shownReference;
};

} // namespace jetdyno
