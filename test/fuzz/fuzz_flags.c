/* The spellings of flags: a setting and its value on each line. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    clroof_error error;
    char *text = fuzz_text(data, size), *rest = text;
    clroof_launch *launch = clroof_launch_open("k.cl", &error);
    clroof_launch_set(launch, "global", "8,8", &error);
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *key = strsep(&line, " ");
        clroof_launch_set(launch, key, line ? line : "", &error);
    }
    fuzz_plan(launch);
    free(text);
    return 0;
}
