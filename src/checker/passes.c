#include "checker/passes.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/progress.h"
#include "base/units.h"
#include "checker/stage.h"
#include "run/counting.h"
#include "run/slices.h"
#include "run/variant.h"

enum {
    MOST_ROUNDS = 24,
    EXACT_ROUNDS = 3,      /* after which a buffer that keeps growing is doubled */
    PATIENCE = 100,        /* time-outs for the whole check, which is serial and does much more */
    CELL_RATIO = 3,        /* cells may take so many times the buffers, */
    CELL_BASE = 200 << 20, /* and so much more */
};

/* A group is given up by its work and not by the clock, so at the same place in every run. */
static const double work_per_second = 1e9;

struct pass {
    struct stage stage;
    struct arguments arguments;
    handle memory, cells, call;
    struct check_state seen;
    struct check_region *regions; /* as seen */
    double deadline;
    bool stuck; /* one group did not end */
};

static uint64_t room_for_cells(const struct inspection *inspection)
{
    g_autofree bool *unwritten = g_new0(bool, inspection->plan.arg_count + 1);
    return (uint64_t)fmin(CELL_RATIO * arguments_bytes(&inspection->plan, unwritten) + CELL_BASE,
                          device_facts(inspection->run->device)->max_buffer_bytes);
}

/* The arguments are filled afresh for each pass, which saves the memory of a spare copy. */
static bool start_pass(const struct inspection *inspection, struct pass *pass, clroof_error *error)
{
    static const struct range one_item = { 1, { 1 }, { 1 } };
    struct device *device = inspection->run->device;
    g_autofree bool *unwritten = g_new0(bool, inspection->plan.arg_count + 1);
    if (!arguments_create(&pass->arguments, device, &inspection->plan, unwritten, error))
        return false;
    pass->memory = device_zeroed(device, pass->stage.bytes, error);
    pass->cells = pass->memory ? device_zeroed(device, pass->stage.cell_bytes, error) : 0;
    if (!pass->cells || !stage_write(&pass->stage, inspection, pass->memory, error) ||
        !device_read(device, pass->memory, 0, &pass->seen, sizeof pass->seen, error))
        return false;
    /* The reports index the host's tables, so they are taken only from a driver that reads true. */
    if (memcmp(&pass->seen, &pass->stage.state, offsetof(struct check_state, dimensions)) != 0)
        return fail_corrupt(error, "check");
    struct call_arg extra[] = { ARG_OBJECT(pass->memory), ARG_OBJECT(pass->cells) };
    pass->call =
        arguments_bind(&pass->arguments, inspection->program, inspection->run->signature.kernel,
                       &one_item, extra, COUNT(extra), error);
    return pass->call != 0;
}

static void end_pass(struct device *device, struct pass *pass)
{
    device_release(device, pass->call);
    device_release(device, pass->cells);
    device_release(device, pass->memory);
    arguments_free(&pass->arguments);
    pass->call = pass->cells = pass->memory = 0;
}

static bool must_grow(const struct pass *pass)
{
    for (uint32_t i = 0; i < pass->seen.region_count; i++)
        if (pass->regions[i].reach)
            return true;
    return false;
}

static bool pace(struct device *device, const struct pass *pass, double seconds,
                 clroof_error *error)
{
    enum { LEAST_SLICE = 256 };
    uint64_t slice = (uint64_t)fmax(LEAST_SLICE, slice_paced((double)pass->seen.slice, seconds));
    return device_is(device, DEVICE_CPU) ||
           device_write(device, pass->memory, offsetof(struct check_state, slice), &slice,
                        sizeof slice, error);
}

static bool run_slice(struct run *run, struct pass *pass, clroof_error *error)
{
    struct device *device = run->device;
    const struct check_state *staged = &pass->stage.state;
    struct check_state *seen = &pass->seen;
    if (!device_launch(device, pass->call, PATIENCE, error) ||
        !device_read(device, pass->memory, 0, seen, sizeof *seen, error) ||
        !device_read(device, pass->memory, sizeof *seen, pass->regions,
                     staged->region_count * sizeof *pass->regions, error))
        return false;
    if (seen->group == 0 && seen->work == 0 && !seen->started)
        return fail_unwritten(run, "check", error);
    return seen->group == seen->group_count || seen->work >= seen->slice ||
           fail(error, CLROOF_UNSUPPORTED, "the driver ends long loops early");
}

