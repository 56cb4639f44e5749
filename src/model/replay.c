/* At each step the lanes that are furthest behind run their next block together. Lanes that part
 * thus meet at the first block that their paths share: the immediate post-dominator in structured
 * code, and sooner where some of them leave by a `return` or `break`, as on real hardware. */
#include "model/replay.h"

#include <limits.h>

#include "model/request.h"

enum { FINISHED = INT_MAX };

/* Accesses that share a cache line are looked for this many records before and after each other. */
enum { NEARBY = 32 };

struct lane {
    const uint64_t *next, *end;
    bool cut;      /* its log ends before the work-item did */
    int position;  /* of its next block, or FINISHED */
    int parted_at; /* the block where it last left the others, or -1 */
};

struct iteration {
    uint32_t number;
    double weight; /* how many it stands for */
};

struct warp {
    struct traffic *traffic;
    const struct block *blocks;
    size_t fold;
    unsigned dense, count;
    struct iteration *iterations; /* for each loop's header */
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
    if (!is_block_record(*lane->next) || (size_t)block >= warp->traffic->outline->blocks.count)
        return false;
    int loop = warp->blocks[block].loop;
    bool again = loop != NO_LOOP && record_iteration(*lane->next) > 0;
    lane->position = again ? warp->blocks[loop].loop_end : warp->blocks[block].position;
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

static struct iteration enter(struct warp *warp, uint64_t record)
{
    int block = record_block(record), loop = warp->blocks[block].loop;
    if (loop == NO_LOOP)
        return (struct iteration){ 0, 1 };
    int outer = warp->blocks[loop].outer_loop;
    double weight = outer == NO_LOOP ? 1 : warp->iterations[outer].weight;
    uint32_t number = record_iteration(record);
    if (loop == block)
        warp->iterations[loop] =
            (struct iteration){ number, weight * iteration_weight(number, warp->dense) };
    return warp->iterations[loop];
}

static bool at_access(const struct lane *lane)
{
    return lane->next < lane->end && !is_block_record(*lane->next);
}

/* The bytes that the block's accesses like the lane's next one use of that one's cache line. */
static unsigned line_bytes(const struct traffic *traffic, const struct lane *lane)
{
    const struct site *sites = traffic->outline->sites.items;
    const uint64_t *own = lane->next, *at = own;
    while (own - at < NEARBY && !is_block_record(at[-1]))
        at--;
    unsigned bytes = 0, line = traffic->model->granule;
    for (; at < lane->end && at - own <= NEARBY && !is_block_record(*at); at++)
        if (record_site(*at) < traffic->outline->sites.count &&
            record_address(*at) / line == record_address(*own) / line &&
            sites[record_site(*at)].kind == sites[record_site(*own)].kind)
            bytes += sites[record_site(*at)].bytes;
    return bytes;
}

/* Runs the next access of the block, if there is one. */
static bool run_access(struct warp *warp, struct iteration iteration)
{
    size_t site = SIZE_MAX;
    for (unsigned i = 0; i < warp->active_count; i++) {
        const struct lane *lane = &warp->lanes[warp->active[i]];
        if (lane->cut && lane->next == lane->end)
            return false;
        if (at_access(lane) && record_site(*lane->next) < site)
            site = record_site(*lane->next);
    }
    if (site >= warp->traffic->outline->sites.count)
        return false;
    uint64_t address[MAX_LANES];
    struct visit visit = { warp->fold, site, address, iteration.weight, iteration.number };
    for (unsigned i = 0; i < warp->traffic->model->lanes; i++)
        address[i] = IDLE_LANE;
    for (unsigned i = 0; i < warp->active_count; i++) {
        struct lane *lane = &warp->lanes[warp->active[i]];
        if (!at_access(lane) || record_site(*lane->next) != site)
            continue;
        if (!visit.line_bytes && warp->traffic->examples[site].walk.turn > 1)
            visit.line_bytes = line_bytes(warp->traffic, lane);
        address[warp->active[i]] = record_address(*lane->next++);
    }
    traffic_add_access(warp->traffic, &visit);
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
    struct iteration iteration = enter(warp, *first->next);
    double weight = iteration.weight;
    struct block_sums *sums = traffic_block(warp->traffic, warp->fold, block);
    warp->traffic->thinned |= weight > 1;
    sums->runs += weight;
    sums->lanes += weight * warp->active_count;
    if (warp->active_count < warp->count)
        blame_idle_lanes(warp, weight * warp->blocks[block].instructions);
    for (unsigned i = 0; i < warp->active_count; i++)
        warp->lanes[warp->active[i]].next++;
    while (run_access(warp, iteration))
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
    warp->count = (unsigned)MIN(trace->items - first_item, warp->traffic->model->lanes);
    for (size_t i = 0; i < warp->traffic->outline->blocks.count; i++)
        warp->iterations[i] = (struct iteration){ 0, 1 };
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

void replay_group(struct traffic *traffic, const struct group_trace *trace, size_t fold)
{
    const struct outline *outline = traffic->outline;
    g_autofree struct iteration *iterations = g_new(struct iteration, outline->blocks.count);
    struct warp warp = { traffic, outline->blocks.items, fold, trace->dense,
                         .iterations = iterations };
    for (size_t item = 0; item < trace->items; item += traffic->model->lanes)
        run_warp(&warp, trace, item);
    traffic->replayed[fold]++;
}

void replay_reuse(struct reuse *reuse, const struct outline *outline,
                  const struct group_trace *trace)
{
    g_autofree uint64_t *addresses = g_new(uint64_t, trace->items * trace->capacity);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t item = 0, count = 0; item < trace->items; item++) {
        const uint64_t *log = trace->words + item * trace->capacity;
        for (size_t i = 1; i <= log[0] && i < trace->capacity; i++) {
            if (is_block_record(log[i]) || record_site(log[i]) >= outline->sites.count)
                continue;
            const struct site *site = &outline->sites.items[record_site(log[i])];
            if (site->space != SPACE_GLOBAL || site->object < 0 ||
                outline->objects.items[site->object].written)
                continue;
            addresses[count] = record_address(log[i]);
            reuse[site->object].loads++;
            reuse[site->object].distinct += g_hash_table_add(seen, &addresses[count++]);
        }
    }
}
