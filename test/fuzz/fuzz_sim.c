/* Oclgrind's simulation files. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_launch_file("launch.sim", data, size);
    return 0;
}
