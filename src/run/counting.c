/* Running the count variant. A buffer of unknown size starts at a guess and grows to what the
 * kernel reached for. Data read from beyond the guess was missing in that pass, and may steer
 * further accesses, so the variant runs again until nothing is missed. */
#include "run/counting.h"

#include "base/progress.h"
#include "base/units.h"
#include "rewrite/count_layout.h"
#include "run/bounds.h"
#include "run/outputs.h"
#include "run/slices.h"
#include "run/variant.h"

enum { MOST_ROUNDS = 24, LARGEST_GUESS = 256 << 20 };

/* About what PoCL takes to optimise the variant, for each access in it. */
static const double optimising_s = 0.04;

/* How the variant is written and run. */
struct form {
    bool flat;
    double patience;
    const uint64_t *seen_local; /* the group size that the kernel is told, if not the run's */
    bool quick;
};

/* One launch of the count variant. */
struct pass {
    handle extents, marks, counters, state;
    uint64_t *words; /* where each object's marks start */
    struct count_state *seen;
    size_t seen_bytes, counter_bytes;
    struct arena arena;
};

bool size_is_inferred(const struct plan_arg *arg)
{
    return arg && !arg->sized && !arg->null && arg->same_as < 0 &&
           (arg->param->kind == PARAM_GLOBAL || arg->param->kind == PARAM_CONSTANT ||
            arg->param->kind == PARAM_LOCAL);
}

uint64_t whole_elements(const struct plan_arg *arg, uint64_t bytes)
{
    uint64_t size = arg->layout.size ? arg->layout.size : 1;
    return bytes ? (bytes + size - 1) / size * size : size;
}

uint64_t guessed_size(const struct run *run, const struct plan_arg *arg)
{
    uint64_t items = range_product(&run->plan.range, run->plan.range.global);
    double guess = (double)items * (double)arg->layout.size;
    bool plausible = arg->param->kind == PARAM_GLOBAL && guess <= LARGEST_GUESS &&
                     !(guess > device_facts(run->device)->max_buffer_bytes);
    return whole_elements(arg, plausible ? (uint64_t)guess : 0);
}

static void guess_sizes(struct run *run)
{
    for (size_t i = 0; i < run->plan.arg_count; i++)
        if (size_is_inferred(&run->plan.args[i]))
            run->plan.args[i].bytes = guessed_size(run, &run->plan.args[i]);
}

static void take_sizes(struct run *run)
{
    struct outline *outline = &run->outline;
    for (size_t i = 0; i < outline->objects.count; i++) {
        const struct plan_arg *arg = owner_of(run, &outline->objects.items[i]);
        if (arg)
            outline->objects.items[i].bytes = arg->null ? 0 : arg->bytes;
    }
    LIST_EACH (site, &outline->sites) {
        if (!site->by_pixel || site->object < 0)
            continue;
        const struct plan_arg *arg = owner_of(run, &outline->objects.items[site->object]);
        site->alignment = site->bytes =
            (unsigned)(arg->bytes / (arg->image.width * arg->image.height * arg->image.depth));
    }
}

static bool create_pass(struct run *run, struct pass *pass, clroof_error *error)
{
    struct device *device = run->device;
    const struct object *objects = run->outline.objects.items;
    size_t count = run->outline.objects.count, extent_bytes = (2 * count + 1) * sizeof(uint64_t);
    pass->seen_bytes = sizeof *pass->seen + (count + 1) * sizeof pass->seen->misses[0];
    pass->counter_bytes = COUNT_SHARDS * count_row(run->outline.counter_count) * sizeof(uint64_t);
    pass->words = arena_array(&pass->arena, count, sizeof *pass->words);
    pass->seen = arena_array(&pass->arena, 1, pass->seen_bytes);
    uint64_t *extents = arena_array(&pass->arena, 1, extent_bytes);
    uint64_t total = 2 * (COUNT_SPARE_BYTES / sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) {
        /* Arguments that share a buffer share its marks. */
        size_t first = 0;
        const struct plan_arg *owner = owner_of(run, &objects[i]);
        while (first < i && (!owner || owner_of(run, &objects[first]) != owner))
            first++;
        pass->words[i] = first < i ? pass->words[first] : total;
        total += first < i ? 0 : mark_words(&objects[i]);
        extents[2 * i] = objects[i].bytes;
        extents[2 * i + 1] = pass->words[i];
    }
    pass->extents = device_buffer(device, extent_bytes, error);
    pass->marks = pass->extents ? device_zeroed(device, (total + 1) * sizeof(uint32_t), error) : 0;
    pass->counters = pass->marks ? device_zeroed(device, pass->counter_bytes, error) : 0;
    pass->state = pass->counters ? device_zeroed(device, pass->seen_bytes, error) : 0;
    return pass->state && device_write(device, pass->extents, 0, extents, extent_bytes, error);
}

