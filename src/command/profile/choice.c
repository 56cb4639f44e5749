#include "command/profile/choice.h"

#include <inttypes.h>

#include "base/units.h"

/* How badly a launch stands for the kernel; without times, the largest is best. */
static double unlikeness(const struct recorded_kernel *kernel, const struct saved_launch *saved)
{
    const struct snapshot_record *record = saved->record;
    if (kernel->times.typical_s > 0 && record->duration)
        return fabs(log((double)record->duration * 1e-9 / kernel->times.typical_s)) +
               (saved->shape == kernel->shapes.items[0] ? 0 : log(1.5));
    double size = (double)record->bytes + 1;
    for (uint32_t i = 0; i < record->dimensions; i++)
        size *= (double)record->global[i];
    return 1000 - log(size);
}

/* Of equals, the latest. */
static const struct saved_launch *most_typical(const struct recorded_kernel *kernel, bool ready)
{
    const struct saved_launch *best = NULL;
    LIST_EACH (saved, &kernel->saved)
        if ((!ready || saved->record->state == SNAPSHOT_READY) &&
            (!best || unlikeness(kernel, saved) <= unlikeness(kernel, best)))
            best = saved;
    return best;
}

const struct saved_launch *choice_best(const struct recorded_kernel *kernel)
{
    return most_typical(kernel, true);
}

static const char *explain_state(enum snapshot_state state)
{
    switch (state) {
    case SNAPSHOT_PENDING:
        return "the program ended before its data was copied";
    case SNAPSHOT_INDIRECT:
        return "it follows SVM pointers that are stored in its data";
    case SNAPSHOT_FOREIGN:
        return "an argument is vendor or system memory, an image format that launch files lack, "
               "or an object that was released before the launch";
    default:
        return "its data could not be copied; $TMPDIR or the device may be full";
    }
}

const char *choice_regret(const struct recorded_kernel *kernel, const struct workspace *workspace,
                          struct arena *arena)
{
    const struct saved_launch *best = choice_best(kernel), *missed = most_typical(kernel, false);
    const struct launch_shape *main_shape = kernel->shapes.items[0];
    const struct control *control = workspace->control;
    if (!missed)
        return control->launch ? arena_printf(arena, "no process launched it %" PRIu64 " times",
                                              control->launch)
                               : explain_state(SNAPSHOT_FAILED);
    LIST_EACH (saved, &kernel->saved)
        if (best && best->shape != main_shape && saved->shape == main_shape &&
            saved->record->state == SNAPSHOT_OVER_LIMIT)
            missed = saved;
    if (missed->record->state != SNAPSHOT_OVER_LIMIT)
        return best ? NULL : explain_state(missed->record->state);
    return arena_printf(arena, "its %s of data found no room in the %s allowed for all copies; %s",
                        show_scaled((double)missed->record->bytes, "B").s,
                        show_scaled((double)control->disk_limit, "B").s,
                        workspace->short_of_disk
                            ? "set TMPDIR to a folder with more room"
                            : "raise --max-disk, or choose kernels with --kernel");
}
