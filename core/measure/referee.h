#pragma once

#include "core/measure/runner.h"

namespace jetdyno {

/// Gives the frames of one job their data, and says whether what comes out is right. What it finds goes into the trial.
class Referee {
public:
    virtual ~Referee() = default;

    /// What a frame writes into the layout's inputs, and into its updated rows if it has any.
    virtual const ImageSet& frameInputs() const = 0;
    virtual SharedImage updatedInPlace() const { return nullptr; }

    /// Before anything is timed.
    virtual void admit(Trial& /*trial*/, RunObserver& /*observer*/) {}
    /// Fills the layout's output so that check() fails unless a frame has run since.
    virtual void poison(const MutableImageView& output) const = 0;
    virtual void check(Trial& trial, const ImageView& output, RunObserver& observer) = 0;
};

/// For a built-in workload, whose output must equal its scalar reference.
class ExactReferee : public Referee {
public:
    /// The inputs must outlive it.
    ExactReferee(const ImageSet& inputs, SharedImage reference, std::optional<CountedList> list)
        : m_inputs(inputs), m_reference(std::move(reference)), m_list(list)
    {
    }

    const ImageSet& frameInputs() const override { return m_inputs; }
    void poison(const MutableImageView& output) const override { jetdyno::poison(m_reference->view(), output); }
    void check(Trial& trial, const ImageView& output, RunObserver& observer) override;

private:
    /// Null if they are as in the reference.
    SharedImage usedPartsIfWrong(const CountedList& list, const ImageView& output) const;

    const ImageSet& m_inputs;
    SharedImage m_reference;
    std::optional<CountedList> m_list;
};

} // namespace jetdyno
