#include "run/slices.h"

#include "base/clock.h"
#include "base/units.h"
#include "run/variant.h"

/* A tenth of the shortest watchdog, since later groups may have more to do than earlier ones. */
static const double slice_s = 0.05;

/* However idle the first groups were, the rest is not taken in one piece. */
enum { FEWEST_SLICES = 16 };

/* Work-items for each compute unit: enough to keep it busy, and as many as any can hold. */
enum { BUSY_ITEMS = 256, RESIDENT_ITEMS = 4096 };

double slice_paced(double size, double seconds)
{
    return size * fmin(2, slice_s / seconds);
}

uint64_t slice_box(struct slice *slice, const uint64_t groups[3], uint64_t first, uint64_t wanted)
{
    uint64_t held = 1;
    bool whole = true; /* along every earlier dimension */
    for (unsigned i = 0; i < 3; first /= groups[i++]) {
        slice->before[i] = first % groups[i];
        uint64_t side = whole ? CLAMP(wanted / held, 1, groups[i] - slice->before[i]) : 1;
        slice->lacking[i] = groups[i] - side;
        whole = whole && side == groups[i];
        held *= side;
    }
    return held;
}

handle slice_bind(const struct run *run, const struct sliced_launch *launch, struct slice slice,
                  clroof_error *error)
{
    struct range range = launch->range;
    for (unsigned i = 0; i < range.dimensions; i++)
        range.global[i] -= slice.lacking[i] * range.local[i];
    size_t count = launch->extra_count;
    g_autofree struct call_arg *args = g_new(struct call_arg, count + 1);
    memcpy(args, launch->extra, count * sizeof *args);
    args[count] = ARG_VALUE(slice);
    return arguments_bind(&run->arguments, launch->program, run->signature.kernel, &range, args,
                          count + 1, error);
}

bool slice_launch(const struct run *run, const struct sliced_launch *launch, struct slice slice,
                  clroof_error *error)
{
    handle call = slice_bind(run, launch, slice, error);
    bool done = call && device_launch(run->device, call, launch->patience, error);
    device_release(run->device, call);
    return done || variant_refused(run, error);
}

bool slices_count(const struct range *range, uint64_t groups[3])
{
    for (unsigned i = 0; i < range->dimensions; i++) {
        if (!range->local[i] || range->global[i] % range->local[i])
            return false;
        groups[i] = range->global[i] / range->local[i];
    }
    return true;
}

/* Groups that depend on each other may wait for all that the device holds at once. */
static double fewest_groups(const struct run *run, const struct range *range)
{
    double items = groups_talk(&run->outline) ? RESIDENT_ITEMS : BUSY_ITEMS;
    return fmax(1, device_units(device_facts(run->device))) *
           ceil(items / (double)range_product(range, range->local));
}

/* The first slice may have included compiling, so the pace is that of the later ones. */
static bool is_worth_going_on(const struct sliced_launch *launch, double spent_s, uint64_t done,
                              uint64_t left, clroof_error *error)
{
    return !launch->worth_s || spent_s < slice_s ||
           spent_s / (double)done * (double)left <= launch->worth_s ||
           fail(error, CLROOF_TIMEOUT, "the launch would take more than %s",
                show_time(launch->worth_s).s);
}

bool slices_launch(const struct run *run, const struct sliced_launch *launch, clroof_error *error)
{
    uint64_t groups[3] = { 1, 1, 1 };
    struct slice slice = { 0 };
    if ((device_is(run->device, DEVICE_CPU) && !launch->worth_s) ||
        !slices_count(&launch->range, groups))
        return slice_launch(run, launch, slice, error);

    uint64_t all = groups[0] * groups[1] * groups[2], done = 0, later = 0;
    double fewest = fewest_groups(run, &launch->range), wanted = fewest, later_s = 0;
    double most = fmax(fewest, (double)all / FEWEST_SLICES);
    double limit_s = launch->patience * device_timeout(run->device);
    while (done < all) {
        if (later_s > limit_s)
            return fail(error, CLROOF_TIMEOUT, "the kernel did not end within %s",
                        show_time(limit_s).s);
        if (!is_worth_going_on(launch, later_s, later, all - done, error))
            return false;
        uint64_t held = slice_box(&slice, groups, done, (uint64_t)wanted);
        double start = clock_now();
        if (!slice_launch(run, launch, slice, error))
            return false;
        double seconds = clock_now() - start;
        later += done ? held : 0;
        later_s += done ? seconds : 0;
        done += held;
        /* A box that the end of a row cut short says little. */
        if (2 * (double)held > wanted || seconds > slice_s)
            wanted = CLAMP(slice_paced(wanted, seconds), fewest, most);
    }
    return true;
}