static void free_pass(struct run *run, struct pass *pass)
{
    device_release(run->device, pass->extents);
    device_release(run->device, pass->marks);
    device_release(run->device, pass->counters);
    device_release(run->device, pass->state);
    arena_free(&pass->arena);
    *pass = (struct pass){ 0 };
}

static bool read_state(struct run *run, struct pass *pass, clroof_error *error)
{
    return device_read(run->device, pass->state, 0, pass->seen, pass->seen_bytes, error) &&
           bounds_believe(run, pass->seen, error);
}

/* Slices need the local size that the driver would take for the whole range. */
static bool learn_shape(struct run *run, struct sliced_launch *launch, struct pass *pass,
                        clroof_error *error)
{
    if (launch->range.local[0] || !device_is(run->device, DEVICE_GPU))
        return true;
    if (!slice_launch(run, launch, (struct slice){ .shape_only = true }, error) ||
        !read_state(run, pass, error))
        return false;
    for (unsigned i = 0; i < launch->range.dimensions; i++)
        launch->range.local[i] = pass->seen->local[i];
    return device_zero(run->device, pass->state, error);
}

static bool launch_pass(struct run *run, handle program, struct form form, struct pass *pass,
                        clroof_error *error)
{
    take_sizes(run);
    if (!create_pass(run, pass, error))
        return false;
    struct call_arg extra[] = { ARG_OBJECT(pass->extents), ARG_OBJECT(pass->marks),
                                ARG_OBJECT(pass->counters), ARG_OBJECT(pass->state) };
    struct sliced_launch launch = {
        program,       run->plan.range,
        extra,         COUNT(extra),
        form.patience, form.quick ? optimising_s * (double)run->outline.sites.count : 0
    };
    progress(run->options, "counting, and checking every access");
    return learn_shape(run, &launch, pass, error) && slices_launch(run, &launch, error) &&
           read_state(run, pass, error);
}

/* A walk that goes on until it finds a value would otherwise gain one element a round. */
static bool grow(struct run *run, const struct pass *pass, int round)
{
    const struct device_facts *facts = device_facts(run->device);
    bool grew = false;
    for (size_t i = 0; i < run->outline.objects.count; i++) {
        const struct object *object = &run->outline.objects.items[i];
        const struct count_miss *miss = &pass->seen->misses[i][0];
        struct plan_arg *arg = owner_of(run, object);
        uint64_t needed = (uint64_t)miss->reach * object->granule;
        double most = object->space == SPACE_LOCAL ? facts->local_bytes : facts->max_buffer_bytes;
        if (!miss->site || !size_is_inferred(arg) || miss->reach == UINT32_MAX ||
            (double)needed > most)
            continue;
        needed = whole_elements(arg, round >= 3 && has_marks(object) ? 2 * needed : needed);
        arg->bytes = needed > arg->bytes ? needed : arg->bytes;
        grew = true;
    }
    return grew;
}

/* From the marks to the bytes that a launch touches. */
struct tallying {
    uint64_t start; /* of the object's marks, in bytes */
    unsigned line;  /* granules in a cache line */
    uint64_t touched, read_lines, written_lines, resident_lines;
    uint64_t reach; /* granules up to the last one touched */
};

static unsigned lines_in(uint64_t bits, unsigned line)
{
    for (unsigned shift = 1; shift < line; shift *= 2)
        bits |= bits >> shift;
    uint64_t first_of_each = line == 64 ? 1 : UINT64_MAX / ((UINT64_C(1) << line) - 1);
    return (unsigned)__builtin_popcountll(bits & first_of_each);
}

static bool tally_chunk(void *context, uint64_t offset, void *data, size_t size,
                        clroof_error *error)
{
    (void)error;
    struct tallying *tally = context;
    const uint32_t *words = data;
    for (size_t i = 0; i < size / sizeof *words; i += 4) {
        uint64_t read = words[i] | (uint64_t)words[i + 2] << 32;
        uint64_t written = words[i + 1] | (uint64_t)words[i + 3] << 32, any = read | written;
        if (!any)
            continue;
        tally->touched += (uint64_t)__builtin_popcountll(any);
        tally->read_lines += lines_in(read, tally->line);
        tally->written_lines += lines_in(written, tally->line);
        tally->resident_lines += lines_in(any, tally->line);
        tally->reach = (offset - tally->start) * 4 + i * 16 + 64 - (uint64_t)__builtin_clzll(any);
    }
    return true;
}

