/* The command: each launch on each target, as one result. */
#include "clroof/analyze.h"
#include "command/analyze/analyze.h"
#include "command/analyze/model_file.h"
#include "device/roof/roof.h"
#include "device/roof/store.h"
#include "result/result.h"
#include "run/failure.h"
#include "target/target.h"

bool analysis_targets(target_list *targets, const clroof_options *options, struct arena *arena,
                      clroof_error *error)
{
    if (!targets_choose(targets, options ? options->targets : NULL, arena, error))
        return false;
    if (options && targets->count && (options->model || options->roof_file))
        return fail(error, CLROOF_INPUT,
                    "--target sets the model and the roof, so it contradicts --model and --roof");
    return true;
}

bool analysis_check_options(const clroof_options *options, clroof_error *error)
{
    struct arena arena = { 0 };
    struct device_facts any = BLANK(device_facts);
    any.name = any.platform = "";
    architecture_list models;
    bool sound = (!options->model || models_choose(&models, options->model,
                                                   &(struct hardware){ &any }, &arena, error)) &&
                 (!options->roof_file || store_import(options->roof_file, &any, &arena, error));
    arena_free(&arena);
    return sound;
}

static bool add_kernel(clroof_result *result, struct device *device, const clroof_launch *launch,
                       const struct target *target, bool several, clroof_error *error)
{
    struct analysis_request request = { launch, result->roof, &result->roof, .target = target };
    struct kernel_result *kernel = device_alive(device) || device_restart(device, error)
                                       ? analyze_launch(device, &request, &result->arena, error)
                                       : NULL;
    kernel = add_launch(result, launch, several, kernel, device_options(device)->cancel, error);
    if (kernel)
        kernel->target = target ? target->name : NULL;
    return kernel;
}

static bool fill_result(clroof_result *result, struct device *device,
                        const clroof_launch *const *launches, size_t count, clroof_error *error)
{
    struct arena *arena = &result->arena;
    result->device = RECORD_COPY(arena, device_facts, device_facts(device));
    if (result->targets.count == 1)
        result->roof = result->targets.items->roof;
    /* A roof file is read first, so that a bad one costs no work. */
    if (device_options(device)->roof_file && !(result->roof = roof_obtain(device, arena, error)))
        return false;
    const target_list *targets = &result->targets;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < MAX(targets->count, 1); j++)
            if (!add_kernel(result, device, launches[i], targets->count ? &targets->items[j] : NULL,
                            count > 1, error))
                return false;
    return true;
}

clroof_result *clroof_analyze_many(const clroof_launch *const *launches, size_t count,
                                   const clroof_options *options, clroof_error *error)
{
    clroof_result *result = result_new(MADE_BY_ANALYZE);
    struct device *device = analysis_targets(&result->targets, options, &result->arena, error)
                                ? device_open(options, error)
                                : NULL;
    if (!device || !fill_result(result, device, launches, count, error))
        g_clear_pointer(&result, clroof_result_free);
    device_close(device);
    return result;
}

clroof_result *clroof_analyze(const clroof_launch *launch, const clroof_options *options,
                              clroof_error *error)
{
    return clroof_analyze_many(&launch, 1, options, error);
}
