/* SPIR-V modules, and the setting of their specialisation constants. */
#include "fuzz.h"
#include "launch/program.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    clroof_error error;
    struct program program;
    fuzz_save("k.spv", data, size);
    json_auto_t *contents = json_pack("{ss s{si ss sf sb}}", "source", "k.spv", "constants", "0", 7,
                                      "1", "hex:01", "2", 0.5, "3", true);
    g_autoptr(clroof_launch) launch = launch_from_json(contents, ".", &error);
    program_load(&program, launch, &error);
    program_free(&program);
    return 0;
}