/* A group that reads beyond a guessed size may be waiting for data that are not there yet. */
static bool run_slices(const struct inspection *inspection, struct pass *pass, clroof_error *error)
{
    struct device *device = inspection->run->device;
    const struct check_state *seen = &pass->seen;
    double work = 0; /* of the group under way */
    pass->seen = pass->stage.state;
    do {
        uint64_t group = seen->group;
        progress(inspection->run->options, "checking `%s`: %s", inspection->run->signature.title,
                 show_percent((double)group / (double)seen->group_count).s);
        double start = clock_now();
        if (!run_slice(inspection->run, pass, error) ||
            !pace(device, pass, clock_now() - start, error))
            return false;
        work = seen->group == group ? work + (double)seen->work : 0;
        pass->stuck = work > device_timeout(device) * work_per_second ||
                      (work > (double)seen->work && must_grow(pass));
    } while (seen->group < seen->group_count && !pass->stuck && clock_now() < pass->deadline);
    return true;
}

static bool is_race(const struct check_report *report)
{
    return report->fault == CHECK_RACE || report->fault == CHECK_SAME_STORE ||
           report->fault == CHECK_MAYBE_RACE;
}

/* Later passes repeat all but the races of the first. */
static bool read_reports(struct inspection *inspection, const struct pass *pass, bool first,
                         clroof_error *error)
{
    g_autofree struct check_report *reports = g_new(struct check_report, CHECK_REPORTS);
    size_t before = inspection->reports.count;
    if (!device_read(inspection->run->device, pass->memory, pass->stage.state.reports, reports,
                     CHECK_REPORTS * sizeof *reports, error))
        return false;
    for (struct check_report *report = reports; report < reports + CHECK_REPORTS; report++) {
        report->order += before * CHECK_REPORTS;
        if (report->fault && (first || is_race(report)))
            LIST_ADD(&inspection->arena, &inspection->reports, *report);
    }
    return true;
}

static bool run_pass(struct inspection *inspection, struct pass *pass, bool first,
                     clroof_error *error)
{
    pass->regions =
        arena_array(&inspection->arena, pass->stage.state.region_count, sizeof *pass->regions);
    bool ran = start_pass(inspection, pass, error) && run_slices(inspection, pass, error) &&
               (must_grow(pass) || read_reports(inspection, pass, first, error));
    end_pass(inspection->run->device, pass);
    return ran;
}

static void grow(struct inspection *inspection, const struct pass *pass, int round)
{
    for (size_t i = 0; i < inspection->map.objects.count; i++) {
        const struct check_region *region = &pass->regions[i + 1];
        struct plan_arg *arg = argument_of(inspection, &inspection->map.objects.items[i]);
        if (arg && region->reach)
            arg->bytes = whole_elements(
                arg, round < EXACT_ROUNDS ? region->reach : MIN(2 * region->reach, region->limit));
    }
}

/* Returns whether the pass came to the range's end. */
static bool note_gaps(const struct inspection *inspection, const struct pass *pass)
{
    const struct check_state *seen = &pass->seen;
    string_list *unchecked = &inspection->checkup->unchecked;
    struct place loop = point_at(inspection, seen->paused_at)->place;
    double timeout = device_timeout(inspection->run->device);
    if (seen->reports_lost)
        list_printf(inspection->out, unchecked,
                    "There are more faults than can be listed; mend these and check again.");
    else if (pass->stuck)
        list_printf(inspection->out, unchecked,
                    "Group %" PRIu64 " of %" PRIu64
                    " did not end, and was left in the loop at line %d. If that waits for a later "
                    "group, it can hang on any device; if it is only long, raise --timeout.",
                    seen->group, seen->group_count, loop.line);
    else if (seen->group < seen->group_count)
        list_printf(inspection->out, unchecked,
                    "The check was stopped after %s, at group %" PRIu64 " of %" PRIu64
                    "; raise --timeout, or check a smaller launch.",
                    show_time(PATIENCE * timeout).s, seen->group, seen->group_count);
    return seen->group == seen->group_count && !seen->reports_lost;
}

bool passes_run(struct inspection *inspection, clroof_error *error)
{
    struct pass pass = { .deadline =
                             clock_now() + PATIENCE * device_timeout(inspection->run->device) };
    for (int round = 0; round == 0 || must_grow(&pass); round++) {
        if (round > 0)
            grow(inspection, &pass, round - 1);
        if (!stage_lay_out(&pass.stage, inspection, round < MOST_ROUNDS, error))
            return false;
        stage_watch_next(&pass.stage, room_for_cells(inspection));
        if (!run_pass(inspection, &pass, true, error))
            return false;
    }
    while (note_gaps(inspection, &pass) &&
           stage_watch_next(&pass.stage, room_for_cells(inspection)))
        if (!run_pass(inspection, &pass, false, error))
            return false;
    return true;
}
