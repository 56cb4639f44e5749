#include "model/traffic.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "model/request.h"

bool traffic_start(struct traffic *traffic, const struct outline *outline,
                   const struct architecture *model, clroof_error *error)
{
    *traffic = (struct traffic){ .outline = outline, .model = model };
    struct arena *arena = &traffic->arena;
    traffic->sites = arena_array(arena, (FOLDS + 1) * outline->site_count, sizeof *traffic->sites);
    traffic->blocks =
        arena_array(arena, (FOLDS + 1) * outline->block_count, sizeof *traffic->blocks);
    traffic->examples = arena_array(arena, outline->site_count, sizeof *traffic->examples);
    return (traffic->sites && traffic->blocks && traffic->examples) || fail_memory(error);
}

void traffic_free(struct traffic *traffic)
{
    arena_free(&traffic->arena);
}

struct block_sums *traffic_block(struct traffic *traffic, size_t fold, int block)
{
    return &traffic->blocks[fold * traffic->outline->block_count + (size_t)block];
}

bool is_modelled(const struct site *site)
{
    return site->space == SPACE_GLOBAL || site->space == SPACE_LOCAL ||
           site->space == SPACE_CONSTANT;
}

bool is_sectored(const struct site *site)
{
    return site->space == SPACE_GLOBAL && site->kind != ACCESS_ATOMIC;
}

static void keep_addresses(struct traffic *traffic, uint64_t **kept, const uint64_t *address)
{
    if (!*kept)
        *kept = arena_array(&traffic->arena, traffic->model->lanes, sizeof **kept);
    if (*kept)
        memcpy(*kept, address, traffic->model->lanes * sizeof **kept);
    else
        traffic->failed = true;
}

static void keep_pattern(struct traffic *traffic, struct site_examples *examples,
                         const uint64_t *address, double weight)
{
    if (!examples->patterns)
        examples->patterns = arena_array(&traffic->arena, MAX_PATTERNS, sizeof(struct pattern));
    if (!examples->patterns) {
        traffic->failed = true;
        return;
    }
    uint64_t hash = 0;
    for (unsigned lane = 0; lane < traffic->model->lanes; lane++)
        hash += random_at(address[lane], lane);
    struct pattern *slot = examples->patterns;
    for (size_t i = 0; i < examples->pattern_count; i++) {
        if (examples->patterns[i].hash == hash) {
            examples->patterns[i].weight += weight;
            return;
        }
        if (examples->patterns[i].hash > slot->hash)
            slot = &examples->patterns[i];
    }
    if (examples->pattern_count < MAX_PATTERNS)
        slot = &examples->patterns[examples->pattern_count++];
    else if (hash > slot->hash)
        return;
    slot->hash = hash;
    slot->weight = weight;
    keep_addresses(traffic, &slot->address, address);
}

static void add_shape(struct site_sums *sums, const struct architecture *model,
                      const struct site *site, const uint64_t *address, struct cost split,
                      double weight)
{
    struct request request = { site->kind, site->bytes, address };
    struct cost whole =
        piece_bytes(model, site) < site->bytes ? global_sectors(model, &request) : split;
    struct spacing spacing = lane_spacing(model, &request);
    sums->whole_taken += weight * whole.taken;
    sums->whole_ideal += weight * whole.ideal;
    sums->pairs += weight * spacing.pairs;
    sums->apart += weight * spacing.apart;
    sums->aligned += weight * (spacing.aligned < whole.taken ? spacing.aligned : whole.taken);
}

void traffic_add_access(struct traffic *traffic, size_t fold, size_t site, const uint64_t *address,
                        double weight)
{
    const struct architecture *model = traffic->model;
    const struct site *access = &traffic->outline->sites[site];
    struct site_sums *sums = &traffic->sites[fold * traffic->outline->site_count + site];
    struct site_examples *examples = &traffic->examples[site];
    uint64_t first = IDLE_LANE;
    unsigned active = 0, alike = 0, piece = piece_bytes(model, access);
    for (unsigned lane = 0; lane < model->lanes; lane++) {
        first = active ? first : address[lane];
        active += address[lane] != IDLE_LANE;
        alike += address[lane] != IDLE_LANE && address[lane] == first;
    }
    struct cost cost = access_cost(model, access, address);
    unsigned pieces = (access->bytes + piece - 1) / piece;
    sums->lanes += weight * active;
    sums->runs += weight;
    sums->uniform += alike == active ? weight : 0;
    sums->requests += weight * pieces;
    sums->taken += weight * cost.taken;
    sums->ideal += weight * cost.ideal;
    sums->used_bytes += weight * cost.used_bytes;
    if (is_sectored(access) && access->bytes)
        add_shape(sums, model, access, address, cost, weight);
    if (access->space == SPACE_LOCAL && access->kind != ACCESS_ATOMIC && model->banks > 0)
        keep_pattern(traffic, examples, address, weight);

    /* Among equals, the fullest request shows the pattern best. */
    double score = (double)cost.taken - cost.ideal + active / (MAX_LANES + 1.0);
    if (score > examples->worst_score) {
        examples->worst_score = score;
        keep_addresses(traffic, &examples->worst, address);
    }
    examples->runs++;
    examples->walked += first - examples->last_address + model->granule < 2 * model->granule;
    examples->last_address = first;
}

