#include "model/traffic_record.h"

#include "model/request.h"
#include "model/trace.h"
#include "model/work.h"

enum { MAX_SHOWN_SITES = 64 };

enum flow { GLOBAL_LOAD, GLOBAL_STORE, LOCAL_LOAD, LOCAL_STORE, CONSTANT, ATOMIC, FLOWS };

struct totals {
    struct site_sums flows[FLOWS];
    double instructions, lane_instructions, branches, divergent;
};

static enum flow flow_of(const struct site *site)
{
    if (site->kind == ACCESS_ATOMIC)
        return ATOMIC;
    if (site->space == SPACE_CONSTANT)
        return CONSTANT;
    if (site->space == SPACE_LOCAL)
        return site->kind == ACCESS_LOAD ? LOCAL_LOAD : LOCAL_STORE;
    return site->kind == ACCESS_LOAD ? GLOBAL_LOAD : GLOBAL_STORE;
}

static struct site_sums known_sums(const struct traffic *traffic, size_t site)
{
    struct site_sums sums = estimate_site(traffic, site, ALL_FOLDS);
    enum flow flow = flow_of(&traffic->outline->sites.items[site]);
    if ((flow == LOCAL_LOAD || flow == LOCAL_STORE) && sums.requests > 0 &&
        traffic->model->banks == UNKNOWN_BANKS)
        sums.taken = sums.ideal = NAN;
    return sums;
}

/* A NULL `line` stands for the whole kernel. */
static bool is_on(const struct place *place, const struct place *line)
{
    return !line || on_one_line(*place, *line);
}

static void add_instructions(struct totals *totals, const struct traffic *traffic, int block,
                             double count)
{
    struct block_sums sums = estimate_block(traffic, block, ALL_FOLDS);
    totals->instructions += count * sums.runs;
    totals->lane_instructions += count * sums.lanes;
}

static struct totals totals_of(const struct traffic *traffic, const struct place *line)
{
    const struct outline *outline = traffic->outline;
    struct totals totals = { 0 };
    for (size_t i = 0; i < outline->sites.count; i++) {
        const struct site *site = &outline->sites.items[i];
        if (!is_modelled(site) || !is_on(&site->place, line))
            continue;
        struct site_sums sums = known_sums(traffic, i);
        site_sums_add(&totals.flows[flow_of(site)], &sums, 1);
        add_instructions(&totals, traffic, site->block, line != NULL);
    }
    for (int i = 0; i < (int)outline->blocks.count; i++) {
        const struct block *block = &outline->blocks.items[i];
        if (!is_on(&block->branch, line))
            continue;
        add_instructions(&totals, traffic, i, line ? 1 : block->instructions);
        struct block_sums sums = estimate_block(traffic, i, ALL_FOLDS);
        totals.branches += block->successors.count > 1 ? sums.runs : 0;
        totals.divergent += block->successors.count > 1 ? sums.divergent : 0;
    }
    LIST_EACH (tally, &outline->tallies)
        if (line && on_one_line(tally->place, *line))
            add_instructions(&totals, traffic, tally->block, 1);
    return totals;
}

static double conflicts(const struct site_sums *sums)
{
    return round(sums->taken - sums->ideal);
}

static struct access_counts counts_on(const struct traffic *traffic, const struct place *line)
{
    struct totals totals = totals_of(traffic, line);
    const struct site_sums *flows = totals.flows;
    double used = flows[GLOBAL_LOAD].used_bytes + flows[GLOBAL_STORE].used_bytes;
    double sectors = flows[GLOBAL_LOAD].taken + flows[GLOBAL_STORE].taken;
    return (struct access_counts){
        .global_load_requests = round(flows[GLOBAL_LOAD].requests),
        .global_load_sectors = round(flows[GLOBAL_LOAD].taken),
        .global_store_requests = round(flows[GLOBAL_STORE].requests),
        .global_store_sectors = round(flows[GLOBAL_STORE].taken),
        .local_load_requests = round(flows[LOCAL_LOAD].requests),
        .local_load_passes = round(flows[LOCAL_LOAD].taken),
        .local_load_conflicts = conflicts(&flows[LOCAL_LOAD]),
        .local_store_requests = round(flows[LOCAL_STORE].requests),
        .local_store_passes = round(flows[LOCAL_STORE].taken),
        .local_store_conflicts = conflicts(&flows[LOCAL_STORE]),
        .constant_requests = round(flows[CONSTANT].requests),
        .constant_conflicts = conflicts(&flows[CONSTANT]),
        .atomic_requests = round(flows[ATOMIC].requests),
        .atomic_conflicts = conflicts(&flows[ATOMIC]),
        .global_efficiency = used / (sectors * traffic->model->granule),
        .active_lanes = totals.lane_instructions / totals.instructions,
        .branches = round(totals.branches),
        .divergent_branches = round(totals.divergent),
    };
}

