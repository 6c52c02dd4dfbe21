#pragma once

#include "core/power/power_record.h"

namespace jetdyno {

/// Changes a Jetson's power settings, and changes them back. It needs root. Every step is recorded first and read
/// back afterwards; what goes wrong throws InputError, which says what state the board is left in.
class BoardKeeper {
public:
    /// What the profile leaves open is as it was before the first of these calls. A failure gives the board back.
    void borrow(const PowerProfile& profile);
    /// Makes what is borrowed last until undoEverything().
    void keep();
    /// Undoes what this keeper has borrowed, if anything.
    void giveBack();
    /// Also undoes what a keeper that was killed or lost its power has borrowed.
    void giveBackLeftover();
    void undoEverything();

private:
    void claim();
    void noteWhatIsFound();
    void moveTo(const PowerProfile& profile, bool mustSwitch);
    void undoLock();
    void switchMode(int modeId);
    void lock(const PowerProfile& profile);
    void returnToFound();
    void save() const { writePowerRecord(m_record); }

    Descriptor m_claim;
    PowerRecord m_record;
};

} // namespace jetdyno