/* Fills in the outline's objects. The marks of object i start `words[i]` into the buffer. */
static bool read_footprint(struct run *run, handle marks, const uint64_t *words,
                           clroof_error *error)
{
    /* GPUs fetch sectors of a line; the query gives the whole line. */
    unsigned line = device_is(run->device, DEVICE_CPU) ? 64 : 32;
    for (size_t i = 0; i < run->outline.objects.count; i++) {
        struct object *object = &run->outline.objects.items[i];
        if (!has_marks(object) ||
            (object->param >= 0 && run->plan.args[object->param].same_as >= 0))
            continue;
        struct tallying tally = { words[i] * sizeof(uint32_t), line / object->granule };
        if (!device_download(run->device, marks, tally.start, mark_words(object) * sizeof(uint32_t),
                             tally_chunk, &tally, error))
            return false;
        object->touched_bytes = tally.touched * object->granule;
        object->read_line_bytes = tally.read_lines * line;
        object->written_line_bytes = tally.written_lines * line;
        object->resident_bytes = tally.resident_lines * line;
        object->reach_bytes = tally.reach * object->granule;
    }
    return true;
}

static bool read_counts(struct run *run, struct pass *pass, clroof_error *error)
{
    uint64_t *sums = arena_array(&pass->arena, 1, pass->counter_bytes);
    if (!device_read(run->device, pass->counters, 0, sums, pass->counter_bytes, error))
        return false;
    if (pass->seen->local[0] == 0)
        return fail_unwritten(run, "count", error);
    for (size_t i = 0; i < 3; i++)
        run->local[i] = pass->seen->local[i];
    for (size_t i = 0; i < run->outline.objects.count; i++)
        run->outline.objects.items[i].reach_bytes = pass->seen->misses[i][0].used;
    run->outline.met_subnormal = pass->seen->met_subnormal;
    run->outline.loops_cut = pass->seen->loops_cut;
    return outline_set_counts(&run->outline, sums,
                              range_product(&run->plan.range, run->plan.range.global), error) &&
           read_footprint(run, pass->marks, pass->words, error);
}

/* Returns whether any guess was too large. */
static bool shrink(struct run *run)
{
    bool shrank = false;
    for (size_t i = 0; i < run->outline.objects.count; i++) {
        const struct object *object = &run->outline.objects.items[i];
        struct plan_arg *arg = object->param >= 0 ? &run->plan.args[object->param] : NULL;
        if (!arg || !size_is_inferred(arg) || !has_marks(object))
            continue;
        uint64_t needed = whole_elements(arg, object->reach_bytes);
        shrank = shrank || needed < arg->bytes;
        arg->bytes = needed;
    }
    take_sizes(run);
    return shrank;
}

static bool refill(struct run *run, clroof_error *error)
{
    run_empty(run);
    return run_fill(run, error);
}

static bool count_with(struct run *run, struct form form, clroof_error *error)
{
    json_t *settings =
        json_pack("{sb sb sb so}", "flat", form.flat, "quick", form.quick, "gpu",
                  device_is(run->device, DEVICE_GPU), "local", json_integers(run->local, 3));
    put_flag(settings, "sliced", true);
    if (form.seen_local)
        json_put(settings, "seen_local", json_integers(form.seen_local, 3));
    handle program = variant_build(run, "count", NULL, settings, error);
    struct pass pass = { 0 };
    bool ran = program && launch_pass(run, program, form, &pass, error);
    for (int round = 0;
         ran && round < MOST_ROUNDS && (grow(run, &pass, round) || bounds_lengthen(run, pass.seen));
         round++) {
        free_pass(run, &pass);
        ran = refill(run, error) && launch_pass(run, program, form, &pass, error);
    }
    ran = ran && bounds_check(run, pass.seen, error) && read_counts(run, &pass, error);
    free_pass(run, &pass);
    if (ran && run->keeps_counted) {
        outputs_free(run->counted);
        run->counted = outputs_save(&run->arguments, error);
    }
    return ran && (shrink(run) ? refill(run, error) : arguments_restore(&run->arguments, error));
}

static const struct plan_arg *first_inferred(const struct run *run)
{
    for (size_t i = 0; i < run->plan.arg_count; i++)
        if (size_is_inferred(&run->plan.args[i]))
            return &run->plan.args[i];
    return NULL;
}

/* A device may refuse the count variant a group that it allows the kernel. Work-items that share
 * nothing do the same in smaller groups, as long as they are told the ids of the larger. */
