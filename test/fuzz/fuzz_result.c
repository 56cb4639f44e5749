/* Saved results, through every renderer. */
#include <stdlib.h>

#include "clroof/report.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    clroof_error error;
    fuzz_save("result.json", data, size);
    clroof_result *result = clroof_result_load("result.json", &error);
    clroof_format format = (clroof_format)fuzz_choice(data, size, CLROOF_JUNIT + 1);
    if (result)
        free(clroof_render(result, format, &(clroof_style){ .source = true }, &error));
    clroof_result_free(result);
    return 0;
}
