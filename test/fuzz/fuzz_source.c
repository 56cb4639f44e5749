/* Sources and headers. The input is the options, a source and two headers, parted by `$`. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "launch/program.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const files[] = { "k.cl", "a", "b" };
    clroof_error error;
    struct program program;
    char *text = fuzz_text(data, size), *rest = text;
    if (!text)
        return 0;
    clroof_launch *launch = clroof_launch_open("k.cl", &error);
    clroof_launch_set(launch, "options", strsep(&rest, "$"), &error);
    clroof_launch_set(launch, "param", "n=1", &error);
    for (size_t i = 0; i < COUNT(files); i++) {
        const char *part = rest ? strsep(&rest, "$") : "";
        fuzz_save(files[i], part, strlen(part));
    }
    program_load(&program, launch, &error);
    program_free(&program);
    clroof_launch_free(launch);
    free(text);
    return 0;
}
