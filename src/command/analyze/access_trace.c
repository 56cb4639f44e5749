#include "command/analyze/access_trace.h"

#include <stdlib.h>
#include <string.h>

#include "command/analyze/excerpt.h"
#include "model/replay.h"
#include "model/sampling.h"
#include "rewrite/loops.h"

/* In words of the log. A round is larger than ROUND_WORDS only to hold a few groups. */
enum { ROUND_WORDS = 1 << 19, MOST_WORDS = 1 << 22, ALL_ROUNDS_WORDS = 1 << 23 };
enum { MOST_DRAWN = 1024, LEAST_GROUPS = 2 * FOLDS, USUAL_GROUPS = 128, REUSE_GROUPS = 2 };
enum { MOST_DENSE = 20, USUAL_DENSE = 2 };

static const double wanted_uncertainty = 0.005;

/* Tracing may redo the launch's work once, or this many block entries if that is more. */
static const double cheap_work = 3e8;

/* The groups of one launch of the trace variant. */
struct round {
    uint64_t groups[MOST_DRAWN + MOST_PICKED]; /* those drawn, in order, and then those picked */
    uint64_t sorted[MOST_DRAWN + MOST_PICKED]; /* as their logs lie */
    size_t count, drawn;
    struct sampler after;
    uint64_t *words;
};

struct tracer {
    struct run *run;
    struct traffic *traffic; /* the first decides the groups' shape, and when to stop */
    size_t traffic_count;
    struct reuse *reuse;
    bool whole;      /* groups depend on each other, so all must run */
    size_t items;    /* in a group */
    size_t capacity; /* words for an item */
    unsigned dense;  /* the logarithm of the iterations that are all logged */
    bool cut;        /* some logs did not fit */
    handle program;
    struct sampler sampler;
    struct round round;
    double words_spent, launches_spent;
};

/* Logs as many iterations as leave room for enough groups in a round. */
static void size_logs(struct tracer *tracer)
{
    const struct traffic *traffic = tracer->traffic;
    double items = (double)tracer->items * fmin((double)traffic->groups, LEAST_GROUPS);
    double records = 0;
    for (tracer->dense = MOST_DENSE;; tracer->dense--) {
        records = expected_records(traffic->outline, 1U << tracer->dense);
        bool fits = records * items <= (tracer->dense > USUAL_DENSE ? ROUND_WORDS : MOST_WORDS);
        if (fits || tracer->dense == 0)
            break;
    }
    double wanted = 4 + records * (has_loops(traffic->outline) ? 1.25 : 1);
    tracer->capacity = (size_t)fmin(wanted, (double)MOST_WORDS / (double)tracer->items);
}

