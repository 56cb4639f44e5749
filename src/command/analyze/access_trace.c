/* Tracing work-groups round by round, until the totals are steady or the work allowed is spent.
 * One buffer of bounded size serves every round. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "command/analyze/access.h"
#include "model/replay.h"
#include "model/sampling.h"

/* In words of the log. A round is larger than ROUND_WORDS only to hold a few groups. */
enum { ROUND_WORDS = 1 << 19, MOST_WORDS = 1 << 22, ALL_ROUNDS_WORDS = 1 << 23 };
enum { MOST_ROUND_GROUPS = 1024, LEAST_GROUPS = 2 * FOLDS, CORNERS = 2, REUSE_GROUPS = 2 };
enum { MOST_DENSE = 20, USUAL_DENSE = 2, PATIENCE = 4 };

static const double wanted_uncertainty = 0.005;

/* Tracing may redo the launch's work once, or this many block entries if that is more. */
static const double cheap_work = 3e8;

struct tracer {
    struct analysis *analysis;
    struct sample *sample;
    struct loops loops;
    bool whole;      /* groups depend on each other, so all must run */
    size_t items;    /* in a group */
    size_t capacity; /* words for an item */
    unsigned dense;  /* the logarithm of the iterations that are all logged */
    handle program;
    uint64_t drawn; /* groups so far; more than the launch has, when loops are sampled anew */
    double words_spent, launches_spent;
    struct {
        uint64_t groups[MOST_ROUND_GROUPS + CORNERS]; /* sorted */
        size_t count, drawn;
        uint64_t corners[CORNERS]; /* those among them that were not drawn */
        size_t corner_count;
        uint64_t *words;
    } round;
};

static bool groups_talk(const struct outline *outline)
{
    for (size_t i = 0; i < outline->object_count; i++) {
        const struct object *object = &outline->objects[i];
        if (object->space != SPACE_LOCAL && object->space != SPACE_PRIVATE && object->written &&
            object->steers)
            return true;
    }
    return false;
}

/* Logs as many iterations as leave room for enough groups in a round. */
static void size_logs(struct tracer *tracer)
{
    const struct outline *outline = &tracer->analysis->run.outline;
    double items = (double)tracer->items * fmin((double)tracer->sample->groups, LEAST_GROUPS);
    double records = 0;
    for (tracer->dense = MOST_DENSE;; tracer->dense--) {
        records = expected_records(outline, &tracer->loops, 1U << tracer->dense);
        bool fits = records * items <= (tracer->dense > USUAL_DENSE ? ROUND_WORDS : MOST_WORDS);
        if (fits || tracer->dense == 0)
            break;
    }
    double wanted = 4 + records * (tracer->loops.count ? 1.25 : 1);
    tracer->capacity = (size_t)fmin(wanted, (double)MOST_WORDS / (double)tracer->items);
}

