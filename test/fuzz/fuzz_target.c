/* The data files of targets and of models. */
#include "command/analyze/model_file.h"
#include "fuzz.h"
#include "target/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    clroof_error error;
    struct arena arena = { 0 };
    struct architecture model;
    architecture_list models = { 0 };
    g_autofree char *text = g_strndup((const char *)data, size);
    const struct target *target = target_parse(text, "target.json", &arena, &error);
    if (target)
        model_of_target(&models, target, NAN, &arena, &error);
    else
        model_parse(&model, text, "model.json", &arena, &error);
    arena_free(&arena);
    return 0;
}
