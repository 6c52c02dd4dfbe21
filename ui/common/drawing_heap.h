#pragma once

namespace jetdyno {

/// While the driver pins a large buffer it holds this process's address space, for 100 ms and more, and any thread
/// that needs new pages waits. This gives the window's thread enough free heap to draw without asking for any.
/// Call it on that thread; only the first call counts.
void reserveHeapForDrawing();

} // namespace jetdyno
