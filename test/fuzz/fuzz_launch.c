/* Launch files, in any encoding. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_launch_file("launch.json", data, size);
    return 0;
}
