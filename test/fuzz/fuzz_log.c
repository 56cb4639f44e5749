/* The log that the capture layer leaves, which a wild pointer in the application can spoil. */
#include <stdlib.h>
#include <unistd.h>

#include "command/profile/summary.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    clroof_error error;
    struct recording recording;
    struct tally tally = { 0 };
    json_t *application = json_object();
    fuzz_save("log-1", data, size);
    if (truncate("log-1", CHUNK_BYTES) != 0)
        abort();
    if (recording_open(&recording, ".", 1000, 1000000000, &error) &&
        tally_events(&tally, &recording, &error) &&
        parts_divide(&tally, &recording, application, &error)) {
        for (size_t i = 0; i < recording.kernels.count; i++)
            json_decref(tally_kernel(&tally, kernel_at(&recording, i)));
        tally_json(&tally, application);
        judge_application(&tally, application);
        json_decref(timeline_json(&recording, &error));
    }
    recording_free(&recording);
    json_decref(application);
    return 0;
}
