#pragma once

#include <cstdint>

// The preloaded recorder includes this, so it uses nothing of the rest of core.
namespace jetdyno {

/// What a call into the driver does. `Start` makes a context, and `Load` loads or compiles code.
enum class CallKind : std::uint8_t { Launch, Graph, Copy, Memset, Allocate, Free, Wait, Start, Load, Other };

enum class CopyDirection : std::uint8_t { None, Upload, Download, OnDevice, OnHost };

/// Of an allocation, or of the host's side of a copy. `Graphics` belongs to EGL, OpenGL or another API.
enum class MemoryKind : std::uint8_t { None, Device, Pageable, Pinned, Mapped, Managed, Pooled, Array, Graphics };

} // namespace jetdyno
