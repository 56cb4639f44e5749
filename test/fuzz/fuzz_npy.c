/* NumPy files, as the data of each kind of argument. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const uses[] = { "a=a.npy", "b=a.npy", "c=a.npy",
                                        "d=a.npy", "f=a.npy", "v=a.npy" };
    clroof_error error;
    fuzz_save("a.npy", data, size);
    clroof_launch *launch = clroof_launch_open("k.cl", &error);
    clroof_launch_set(launch, "global", "2,2", &error);
    clroof_launch_set(launch, "arg", uses[fuzz_choice(data, size, COUNT(uses))], &error);
    fuzz_plan(launch);
    return 0;
}
