/* Saved results, through every renderer. */
#include <stdlib.h>

#include "clroof/report.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    clroof_error error;
    fuzz_save("result.json", data, size);
    clroof_result *result = clroof_result_load("result.json", &error);
    for (int format = CLROOF_TEXT; result && format <= CLROOF_HTML; format++)
        free(clroof_render(result, (clroof_format)format, &(clroof_style){ .source = true },
                           &error));
    clroof_result_free(result);
    return 0;
}
