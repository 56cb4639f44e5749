#include "model/traffic_json.h"

#include <math.h>

#include "base/text.h"
#include "model/request.h"
#include "model/trace.h"

enum { MAX_SHOWN_SITES = 64 };

enum flow { GLOBAL_LOAD, GLOBAL_STORE, LOCAL_LOAD, LOCAL_STORE, CONSTANT, ATOMIC, FLOWS };

struct totals {
    struct {
        double requests, taken, excess, used_bytes;
    } flows[FLOWS];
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

/* A NULL `line` stands for the whole kernel. */
static bool is_on(const struct place *place, const struct place *line)
{
    return !line || (place->line == line->line && same(place->file, line->file));
}

static void add_instructions(struct totals *totals, const struct traffic *traffic, int block,
                             double count)
{
    struct block_sums sums = estimate_block(traffic, block, ALL_FOLDS);
    totals->instructions += count * sums.runs;
    totals->lane_instructions += count * sums.lanes;
}

static void add_sites(struct totals *totals, const struct traffic *traffic,
                      const struct place *line)
{
    for (size_t i = 0; i < traffic->outline->site_count; i++) {
        const struct site *site = &traffic->outline->sites[i];
        if (!is_modelled(site) || !is_on(&site->place, line))
            continue;
        struct site_sums sums = estimate_site(traffic, i, ALL_FOLDS);
        enum flow flow = flow_of(site);
        totals->flows[flow].requests += sums.requests;
        totals->flows[flow].taken += sums.taken;
        totals->flows[flow].excess += sums.taken - sums.ideal;
        totals->flows[flow].used_bytes += sums.used_bytes;
        if (line)
            add_instructions(totals, traffic, site->block, 1);
    }
}

static struct totals totals_of(const struct traffic *traffic, const struct place *line)
{
    const struct outline *outline = traffic->outline;
    struct totals totals = { 0 };
    add_sites(&totals, traffic, line);
    for (int i = 0; i < (int)outline->block_count; i++) {
        const struct block *block = &outline->blocks[i];
        if (!is_on(&block->branch, line))
            continue;
        add_instructions(&totals, traffic, i, line ? 1 : block->instructions);
        struct block_sums sums = estimate_block(traffic, i, ALL_FOLDS);
        totals.branches += block->successor_count > 1 ? sums.runs : 0;
        totals.divergent += block->successor_count > 1 ? sums.divergent : 0;
    }
    for (size_t i = 0; line && i < outline->tally_count; i++)
        if (is_on(&outline->tallies[i].place, line))
            add_instructions(&totals, traffic, outline->tallies[i].block, 1);
    return totals;
}

static void put_count(json_t *object, const char *key, double count)
{
    put(object, key, fabs(count) < 9e18 ? json_integer(llround(count)) : json_figure(count));
}

static void put_totals(json_t *object, const struct traffic *traffic, const struct place *line)
{
    static const char *const keys[FLOWS][3] = {
        { "global_load_requests", "global_load_sectors", NULL },
        { "global_store_requests", "global_store_sectors", NULL },
        { "local_load_requests", "local_load_passes", "local_load_conflicts" },
        { "local_store_requests", "local_store_passes", "local_store_conflicts" },
        { "constant_requests", NULL, "constant_conflicts" },
        { "atomic_requests", NULL, "atomic_conflicts" },
    };
    struct totals totals = totals_of(traffic, line);
    for (int i = 0; i < FLOWS; i++) {
        bool unknown = (i == LOCAL_LOAD || i == LOCAL_STORE) && totals.flows[i].requests > 0 &&
                       traffic->model->banks == UNKNOWN_BANKS;
        put_count(object, keys[i][0], totals.flows[i].requests);
        if (keys[i][1])
            put_count(object, keys[i][1], unknown ? NAN : totals.flows[i].taken);
        if (keys[i][2])
            put_count(object, keys[i][2], unknown ? NAN : totals.flows[i].excess);
    }
    double used = totals.flows[GLOBAL_LOAD].used_bytes + totals.flows[GLOBAL_STORE].used_bytes;
    double sectors = totals.flows[GLOBAL_LOAD].taken + totals.flows[GLOBAL_STORE].taken;
    put_number(object, "global_efficiency", used / (sectors * traffic->model->granule));
    put_number(object, "active_lanes", totals.lane_instructions / totals.instructions);
    put_count(object, "branches", totals.branches);
    put_count(object, "divergent_branches", totals.divergent);
}

void traffic_put_totals(json_t *access, const struct traffic *traffic)
{
    const struct architecture *model = traffic->model;
    put_string(access, "model", model->name);
    put_integer(access, "lanes", model->lanes);
    put_integer(access, "granule_bytes", model->granule);
    put_count(access, "banks", model->banks == UNKNOWN_BANKS ? NAN : (double)model->banks);
    put_count(access, "bank_bytes", model->banks > 0 ? (double)model->bank_bytes : NAN);
    json_t *doubts = put_list(access, "unconfirmed");
    for (size_t i = 0; i < model->unconfirmed_count; i++)
        json_array_append_new(doubts, json_text(model->unconfirmed[i]));
    put_totals(access, traffic, NULL);
}

static void ensure_line(json_t *lines, const struct place *place)
{
    if (place->line <= 0)
        return;
    size_t at = json_array_size(lines), i;
    const json_t *line;
    json_array_foreach (lines, i, line) {
        int64_t after = get_integer(line, "line") - place->line;
        if (after < 0 || !same(get_string(line, "file"), place->file))
            continue;
        if (after == 0)
            return;
        at = i < at ? i : at;
    }
    json_array_insert_new(
        lines, at, json_pack("{so si}", "file", json_text(place->file), "line", place->line));
}

void traffic_put_lines(json_t *lines, const struct traffic *traffic)
{
    const struct outline *outline = traffic->outline;
    for (size_t i = 0; i < outline->site_count; i++)
        if (is_modelled(&outline->sites[i]) && outline->blocks[outline->sites[i].block].count)
            ensure_line(lines, &outline->sites[i].place);
    for (size_t i = 0; i < outline->block_count; i++)
        if (outline->blocks[i].successor_count > 1 && outline->blocks[i].count)
            ensure_line(lines, &outline->blocks[i].branch);
    size_t i;
    json_t *line;
    json_array_foreach (lines, i, line) {
        struct place place = { get_string(line, "file"), (int)get_integer(line, "line") };
        put_totals(line, traffic, &place);
    }
}

/* Unrolling and inlining make several sites of one access in the source. */
static bool same_access(const struct site *a, const struct site *b)
{
    return a->place.column == b->place.column && a->kind == b->kind && a->object == b->object &&
           a->space == b->space && a->bytes == b->bytes && is_on(&a->place, &b->place);
}

static json_t *offsets_json(const uint64_t *address, unsigned lanes)
{
    json_t *offsets = json_array();
    for (unsigned lane = 0; lane < lanes; lane++)
        json_array_append_new(offsets, address[lane] == IDLE_LANE
                                           ? json_null()
                                           : json_integer(address_offset(address[lane])));
    return offsets;
}

/* NULL unless `first` is the first site of an access that was seen. */
static json_t *site_json(const struct traffic *traffic, size_t first)
{
    static const char *const kinds[] = { "load", "store", "atomic" };
    static const char *const spaces[] = { "private", "global", "constant", "local", "image" };
    const struct outline *outline = traffic->outline;
    const struct site *site = &outline->sites[first];
    const struct site_examples *worst = &traffic->examples[first];
    double requests = 0, taken = 0, ideal = 0;
    for (size_t i = 0; i < outline->site_count; i++) {
        if (!same_access(site, &outline->sites[i]))
            continue;
        if (i < first)
            return NULL;
        struct site_sums sums = estimate_site(traffic, i, ALL_FOLDS);
        requests += sums.requests;
        taken += sums.taken;
        ideal += sums.ideal;
        if (traffic->examples[i].worst_score > worst->worst_score)
            worst = &traffic->examples[i];
    }
    if (!worst->worst || requests == 0)
        return NULL;
    bool unknown = site->space == SPACE_LOCAL && site->kind != ACCESS_ATOMIC &&
                   traffic->model->banks == UNKNOWN_BANKS;
    json_t *entry = json_pack("{so si si ss ss}", "file", json_text(site->place.file), "line",
                              site->place.line, "column", site->place.column, "space",
                              spaces[site->space], "kind", kinds[site->kind]);
    put_string(entry, "object", site->object < 0 ? NULL : outline->objects[site->object].name);
    put_integer(entry, "bytes", piece_bytes(traffic->model, site));
    put_count(entry, "requests", requests);
    put_number(entry, "cost", unknown ? NAN : taken / requests);
    put_number(entry, "ideal", unknown ? NAN : ideal / requests);
    put(entry, "offsets", offsets_json(worst->worst, traffic->model->lanes));
    return entry;
}

static double excess_of(const json_t *site)
{
    return fmax(0, get_number(site, "requests") *
                       (get_number(site, "cost") - get_number(site, "ideal")));
}

void traffic_put_sites(json_t *access, const struct traffic *traffic)
{
    json_t *sites = put_list(access, "sites");
    for (size_t i = 0; i < traffic->outline->site_count; i++) {
        json_t *site = is_modelled(&traffic->outline->sites[i]) ? site_json(traffic, i) : NULL;
        if (!site)
            continue;
        size_t at = json_array_size(sites);
        while (at > 0 && excess_of(json_array_get(sites, at - 1)) < excess_of(site))
            at--;
        json_array_insert_new(sites, at, site);
        json_array_remove(sites, MAX_SHOWN_SITES);
    }
}