void site_sums_add(struct site_sums *sum, const struct site_sums *part, double scale)
{
    sum->lanes += scale * part->lanes;
    sum->runs += scale * part->runs;
    sum->requests += scale * part->requests;
    sum->taken += scale * part->taken;
    sum->ideal += scale * part->ideal;
    sum->used_bytes += scale * part->used_bytes;
    sum->whole_taken += scale * part->whole_taken;
    sum->whole_ideal += scale * part->whole_ideal;
    sum->pairs += scale * part->pairs;
    sum->apart += scale * part->apart;
    sum->aligned += scale * part->aligned;
    sum->uniform += scale * part->uniform;
}

static void add_block(struct block_sums *sum, const struct block_sums *part, double scale)
{
    sum->lanes += scale * part->lanes;
    sum->runs += scale * part->runs;
    sum->divergent += scale * part->divergent;
    sum->idle += scale * part->idle;
}

static struct site_sums sampled_site(const struct traffic *traffic, size_t site, int left_out)
{
    struct site_sums sum = { 0 };
    for (int fold = 0; fold <= SPARE_FOLD; fold++)
        if (fold == SPARE_FOLD ? sum.lanes == 0 : fold != left_out)
            site_sums_add(&sum, &traffic->sites[fold * traffic->outline->site_count + site], 1);
    return sum;
}

static struct site_sums lone_lane(const struct architecture *model, const struct site *site)
{
    uint64_t address[MAX_LANES] = { 0 };
    for (unsigned lane = 1; lane < MAX_LANES; lane++)
        address[lane] = IDLE_LANE;
    struct cost cost = access_cost(model, site, address);
    return (struct site_sums){ .lanes = 1,
                               .runs = 1,
                               .uniform = 1,
                               .requests = ceil((double)site->bytes / piece_bytes(model, site)),
                               .taken = cost.taken,
                               .ideal = cost.ideal,
                               .used_bytes = cost.used_bytes };
}

struct site_sums estimate_site(const struct traffic *traffic, size_t site, int left_out)
{
    const struct site *access = &traffic->outline->sites[site];
    struct site_sums sample = sampled_site(traffic, site, left_out), whole = { 0 };
    if (sample.lanes == 0)
        sample = lone_lane(traffic->model, access);
    site_sums_add(&whole, &sample,
                  (double)traffic->outline->blocks[access->block].count / sample.lanes);
    return whole;
}

struct block_sums estimate_block(const struct traffic *traffic, int block, int left_out)
{
    struct block_sums sample = { 0 }, whole = { 0 };
    for (int fold = 0; fold <= SPARE_FOLD; fold++)
        if (fold == SPARE_FOLD ? sample.lanes == 0 : fold != left_out)
            add_block(&sample, &traffic->blocks[fold * traffic->outline->block_count + block], 1);
    if (sample.lanes == 0)
        sample = (struct block_sums){ .lanes = 1, .runs = 1 };
    add_block(&whole, &sample, (double)traffic->outline->blocks[block].count / sample.lanes);
    return whole;
}

double traffic_unseen(const struct traffic *traffic)
{
    const struct outline *outline = traffic->outline;
    double all = 0, unseen = 0;
    for (size_t i = 0; i < outline->site_count; i++) {
        const struct site *site = &outline->sites[i];
        double count = is_modelled(site) ? (double)outline->blocks[site->block].count : 0;
        all += count;
        unseen += traffic->examples[i].worst ? 0 : count;
    }
    return all > 0 ? unseen / all : 0;
}

enum total { LOAD_SECTORS, STORE_SECTORS, LOCAL_PASSES, OTHER_PASSES, INSTRUCTIONS, TOTALS };

static void sum_totals(const struct traffic *traffic, int left_out, double totals[TOTALS])
{
    const struct outline *outline = traffic->outline;
    for (size_t i = 0; i < outline->site_count; i++) {
        const struct site *site = &outline->sites[i];
        enum total total = site->kind == ACCESS_LOAD ? LOAD_SECTORS : STORE_SECTORS;
        if (site->space == SPACE_CONSTANT || site->kind == ACCESS_ATOMIC)
            total = OTHER_PASSES;
        else if (site->space == SPACE_LOCAL)
            total = LOCAL_PASSES;
        if (is_modelled(site))
            totals[total] += estimate_site(traffic, i, left_out).taken;
    }
    for (int i = 0; i < (int)outline->block_count; i++)
        totals[INSTRUCTIONS] +=
            estimate_block(traffic, i, left_out).runs * outline->blocks[i].instructions;
}

/* The jackknife: the estimate is made again without each fold in turn. */
double traffic_uncertainty(const struct traffic *traffic, size_t folds)
{
    static const double student_t[FOLDS + 1] = { 0, 0, 12.7, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36 };
    if (folds < 2)
        return NAN;
    folds = folds < FOLDS ? folds : FOLDS;
    double all[TOTALS] = { 0 }, squares[TOTALS] = { 0 }, worst = 0;
    sum_totals(traffic, ALL_FOLDS, all);
    for (size_t fold = 0; fold < folds; fold++) {
        double rest[TOTALS] = { 0 };
        sum_totals(traffic, (int)fold, rest);
        for (int i = 0; i < TOTALS; i++)
            squares[i] += (rest[i] - all[i]) * (rest[i] - all[i]);
    }
    for (int i = 0; i < TOTALS; i++)
        if (all[i] > 0)
            worst = fmax(worst, sqrt(squares[i] * (double)(folds - 1) / (double)folds) / all[i]);
    /* Less than this is rounding, not sampling. */
    return worst < 1e-9 ? 0 : student_t[folds] * worst;
}
