/* Running the count variant. A buffer of unknown size starts at a guess and grows to what the
 * kernel reached for. Data read from beyond the guess was missing in that run, and may steer
 * further accesses, so the variant runs again until nothing is missed. */
#include <stdlib.h>

#include "base/progress.h"
#include "base/units.h"
#include "command/analyze/study.h"
#include "rewrite/count_layout.h"

enum { MOST_ROUNDS = 24, LARGEST_GUESS = 256 << 20 };

/* One run. */
struct run {
    handle extents, marks, counters, state;
    uint64_t *words; /* where each object's marks start */
    struct count_state *seen;
    size_t seen_bytes, counter_bytes;
    struct arena arena;
};

/* The argument that owns an object's memory, or NULL for a declared array. */
static struct plan_arg *owner_of(const struct study *study, const struct object *object)
{
    struct plan_arg *arg = object->param >= 0 ? &study->plan.args[object->param] : NULL;
    return arg && arg->same_as >= 0 ? &study->plan.args[arg->same_as] : arg;
}

bool size_is_inferred(const struct plan_arg *arg)
{
    return arg && !arg->sized && !arg->null && arg->same_as < 0 &&
           (arg->param->kind == PARAM_GLOBAL || arg->param->kind == PARAM_CONSTANT ||
            arg->param->kind == PARAM_LOCAL);
}

static uint64_t whole_elements(const struct plan_arg *arg, uint64_t bytes)
{
    uint64_t size = arg->layout.size ? arg->layout.size : 1;
    return bytes ? (bytes + size - 1) / size * size : size;
}

static void guess_sizes(struct study *study)
{
    uint64_t items = range_product(&study->plan.range, study->plan.range.global);
    double most = get_number(device_facts(study->device), "max_buffer_bytes");
    for (size_t i = 0; i < study->plan.arg_count; i++) {
        struct plan_arg *arg = &study->plan.args[i];
        double guess = (double)items * (double)arg->layout.size;
        bool plausible =
            arg->param->kind == PARAM_GLOBAL && guess <= LARGEST_GUESS && !(guess > most);
        if (size_is_inferred(arg))
            arg->bytes = whole_elements(arg, plausible ? (uint64_t)guess : 0);
    }
}

static void take_sizes(struct study *study)
{
    struct outline *outline = &study->outline;
    for (size_t i = 0; i < outline->object_count; i++) {
        const struct plan_arg *arg = owner_of(study, &outline->objects[i]);
        if (arg)
            outline->objects[i].bytes = arg->null ? 0 : arg->bytes;
    }
    for (struct site *site = outline->sites; site < outline->sites + outline->site_count; site++) {
        if (site->space != SPACE_IMAGE || site->object < 0)
            continue;
        const struct plan_arg *arg = owner_of(study, &outline->objects[site->object]);
        site->alignment = site->bytes =
            (unsigned)(arg->bytes / (arg->image.width * arg->image.height * arg->image.depth));
    }
}

static handle zeroed(struct device *device, uint64_t bytes, clroof_error *error)
{
    handle buffer = device_buffer(device, bytes, error);
    if (buffer && device_zero(device, buffer, error))
        return buffer;
    device_release(device, buffer);
    return 0;
}

static bool create_run(struct study *study, struct run *run, clroof_error *error)
{
    struct device *device = study->device;
    const struct object *objects = study->outline.objects;
    size_t count = study->outline.object_count, extent_bytes = (2 * count + 1) * sizeof(uint64_t);
    run->seen_bytes = sizeof *run->seen + (count + 1) * sizeof run->seen->misses[0];
    run->counter_bytes = COUNT_SHARDS * count_row(study->outline.counter_count) * sizeof(uint64_t);
    run->words = arena_array(&run->arena, count, sizeof *run->words);
    run->seen = arena_array(&run->arena, 1, run->seen_bytes);
    uint64_t *extents = arena_array(&run->arena, 1, extent_bytes), total = 0;
    if (!run->words || !run->seen || !extents)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        /* Arguments that share a buffer share its marks. */
        size_t first = 0;
        const struct plan_arg *owner = owner_of(study, &objects[i]);
        while (first < i && (!owner || owner_of(study, &objects[first]) != owner))
            first++;
        run->words[i] = first < i ? run->words[first] : total;
        total += first < i ? 0 : mark_words(&objects[i]);
        extents[2 * i] = objects[i].bytes;
        extents[2 * i + 1] = run->words[i];
    }
    run->extents = device_buffer(device, extent_bytes, error);
    run->marks = run->extents ? zeroed(device, (total + 1) * sizeof(uint32_t), error) : 0;
    run->counters = run->marks ? zeroed(device, run->counter_bytes, error) : 0;
    run->state = run->counters ? zeroed(device, run->seen_bytes, error) : 0;
    return run->state && device_write(device, run->extents, 0, extents, extent_bytes, error);
}