struct access_totals traffic_totals(const struct traffic *traffic, struct arena *arena)
{
    const struct architecture *model = traffic->model;
    struct access_totals totals = {
        .model = arena_string(arena, model->name),
        .lanes = model->lanes,
        .granule_bytes = model->granule,
        .banks = model->banks == UNKNOWN_BANKS ? NAN : (double)model->banks,
        .bank_bytes = model->banks > 0 ? (double)model->bank_bytes : NAN,
        .cache_bytes = model->lockstep ? NAN : (double)model->cache_bytes,
        .counts = counts_on(traffic, NULL),
    };
    LIST_EACH (doubt, &model->unconfirmed)
        list_printf(arena, &totals.unconfirmed, "%s", *doubt);
    return totals;
}

void traffic_add_lines(line_list *lines, const struct traffic *traffic, struct arena *arena)
{
    LIST_EACH (block, &traffic->outline->blocks)
        if (block->successors.count > 1 && block->count && block->branch.line > 0)
            lines_add(lines, block->branch, arena);
    LIST_EACH (line, lines) {
        line->access = RECORD_NEW(arena, access_counts);
        *line->access = counts_on(traffic, &(struct place){ line->file, line->line });
    }
}

/* Unrolling and inlining make several sites of one access in the source. */
static bool same_access(const struct site *a, const struct site *b)
{
    return a->place.column == b->place.column && a->kind == b->kind && a->object == b->object &&
           a->space == b->space && a->bytes == b->bytes && on_one_line(a->place, b->place);
}

/* Adds nothing unless `first` is the first site of an access that was seen. */
static void add_site(struct access_summary *access, const struct traffic *traffic, size_t first,
                     struct arena *arena)
{
    const struct outline *outline = traffic->outline;
    const struct site *site = &outline->sites.items[first];
    const struct site_examples *worst = &traffic->examples[first];
    struct site_sums sums = { 0 };
    for (size_t i = 0; i < outline->sites.count; i++) {
        if (!same_access(site, &outline->sites.items[i]))
            continue;
        if (i < first)
            return;
        struct site_sums part = known_sums(traffic, i);
        site_sums_add(&sums, &part, 1);
        if (traffic->examples[i].worst_score > worst->worst_score)
            worst = &traffic->examples[i];
    }
    if (!worst->worst || sums.requests == 0)
        return;
    struct access_site shown = {
        .place = { arena_string(arena, site->place.file), site->place.line, site->place.column },
        .space = site->space,
        .kind = site->kind,
        .object = site->object < 0 ? NULL
                                   : arena_string(arena, outline->objects.items[site->object].name),
        .bytes = piece_bytes(traffic->model, site),
        .requests = round(sums.requests),
        .cost = sums.taken / sums.requests,
        .ideal = sums.ideal / sums.requests,
    };
    for (unsigned lane = 0; lane < traffic->model->lanes; lane++)
        LIST_ADD(arena, &shown.offsets,
                 worst->worst[lane] == IDLE_LANE ? NAN
                                                 : (double)address_offset(worst->worst[lane]));
    LIST_ADD(arena, &access->sites, shown);
}

static double excess_of(const struct access_site *site)
{
    return fmax(0, site->requests * (site->cost - site->ideal));
}

static int by_excess(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    return (excess_of(a) < excess_of(b)) - (excess_of(a) > excess_of(b));
}

void traffic_add_sites(struct access_summary *access, const struct traffic *traffic,
                       struct arena *arena)
{
    for (size_t i = 0; i < traffic->outline->sites.count; i++)
        if (is_modelled(&traffic->outline->sites.items[i]))
            add_site(access, traffic, i, arena);
    /* Unlike qsort(), it keeps equals in order. */
    g_qsort_with_data(access->sites.items, (int)access->sites.count, sizeof *access->sites.items,
                      by_excess, NULL);
    access->sites.count = MIN(access->sites.count, MAX_SHOWN_SITES);
}
