#include "model/facts.h"

struct launch_facts facts_of_launch(const struct evidence *evidence)
{
    const struct outline *outline = evidence->traffic->outline;
    struct launch_facts facts = { .model = evidence->traffic->model,
                                  .place = outline->place,
                                  .groups = evidence->groups,
                                  .group_items = evidence->group_items,
                                  .compute_units = evidence->compute_units,
                                  .times = evidence->times,
                                  .launch_s = evidence->launch_s };
    for (size_t i = 0; i < outline->block_count; i++)
        facts.loops |= outline->blocks[i].loop_depth > 0;
    for (size_t i = 0; i < outline->site_count; i++) {
        const struct site *site = &outline->sites[i];
        double bytes = (double)outline->blocks[site->block].count * site->bytes;
        if (site->space == SPACE_GLOBAL || site->space == SPACE_IMAGE)
            *(site->kind == ACCESS_LOAD ? &facts.item_load_bytes : &facts.item_store_bytes) +=
                bytes / (facts.groups * facts.group_items);
    }
    return facts;
}

struct branch_facts facts_of_branch(const struct traffic *traffic, struct place place)
{
    const struct outline *outline = traffic->outline;
    struct branch_facts facts = { .model = traffic->model, .place = place };
    double lane_time = 0;
    for (int i = 0; i < (int)outline->block_count; i++) {
        const struct block *block = &outline->blocks[i];
        struct block_sums sums = estimate_block(traffic, i, ALL_FOLDS);
        lane_time += sums.runs * block->instructions * traffic->model->lanes;
        bool branches = block->successor_count >= (sums.divergent > 0 ? 1 : 2);
        if (!branches || !on_one_line(block->branch, place))
            continue;
        facts.runs += sums.runs;
        facts.divergent += sums.divergent;
        facts.idle += sums.idle;
        for (size_t j = 0; sums.divergent > 0 && j < block->successor_count; j++)
            facts.ends_loop |= outline->blocks[block->successors[j]].loop_depth < block->loop_depth;
    }
    facts.idle_share = facts.idle / lane_time;
    return facts;
}

struct line_facts facts_of_line(const struct evidence *evidence, struct place place)
{
    const struct outline *outline = evidence->traffic->outline;
    struct line_facts facts = { place,
                                source_from_line(evidence->sources, place.file, place.line) };
    for (size_t i = 0; i < outline->tally_count; i++) {
        const uint64_t *each = outline->tallies[i].operations;
        double count = (double)outline->blocks[outline->tallies[i].block].count;
        for (int operation = 0; operation < OPERATION_COUNT; operation++)
            facts.all_operations += count * (double)each[operation];
        if (!on_one_line(outline->tallies[i].place, place))
            continue;
        facts.widened += count * (double)each[OP_WIDEN];
        facts.narrowed += count * (double)each[OP_NARROW];
        facts.double_operations +=
            count * (double)(each[OP_FP64] + 2 * each[OP_FP64_FMA] + each[OP_FP64_DIVIDE]);
    }
    return facts;
}
