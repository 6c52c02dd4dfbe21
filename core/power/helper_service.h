#pragma once

namespace jetdyno {

/// The helper's whole life: answers requests on standard input until that ends or a signal asks it to stop, and then
/// gives back what is borrowed. Its caller cannot go away without its input ending. Returns the exit status.
int servePowerRequests();

} // namespace jetdyno
