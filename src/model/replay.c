/* At each step the lanes that are furthest behind run their next block together. Lanes that part
 * thus meet at the first block that their paths share: the immediate post-dominator in structured
 * code, and sooner where some of them leave by a `return` or `break`, as on real hardware. */
#include "model/replay.h"

#include <limits.h>
#include <stdlib.h>

#include "model/request.h"

enum { FINISHED = INT_MAX };

struct lane {
    const uint64_t *next, *end;
    bool cut;      /* its log ends before the work-item did */
    int position;  /* of its next block, or FINISHED */
    int parted_at; /* the block where it last left the others, or -1 */
};

struct warp {
    struct traffic *traffic;
    const struct loops *loops;
    size_t fold;
    unsigned dense, count;
    double *loop_weight; /* for each loop, how many iterations the present one stands for */
    struct lane lanes[MAX_LANES];
    unsigned active[MAX_LANES], active_count;
};

/* False if the log gives no usable next step, though the work-item took one. */
static bool locate(const struct warp *warp, struct lane *lane)
{
    lane->position = FINISHED;
    if (lane->next == lane->end)
        return !lane->cut;
    int block = record_block(*lane->next);
    if (!is_block_record(*lane->next) || (size_t)block >= warp->traffic->outline->block_count)
        return false;
    int loop = warp->loops->innermost[block];
    bool again = loop != NO_LOOP && record_iteration(*lane->next) > 0;
    lane->position = again ? warp->loops->each[loop].end : warp->loops->position[block];
    return true;
}

static bool choose_active(struct warp *warp)
{
    int least = FINISHED;
    warp->active_count = 0;
    for (unsigned i = 0; i < warp->count; i++) {
        if (warp->lanes[i].position < least) {
            least = warp->lanes[i].position;
            warp->active_count = 0;
        }
        if (warp->lanes[i].position == least)
            warp->active[warp->active_count++] = i;
    }
    return least != FINISHED;
}

static double enter(struct warp *warp, uint64_t record)
{
    int block = record_block(record), index = warp->loops->innermost[block];
    if (index == NO_LOOP)
        return 1;
    const struct loop *loop = &warp->loops->each[index];
    if (loop->header == block)
        warp->loop_weight[index] = (loop->parent == NO_LOOP ? 1 : warp->loop_weight[loop->parent]) *
                                   iteration_weight(record_iteration(record), warp->dense);
    return warp->loop_weight[index];
}

static bool at_access(const struct lane *lane)
{
    return lane->next < lane->end && !is_block_record(*lane->next);
}

/* Runs the next access of the block, if there is one. */
static bool run_access(struct warp *warp, double weight)
{
    size_t site = SIZE_MAX;
    for (unsigned i = 0; i < warp->active_count; i++) {
        const struct lane *lane = &warp->lanes[warp->active[i]];
        if (lane->cut && lane->next == lane->end)
            return false;
        if (at_access(lane) && record_site(*lane->next) < site)
            site = record_site(*lane->next);
    }
    if (site >= warp->traffic->outline->site_count)
        return false;
    uint64_t address[MAX_LANES];
    for (unsigned i = 0; i < warp->traffic->model->lanes; i++)
        address[i] = IDLE_LANE;
    for (unsigned i = 0; i < warp->active_count; i++) {
        struct lane *lane = &warp->lanes[warp->active[i]];
        if (at_access(lane) && record_site(*lane->next) == site)
            address[warp->active[i]] = record_address(*lane->next++);
    }
    traffic_add_access(warp->traffic, warp->fold, site, address, weight);
    return true;
}

static void blame_idle_lanes(struct warp *warp, double instructions)
{
    for (unsigned i = 0, next = 0; i < warp->count; i++) {
        if (next < warp->active_count && warp->active[next] == i)
            next++;
        else if (warp->lanes[i].parted_at >= 0)
            traffic_block(warp->traffic, warp->fold, warp->lanes[i].parted_at)->idle +=
                instructions;
    }
}

static bool run_block(struct warp *warp)
{
    const struct lane *first = &warp->lanes[warp->active[0]];
    int block = record_block(*first->next);
    double weight = enter(warp, *first->next);
    struct block_sums *sums = traffic_block(warp->traffic, warp->fold, block);
    warp->traffic->thinned |= weight > 1;
    sums->runs += weight;
    sums->lanes += weight * warp->active_count;
    if (warp->active_count < warp->count)
        blame_idle_lanes(warp, weight * warp->traffic->outline->blocks[block].instructions);
    for (unsigned i = 0; i < warp->active_count; i++)
        warp->lanes[warp->active[i]].next++;
    while (run_access(warp, weight))
        continue;
    bool parted = false;
    for (unsigned i = 0; i < warp->active_count; i++) {
        struct lane *lane = &warp->lanes[warp->active[i]];
        if (!locate(warp, lane))
            return false;
        parted |= lane->position != first->position;
    }
    for (unsigned i = 0; parted && i < warp->active_count; i++)
        warp->lanes[warp->active[i]].parted_at = block;
    sums->divergent += parted ? weight : 0;
    return true;
}

static void run_warp(struct warp *warp, const struct group_trace *trace, size_t first_item)
{
    size_t left = trace->items - first_item, lanes = warp->traffic->model->lanes;
    warp->count = (unsigned)(left < lanes ? left : lanes);
    for (size_t i = 0; i < warp->loops->count; i++)
        warp->loop_weight[i] = 1;
    for (unsigned i = 0; i < warp->count; i++) {
        const uint64_t *log = trace->words + (first_item + i) * trace->capacity;
        bool cut = log[0] >= trace->capacity;
        warp->lanes[i] = (struct lane){ .next = log + 1,
                                        .end = log + (cut ? trace->capacity - 1 : 1 + log[0]),
                                        .cut = cut,
                                        .parted_at = -1 };
        if (!locate(warp, &warp->lanes[i]))
            return;
    }
    while (choose_active(warp) && run_block(warp))
        continue;
}

bool replay_group(struct traffic *traffic, const struct loops *loops,
                  const struct group_trace *trace, size_t fold, clroof_error *error)
{
    struct warp warp = { .traffic = traffic, .loops = loops, .fold = fold, .dense = trace->dense };
    warp.loop_weight = calloc(loops->count + 1, sizeof *warp.loop_weight);
    if (!warp.loop_weight)
        return fail_memory(error);
    for (size_t item = 0; item < trace->items; item += traffic->model->lanes)
        run_warp(&warp, trace, item);
    free(warp.loop_weight);
    return !traffic->failed || fail_memory(error);
}