static void free_run(struct study *study, struct run *run)
{
    device_release(study->device, run->extents);
    device_release(study->device, run->marks);
    device_release(study->device, run->counters);
    device_release(study->device, run->state);
    arena_free(&run->arena);
    *run = (struct run){ 0 };
}

static bool launch_run(struct study *study, handle program, double patience, struct run *run,
                       clroof_error *error)
{
    take_sizes(study);
    if (!create_run(study, run, error))
        return false;
    struct call_arg extra[] = { ARG_OBJECT(run->extents), ARG_OBJECT(run->marks),
                                ARG_OBJECT(run->counters), ARG_OBJECT(run->state) };
    handle call = study_bind(study, program, extra, COUNT(extra), error);
    progress(study->options, "counting, and checking every access");
    return call && device_launch(study->device, call, patience, error) &&
           device_read(study->device, run->state, 0, run->seen, run->seen_bytes, error);
}

/* A walk that goes on until it finds a value would otherwise gain one element a round. */
static bool grow(struct study *study, const struct run *run, int round)
{
    bool grew = false;
    for (size_t i = 0; i < study->outline.object_count; i++) {
        const struct object *object = &study->outline.objects[i];
        const struct count_miss *miss = &run->seen->misses[i][0];
        struct plan_arg *arg = owner_of(study, object);
        uint64_t needed = (uint64_t)miss->reach * object->granule;
        const char *limit = object->space == SPACE_LOCAL ? "local_bytes" : "max_buffer_bytes";
        if (!miss->site || !size_is_inferred(arg) || miss->reach == UINT32_MAX ||
            (double)needed > get_number(device_facts(study->device), limit))
            continue;
        needed = whole_elements(arg, round >= 3 && has_marks(object) ? 2 * needed : needed);
        arg->bytes = needed > arg->bytes ? needed : arg->bytes;
        grew = true;
    }
    return grew;
}

static bool check_bounds(const struct study *study, const struct run *run, clroof_error *error)
{
    for (size_t i = 0; i <= study->outline.object_count; i++)
        for (size_t side = 0; side < 2; side++)
            if (run->seen->misses[i][side].site)
                return report_out_of_bounds(study, i, &run->seen->misses[i][side], error);
    return true;
}

static bool read_counts(struct study *study, struct run *run, clroof_error *error)
{
    size_t row = count_row(study->outline.counter_count);
    uint64_t *sums = arena_array(&run->arena, 1, run->counter_bytes);
    if (!sums)
        return fail_memory(error);
    if (!device_read(study->device, run->counters, 0, sums, run->counter_bytes, error))
        return false;
    for (size_t i = row; i < COUNT_SHARDS * row; i++)
        sums[i % row] += sums[i];
    if (run->seen->local[0] == 0)
        return fail(error, CLROOF_UNSUPPORTED, "the count variant did not run to its end");
    for (size_t i = 0; i < 3; i++)
        study->local[i] = run->seen->local[i];
    return outline_set_counts(&study->outline, sums,
                              range_product(&study->plan.range, study->plan.range.global), error) &&
           read_footprint(study, run->marks, run->words, error);
}

