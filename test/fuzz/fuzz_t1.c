/* The Python in T1 files. Whole T1 files are among the seeds of the launch target. */
#include <stdlib.h>

#include "fuzz.h"
#include "launch/python.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    clroof_error error;
    char *text = fuzz_text(data, size);
    json_t *lists = json_pack("{s[ii]}", "L", 1, 2);
    if (text) {
        json_decref(python_expression(text, lists, &error));
        json_decref(python_list(text, &error));
    }
    json_decref(lists);
    free(text);
    return 0;
}