static int compare_groups(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

/* The first round also takes the groups that are picked. */
static void plan_round(struct tracer *tracer)
{
    const struct traffic *traffic = tracer->traffic;
    struct round *round = &tracer->round;
    size_t group_words = tracer->items * tracer->capacity, room = MOST_WORDS / group_words;
    bool first = tracer->sampler.drawn == 0;
    round->after = first
                       ? sampler_start(traffic->outline, traffic->global, traffic->local, room / 2)
                       : tracer->sampler;
    size_t picked = first ? round->after.picked_count : 0;
    size_t usual = (tracer->whole ? MOST_WORDS / 2 : ROUND_WORDS) / group_words;
    size_t most = MIN(room - picked, sampler_left(&round->after));
    round->drawn = MIN(CLAMP(usual, FOLDS, MOST_DRAWN), most);
    round->count = round->drawn + picked;
    for (size_t i = 0; i < round->count; i++)
        round->sorted[i] = round->groups[i] =
            i < round->drawn ? sampler_draw(&round->after) : round->after.picked[i - round->drawn];
    qsort(round->sorted, round->count, sizeof *round->sorted, compare_groups);
}

static bool launch_round(struct tracer *tracer, clroof_error *error)
{
    struct round *round = &tracer->round;
    struct log_request request = { round->sorted, (uint32_t)round->count,
                                   (uint32_t)tracer->capacity, tracer->dense,
                                   (uint32_t)tracer->sampler.drawn };
    g_free(round->words);
    round->words = excerpt_logs(tracer->run, tracer->traffic, tracer->program, &request, error);
    tracer->words_spent += (double)(round->count * tracer->items * tracer->capacity);
    tracer->launches_spent +=
        tracer->whole ? 1 : (double)round->count / (double)tracer->traffic->groups;
    return round->words != NULL;
}

/* False if the logs fitted, or if nothing can be done about it. */
static bool make_room(struct tracer *tracer)
{
    const struct round *round = &tracer->round;
    uint64_t longest = longest_log(round->words, round->count * tracer->items, tracer->capacity);
    uint64_t most = MOST_WORDS / tracer->items;
    if (longest < tracer->capacity)
        return false;
    uint64_t wanted = longest + longest / 4 + 2;
    /* A few long loops among short ones: thin more, rather than pay for room in every log. */
    bool thin = tracer->dense > (wanted > most ? 0 : USUAL_DENSE) && wanted > most / LEAST_GROUPS;
    if (thin) {
        tracer->dense = tracer->dense > 2 * USUAL_DENSE ? 2 * USUAL_DENSE : tracer->dense / 2;
    } else if (tracer->capacity < most) {
        tracer->capacity = MIN(wanted, most);
    } else {
        tracer->cut = true;
        return false;
    }
    return true;
}

/* In the order drawn, so that the folds are independent samples. */
static void replay_round(struct tracer *tracer)
{
    const struct round *round = &tracer->round;
    struct traffic *first = tracer->traffic;
    for (size_t i = 0; i < round->count; i++) {
        const uint64_t *found = bsearch(&round->groups[i], round->sorted, round->count,
                                        sizeof *round->sorted, compare_groups);
        size_t start = (size_t)(found - round->sorted) * tracer->items * tracer->capacity;
        struct group_trace trace = { round->words + start, tracer->items, tracer->capacity,
                                     1U << tracer->dense };
        uint64_t number = tracer->sampler.drawn + i;
        for (struct traffic *each = first; each < first + tracer->traffic_count; each++) {
            if (memcmp(each->local, first->local, sizeof first->local) != 0)
                continue;
            replay_group(each, &trace, i < round->drawn ? number % FOLDS : PICKED_FOLD);
            each->reuse = tracer->reuse;
            each->cut = tracer->cut;
        }
        if (number < REUSE_GROUPS)
            replay_reuse(tracer->reuse, first->outline, &trace);
    }
    tracer->sampler = round->after;
}

static double launch_work(const struct outline *outline)
{
    double work = 1;
    LIST_EACH (block, &outline->blocks)
        work += (double)block->count;
    return work;
}

static bool is_enough(const struct tracer *tracer)
{
    const struct traffic *traffic = tracer->traffic;
    bool all = traffic_sampled(traffic) == traffic->groups && !traffic->thinned;
    bool steady =
        tracer->sampler.drawn >= LEAST_GROUPS && traffic_uncertainty(traffic) <= wanted_uncertainty;
    return all || steady || tracer->words_spent >= ALL_ROUNDS_WORDS ||
           tracer->launches_spent >= fmax(1, cheap_work / launch_work(traffic->outline)) ||
           tracer->sampler.drawn / 64 >= traffic->groups;
}

static bool run_rounds(struct tracer *tracer, clroof_error *error)
{
    size_logs(tracer);
    do {
        do {
            plan_round(tracer);
            if (!launch_round(tracer, error))
                return false;
        } while (make_room(tracer));
        replay_round(tracer);
    } while (!is_enough(tracer));
    return true;
}

handle access_trace(struct run *run, struct traffic *traffic, size_t count, clroof_error *error)
{
    const struct outline *outline = &run->outline;
    struct tracer tracer = {
        run,
        traffic,
        count,
        .reuse = arena_array(traffic->arena, outline->objects.count, sizeof *tracer.reuse),
        .whole = groups_talk(outline),
        .items = traffic->local[0] * traffic->local[1] * traffic->local[2],
    };
    if (outline->sites.count > MAX_TRACED_SITES || tracer.items > MOST_WORDS / 4) {
        fail(error, CLROOF_UNSUPPORTED, "the kernel is too large to trace");
        return 0;
    }
    tracer.program = excerpt_build(run, traffic, "trace", USUAL_GROUPS, error);
    bool traced = tracer.program && run_rounds(&tracer, error);
    g_free(tracer.round.words);
    return traced ? tracer.program : 0;
}
