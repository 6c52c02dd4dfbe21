#pragma once

#include "core/measure/backend.h"

namespace jetdyno {

/// Takes one sample, the same way on every processor: write the inputs, process them, read the output, and then
/// time the kernel alone. A small frame is also run apart to trace its phases, so that
/// tracing is no part of its total. Times are rounded to nanoseconds.
Sample takeSample(Executor& executor, const FrameLayout& layout, const ImageSet& inputs, bool allocatePerFrame,
                  bool flushL2);

} // namespace jetdyno