static int compare_groups(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static bool is_among(const uint64_t *groups, size_t count, uint64_t group)
{
    for (size_t i = 0; i < count; i++)
        if (groups[i] == group)
            return true;
    return false;
}

/* The first round also takes the first and last groups, where code that runs once usually is. */
static void draw_groups(struct tracer *tracer)
{
    uint64_t groups = tracer->sample->groups, start = tracer->drawn % groups;
    size_t group_words = tracer->items * tracer->capacity, room = MOST_WORDS / group_words;
    size_t count = (tracer->whole ? MOST_WORDS / 2 : ROUND_WORDS) / group_words;
    count = count < FOLDS ? FOLDS : count > MOST_ROUND_GROUPS ? MOST_ROUND_GROUPS : count;
    count = count < room ? count : room;
    count = count < groups - start ? count : groups - start;
    uint64_t *chosen = tracer->round.groups;
    for (size_t i = 0; i < count; i++)
        chosen[i] = shuffled(start + i, groups);
    tracer->round.drawn = count;
    tracer->round.corner_count = 0;
    for (int i = 0; i < CORNERS && tracer->drawn == 0 && count < room; i++) {
        uint64_t corner = i ? groups - 1 : 0;
        if (!is_among(chosen, count, corner))
            chosen[count++] = tracer->round.corners[tracer->round.corner_count++] = corner;
    }
    tracer->round.count = count;
    qsort(chosen, count, sizeof *chosen, compare_groups);
}

static handle bind_round(const struct tracer *tracer, handle log, handle list, clroof_error *error)
{
    const struct analysis *analysis = tracer->analysis;
    struct range range = analysis->run.plan.range;
    uint64_t groups[4] = { 1, 1, 1, 1 };
    for (unsigned i = 0; i < range.dimensions; i++) {
        groups[i] = range.global[i] / analysis->run.local[i];
        range.local[i] = analysis->run.local[i];
        if (!tracer->whole)
            range.global[i] = analysis->run.local[i] * (i == 0 ? tracer->round.count : 1);
    }
    uint32_t count = (uint32_t)tracer->round.count, capacity = (uint32_t)tracer->capacity;
    uint32_t dense = tracer->dense, seed = (uint32_t)tracer->drawn;
    struct call_arg extra[] = { ARG_OBJECT(log),  ARG_OBJECT(list),    ARG_VALUE(groups),
                                ARG_VALUE(count), ARG_VALUE(capacity), ARG_VALUE(dense),
                                ARG_VALUE(seed) };
    return arguments_bind(&analysis->run.arguments, tracer->program, analysis->run.signature.kernel,
                          &range, extra, COUNT(extra), error);
}

static bool launch_round(struct tracer *tracer, clroof_error *error)
{
    const struct arguments *arguments = &tracer->analysis->run.arguments;
    struct device *device = arguments->device;
    size_t count = tracer->round.count, words = count * tracer->items * tracer->capacity;
    size_t bytes = words * sizeof(uint64_t), list_bytes = count * sizeof(uint64_t);
    free(tracer->round.words);
    tracer->round.words = malloc(bytes + 1);
    if (!tracer->round.words)
        return fail_memory(error);
    handle log = device_buffer(device, bytes, error);
    handle list = log ? device_buffer(device, list_bytes, error) : 0;
    handle call = list ? bind_round(tracer, log, list, error) : 0;
    bool done = call && device_write(device, list, 0, tracer->round.groups, list_bytes, error) &&
                (!tracer->whole || arguments_restore(arguments, error)) &&
                device_launch(device, call, PATIENCE, error) &&
                device_read(device, log, 0, tracer->round.words, bytes, error);
    device_release(device, call);
    device_release(device, list);
    device_release(device, log);
    tracer->words_spent += (double)words;
    tracer->launches_spent += tracer->whole ? 1 : (double)count / (double)tracer->sample->groups;
    return done;
}

/* False if the logs fitted, or if nothing can be done about it. */
static bool make_room(struct tracer *tracer)
{
    uint64_t longest = 0, most = MOST_WORDS / tracer->items;
    for (size_t i = 0; i < tracer->round.count * tracer->items; i++)
        if (tracer->round.words[i * tracer->capacity] > longest)
            longest = tracer->round.words[i * tracer->capacity];
    if (longest < tracer->capacity)
        return false;
    uint64_t wanted = longest + longest / 4 + 2;
    /* A few long loops among short ones: thin more, rather than pay for room in every log. */
    bool thin = tracer->dense > (wanted > most ? 0 : USUAL_DENSE) && wanted > most / LEAST_GROUPS;
    if (thin) {
        tracer->dense = tracer->dense > 2 * USUAL_DENSE ? 2 * USUAL_DENSE : tracer->dense / 2;
    } else if (tracer->capacity < most) {
        tracer->capacity = wanted < most ? wanted : most;
    } else {
        tracer->sample->cut = true;
        return false;
    }
    return true;
}

static bool replay_round(struct tracer *tracer, clroof_error *error)
{
    struct sample *sample = tracer->sample;
    size_t group_words = tracer->items * tracer->capacity;
    uint64_t start = tracer->drawn % sample->groups;
    /* In the order drawn, so that the folds are independent samples. */
    for (size_t i = 0; i < tracer->round.count; i++) {
        bool drawn = i < tracer->round.drawn;
        uint64_t group = drawn ? shuffled(start + i, sample->groups)
                               : tracer->round.corners[i - tracer->round.drawn];
        const uint64_t *found = bsearch(&group, tracer->round.groups, tracer->round.count,
                                        sizeof group, compare_groups);
        struct group_trace trace = { tracer->round.words +
                                         (found - tracer->round.groups) * group_words,
                                     tracer->items, tracer->capacity, 1U << tracer->dense };
        size_t fold = drawn ? (tracer->drawn + i) % FOLDS : SPARE_FOLD;
        for (size_t model = 0; model < sample->model_count; model++)
            if (!replay_group(&sample->traffic[model], &tracer->loops, &trace, fold, error))
                return false;
        if (tracer->drawn + i < REUSE_GROUPS &&
            !reuse_add_group(sample->reuse, &tracer->analysis->run.outline, &trace, error))
            return false;
    }
    tracer->drawn += tracer->round.drawn;
    return true;
}

static double launch_work(const struct outline *outline)
{
    double work = 1;
    for (size_t i = 0; i < outline->block_count; i++)
        work += (double)outline->blocks[i].count;
    return work;
}

static bool is_enough(const struct tracer *tracer)
{
    struct sample *sample = tracer->sample;
    const struct traffic *traffic = sample->traffic;
    sample->sampled_groups = tracer->drawn < sample->groups ? tracer->drawn : sample->groups;
    double left =
        traffic->thinned ? 1 : 1 - (double)sample->sampled_groups / (double)sample->groups;
    sample->uncertainty = left == 0 ? 0 : sqrt(left) * traffic_uncertainty(traffic, tracer->drawn);
    bool steady = tracer->drawn >= LEAST_GROUPS && sample->uncertainty <= wanted_uncertainty &&
                  traffic_unseen(traffic) <= wanted_uncertainty / 2;
    return left == 0 || steady || tracer->words_spent >= ALL_ROUNDS_WORDS ||
           tracer->launches_spent >= fmax(1, cheap_work / launch_work(traffic->outline)) ||
           tracer->drawn / 64 >= sample->groups;
}

static bool run_rounds(struct tracer *tracer, clroof_error *error)
{
    size_logs(tracer);
    do {
        do {
            draw_groups(tracer);
            if (!launch_round(tracer, error))
                return false;
        } while (make_room(tracer));
        if (!replay_round(tracer, error))
            return false;
    } while (!is_enough(tracer));
    return true;
}

bool access_trace(struct analysis *analysis, struct sample *sample, clroof_error *error)
{
    struct tracer tracer = { .analysis = analysis,
                             .sample = sample,
                             .whole = groups_talk(&analysis->run.outline),
                             .items = analysis->run.local[0] * analysis->run.local[1] *
                                      analysis->run.local[2] };
    if (analysis->run.outline.site_count > MAX_TRACED_SITES || tracer.items > MOST_WORDS / 4)
        return fail(error, CLROOF_UNSUPPORTED, "the kernel is too large to trace");
    tracer.loops = loops_find(&analysis->run.outline, &analysis->arena);
    tracer.program = variant_build(
        &analysis->run, "trace", NULL,
        json_pack("{sb so}", "whole", tracer.whole, "local", json_integers(analysis->run.local, 3)),
        error);
    bool traced = tracer.program && run_rounds(&tracer, error);
    free(tracer.round.words);
    return traced;
}
