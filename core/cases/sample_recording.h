#pragma once

#include "core/session/session.h"

namespace jetdyno {

/// resources/examples/camera_loop.cu, as it was recorded and diagnosed on a real GPU.
Session sampleRecording();

} // namespace jetdyno