static bool count_in_small_groups(struct run *run, double patience, clroof_error *error)
{
    enum { SMALL_GROUP = 32 };
    struct range *range = &run->plan.range, given = *range;
    uint64_t seen[3], room = SMALL_GROUP;
    memcpy(seen, run->local, sizeof seen);
    for (unsigned i = 0; i < range->dimensions; room /= range->local[i++]) {
        for (range->local[i] = room; seen[i] % range->local[i];)
            range->local[i]--;
        run->local[i] = range->local[i];
    }
    bool counted = count_with(run, (struct form){ false, patience, seen }, error);
    *range = given;
    memcpy(run->local, seen, sizeof seen);
    clroof_error ignored;
    return device_alive(run->device) && refill(run, counted ? error : &ignored) && counted;
}

/* If the guess at the loops is too low, the launch is given up early. */
static bool may_be_brief(const struct run *run)
{
    /* An unoptimised access takes about this long, on one core. */
    static const double access_s = 1.4e-7;
    double runs = 0;
    LIST_EACH (site, &run->outline.sites)
        runs += likely_runs(&run->outline.blocks.items[site->block]);
    runs *= (double)range_product(&run->plan.range, run->plan.range.global);
    return runs * access_s / fmax(1, device_facts(run->device)->compute_units) <
           optimising_s * (double)run->outline.sites.count;
}

/* Counting can be many times slower than the kernel, so its time-out proves nothing. */
static bool count_patiently(struct run *run, clroof_error *error)
{
    enum { AT_FIRST = 2, AT_LAST = 100 };
    if (variant_may_be_quick(run, run->local) && may_be_brief(run)) {
        /* However this fails, the optimised variant has the last word. */
        if (count_with(run, (struct form){ .quick = true, .patience = 1 }, error))
            return true;
        if (!run_recover(run, error) || !refill(run, error))
            return false;
    }
    struct form form = { .patience = AT_FIRST };
    if (count_with(run, form, error))
        return true;
    if (variant_was_refused(error) && run->local[0] && !run->outline.cooperates)
        return count_in_small_groups(run, AT_FIRST, error);
    form.flat = error->status == CLROOF_CRASH;
    if (form.flat && run_recover(run, error) && count_with(run, form, error))
        return true;
    if (error->status != CLROOF_TIMEOUT || device_was_compiling(error))
        return false;
    if (first_inferred(run))
        return fail(error, CLROOF_TIMEOUT,
                    "kernel `%s` did not end within twice the time-out of %s while its buffers "
                    "were being sized",
                    run->signature.title, show_time(device_timeout(run->device)).s);
    form.patience = AT_LAST;
    return run_recover(run, error) && run_launch(run, run->call, error) &&
           arguments_restore(&run->arguments, error) && count_with(run, form, error);
}

static bool require_sizes(const struct run *run, clroof_error *error)
{
    const struct plan_arg *arg = first_inferred(run);
    return !arg || fail(error, CLROOF_INPUT,
                        "the size of `%s` cannot be inferred; give its \"count\" in a launch file "
                        "or with --arg %s=COUNT.\nThe kernel could not be counted: %s.",
                        arg->param->name, arg->param->name, run->refusal);
}

bool run_count(struct run *run, clroof_error *error)
{
    if (!variants_outline(run, error))
        return false;
    if (!run->rewriter)
        return require_sizes(run, error) && run_fill(run, error);
    guess_sizes(run);
    if (!refill(run, error))
        return false;
    variants_keep_lanes(run);
    if (count_patiently(run, error))
        return true;
    if (error->status != CLROOF_COMPILE && error->status != CLROOF_UNSUPPORTED &&
        error->status != CLROOF_CRASH && !device_was_compiling(error))
        return false;
    if (error->status == CLROOF_CRASH && first_inferred(run))
        return fail(error, CLROOF_CRASH,
                    "while the buffers were being sized, %s\nGive each buffer's size, and the "
                    "kernel is run as it is.",
                    error->message);
    if (device_was_compiling(error))
        error_set(error, error->status, "for the count variant, %s", error->message);
    variants_give_up(run, error->message);
    return require_sizes(run, error) && run_recover(run, error) &&
           arguments_restore(&run->arguments, error);
}

bool run_check(struct run *run, clroof_error *error)
{
    bool sound = run_count(run, error);
    run_empty(run);
    variants_stop(run);
    return sound;
}

bool run_size(struct run *run, clroof_error *error)
{
    return !first_inferred(run) || run_check(run, error);
}

void run_cover(struct run *run, const char *name, uint64_t bytes)
{
    struct plan_arg *arg = plan_find(&run->plan, name);
    if (arg && owns_memory(arg) && !arg->sized)
        arg->bytes = MAX(arg->bytes, bytes);
}
