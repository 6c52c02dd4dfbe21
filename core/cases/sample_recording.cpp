#include "core/cases/sample_recording.h"

#include "core/support/files.h"

namespace jetdyno {

const EmbeddedFiles& embeddedRecordings();

Session sampleRecording()
{
    return parseSession(embeddedRecordings().at("camera_loop.jetdyno"), "the sample recording");
}

} // namespace jetdyno
