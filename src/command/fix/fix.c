/* The command: count the launch, search, and record what gains. */
#include "clroof/fix.h"

#include "base/clock.h"
#include "command/analyze/analyze.h"
#include "command/fix/mended.h"
#include "command/fix/outcome.h"
#include "launch/copy.h"
#include "result/result.h"
#include "run/counting.h"
#include "run/spirv.h"

static const double usual_limit_s = 25;

struct fixer {
    const clroof_launch *launch;
    clroof_fix_options settings;
    double started;
    struct run run;
    struct arena *arena;
};

static struct kernel_result *describe(const struct fixer *fixer)
{
    const struct run *run = &fixer->run;
    struct kernel_result *kernel = kernel_new(fixer->arena, run->signature.title);
    kernel->launch = run_summary(run, fixer->arena);
    kernel->sources = run_sources(run, fixer->arena);
    spirv_notes(run, &kernel->notes, fixer->arena);
    if (run->refusal)
        list_printf(fixer->arena, &kernel->notes,
                    "Only build options were tried, since the kernel could not be read: %s.",
                    run->refusal);
    return kernel;
}

/* The search is worth reporting even if its copy cannot be saved after all. */
static void write_copy(const struct fixer *fixer, const struct mending *best,
                       struct kernel_result *kernel)
{
    const char *folder = fixer->settings.write_dir;
    g_autofree char *path = g_build_filename(folder, COPIED_LAUNCH, NULL);
    clroof_error error = { CLROOF_INPUT, "there is no fix" };
    if (best &&
        mended_save(fixer->launch, &fixer->run.program, best, kernel->fixes.items, folder, &error))
        kernel->fixes.items->written = arena_keep(fixer->arena, g_utf8_make_valid(path, -1));
    else
        list_printf(fixer->arena, &kernel->notes, "No copy was saved: %s.", error.message);
}

static struct kernel_result *find_fixes(struct fixer *fixer, struct workshop *workshop,
                                        clroof_error *error)
{
    const clroof_fix_options *settings = &fixer->settings;
    const struct device *device = fixer->run.device;
    workshop->budget_s = device_options(device)->budget_s;
    workshop->evict_bytes = device_options(device)->cold ? eviction_bytes(device, NULL) : 0;
    if (!workshop_time(workshop, error))
        return NULL;
    double limit_s = settings->time_limit_s > 0 ? settings->time_limit_s : usual_limit_s;
    struct search search = { workshop, settings->inexact ? ~0U : ~(unsigned)INEXACT_MENDS, NULL,
                             fixer->started + limit_s };
    search_run(&search);
    struct kernel_result *kernel = describe(fixer);
    const struct mending *best = record_outcome(
        &search, get_string(fixer->launch->contents, "options"), kernel, fixer->arena);
    if (settings->write_dir)
        write_copy(fixer, best, kernel);
    kernel->searched_s = clock_now() - fixer->started;
    return kernel;
}

static struct kernel_result *fix_launch(struct fixer *fixer, struct device *device,
                                        clroof_error *error)
{
    const char *folder = fixer->settings.write_dir;
    struct run_request request = { fixer->launch, device_options(device) };
    struct workshop workshop = workshop_open(&fixer->run, fixer->settings.inexact);
    bool ready = run_open(&fixer->run, device, &request, error) &&
                 (!folder || launch_can_save(fixer->launch, &fixer->run.program, folder, error)) &&
                 run_count(&fixer->run, error);
    struct kernel_result *kernel = ready ? find_fixes(fixer, &workshop, error) : NULL;
    workshop_close(&workshop);
    run_close(&fixer->run);
    return kernel;
}

clroof_result *clroof_fix(const clroof_launch *launch, const clroof_fix_options *settings,
                          const clroof_options *options, clroof_error *error)
{
    clroof_result *result = result_new(MADE_BY_FIX);
    struct fixer fixer = { launch, settings ? *settings : (clroof_fix_options){ 0 }, clock_now(),
                           .arena = &result->arena };
    struct device *device = device_open(options, error);
    const struct kernel_result *kernel = device ? fix_launch(&fixer, device, error) : NULL;
    if (kernel) {
        result->device = RECORD_COPY(&result->arena, device_facts, device_facts(device));
        LIST_ADD(&result->arena, &result->kernels, *kernel);
    } else {
        g_clear_pointer(&result, clroof_result_free);
    }
    device_close(device);
    return result_unless_cancelled(result, options, error);
}
