/* The log that the capture layer leaves, which a wild pointer in the application can spoil. */
#include <stdlib.h>
#include <unistd.h>

#include "command/profile/advice.h"
#include "command/profile/parts.h"
#include "command/profile/timeline.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    clroof_error error;
    struct arena arena = { 0 };
    struct recording recording;
    struct tally tally;
    struct application application = BLANK(application);
    fuzz_save("log-1", data, size);
    if (truncate("log-1", (off_t)(size / CHUNK_BYTES + 1) * CHUNK_BYTES) != 0)
        abort();
    if (recording_open(&recording, ".", 1000, 1000000000, &arena, &error) &&
        tally_events(&tally, &recording, &error) &&
        parts_divide(&recording, &tally, &application, &error)) {
        LIST_EACH (kernel, &recording.kernels)
            tally_kernel(&tally, *kernel, &arena);
        tally_application(&tally, NULL, &application, &arena);
        advise(&tally, &application, &arena);
        timeline_make(&recording, &application.timeline, &error);
    }
    arena_free(&arena);
    return 0;
}