/* Returns whether any guess was too large. */
static bool shrink(struct study *study)
{
    bool shrank = false;
    for (size_t i = 0; i < study->outline.object_count; i++) {
        const struct object *object = &study->outline.objects[i];
        struct plan_arg *arg = object->param >= 0 ? &study->plan.args[object->param] : NULL;
        if (!size_is_inferred(arg) || !has_marks(object))
            continue;
        uint64_t needed = whole_elements(arg, object->reach_bytes);
        shrank = shrank || needed < arg->bytes;
        arg->bytes = needed;
    }
    take_sizes(study);
    return shrank;
}

static bool count_with(struct study *study, bool flat, double patience, clroof_error *error)
{
    const uint64_t *local = study->local;
    json_t *settings = json_pack("{sb s[III]}", "flat", flat, "local", (json_int_t)local[0],
                                 (json_int_t)local[1], (json_int_t)local[2]);
    handle program = study_build(study, "count", NULL, settings, NULL, error);
    struct run run = { 0 };
    bool ran = program && launch_run(study, program, patience, &run, error);
    for (int round = 0; ran && round < MOST_ROUNDS && grow(study, &run, round); round++) {
        free_run(study, &run);
        ran = study_fill(study, error) && launch_run(study, program, patience, &run, error);
    }
    ran = ran && check_bounds(study, &run, error) && read_counts(study, &run, error);
    free_run(study, &run);
    return ran &&
           (shrink(study) ? study_fill(study, error) : arguments_restore(&study->arguments, error));
}

static const struct plan_arg *first_inferred(const struct study *study)
{
    for (size_t i = 0; i < study->plan.arg_count; i++)
        if (size_is_inferred(&study->plan.args[i]))
            return &study->plan.args[i];
    return NULL;
}

/* Counting can be many times slower than the kernel, so its time-out proves nothing. */
static bool count_patiently(struct study *study, clroof_error *error)
{
    enum { AT_FIRST = 2, AT_LAST = 100 };
    if (count_with(study, false, AT_FIRST, error))
        return true;
    bool flat = error->status == CLROOF_CRASH;
    if (flat && study_recover(study, error) && count_with(study, flat, AT_FIRST, error))
        return true;
    if (error->status != CLROOF_TIMEOUT)
        return false;
    if (first_inferred(study))
        return fail(error, CLROOF_TIMEOUT,
                    "kernel `%s` did not end within twice the time-out of %s while its buffers "
                    "were being sized",
                    study->signature.kernel, show_time(device_timeout(study->device)).s);
    handle call =
        study_recover(study, error) ? study_bind(study, study->original, NULL, 0, error) : 0;
    return call && device_launch(study->device, call, 1, error) &&
           arguments_restore(&study->arguments, error) && count_with(study, flat, AT_LAST, error);
}

static bool require_sizes(const struct study *study, clroof_error *error)
{
    const struct plan_arg *arg = first_inferred(study);
    return !arg || fail(error, CLROOF_INPUT,
                        "the size of `%s` cannot be inferred; give its \"count\" in a launch file "
                        "or with --arg %s=COUNT.\n%s",
                        arg->param->name, arg->param->name, get_string(study->entry, "notes.0"));
}

bool count_kernel(struct study *study, clroof_error *error)
{
    if (!study->rewriter)
        return require_sizes(study, error) && study_fill(study, error);
    guess_sizes(study);
    /* Binding the original first gives a range that cannot run its own message. */
    if (!study_fill(study, error) || !study_bind(study, study->original, NULL, 0, error))
        return false;
    if (count_patiently(study, error))
        return true;
    if (error->status != CLROOF_COMPILE && error->status != CLROOF_UNSUPPORTED &&
        error->status != CLROOF_CRASH)
        return false;
    if (error->status == CLROOF_CRASH && first_inferred(study))
        return fail(error, CLROOF_CRASH,
                    "while the buffers were being sized, %s\nGive each buffer's size, and the "
                    "kernel is run as it is.",
                    error->message);
    study_give_up_rewriting(study, error->message);
    return require_sizes(study, error) && study_recover(study, error) &&
           arguments_restore(&study->arguments, error);
}
