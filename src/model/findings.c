/* The list of findings, and the facts for the rules in rules_work.c. */
#include "model/findings.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

const char *source_line(const json_t *sources, const char *file, int64_t line)
{
    size_t i;
    const json_t *source;
    json_array_foreach (sources, i, source) {
        if (line < 1 || !same(get_string(source, "file"), file))
            continue;
        const char *text = get_string(source, "text");
        for (; line > 1 && *text; line--) {
            text += strcspn(text, "\n");
            text += *text != '\0';
        }
        return text;
    }
    return "";
}

static void add_model(json_t *finding, const struct architecture *model)
{
    json_t *names = put_list(finding, "models");
    if (!same(json_string_value(json_array_get(names, json_array_size(names) - 1)), model->name))
        json_array_append_new(names, json_text(model->name));
}

json_t *finding_append(json_t *findings, const char *rule, const struct finding *finding,
                       const struct architecture *model, const char *object)
{
    size_t i;
    json_t *entry;
    json_array_foreach (findings, i, entry) {
        bool here = get_integer(entry, "line") == finding->place.line &&
                    same(get_string(entry, "file"), finding->place.file);
        if (same(get_string(entry, "rule"), rule) &&
            (object ? same(get_string(entry, "object"), object) : here)) {
            add_model(entry, model);
            return NULL;
        }
    }
    entry = append_object(findings);
    put_string(entry, "rule", rule);
    put_string(entry, "severity", "warning");
    put_string(entry, "file", finding->place.file);
    put_integer(entry, "line", finding->place.line);
    put_integer(entry, "column", finding->place.column);
    add_model(entry, model);
    put_string(entry, "object", object);
    put_number(entry, "speedup", NAN);
    put_number(entry, "fixed_s", NAN);
    put_string(entry, "message", finding->message);
    put_list(entry, "notes");
    if (*finding->note)
        put_note(entry, "%s", finding->note);
    put_string(entry, "help", finding->help);
    put_number(entry, "share", finding->share);
    return entry;
}

static void check_launch(json_t *findings, const struct evidence *evidence)
{
    static const struct {
        const char *name;
        bool (*applies)(const struct launch_facts *, struct finding *);
    } rules[] = { { "few-groups", few_groups },
                  { "wasted-lanes", wasted_lanes },
                  { "little-work", little_work } };
    const struct outline *outline = evidence->traffic->outline;
    struct launch_facts facts = { .model = evidence->traffic->model,
                                  .place = outline->place,
                                  .groups = evidence->groups,
                                  .group_items = evidence->group_items,
                                  .compute_units = evidence->compute_units,
                                  .time_s = evidence->time_s,
                                  .empty_s = evidence->empty_s,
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
    struct finding finding;
    for (size_t i = 0; i < COUNT(rules); i++)
        if (rules[i].applies(&facts, &finding))
            finding_append(findings, rules[i].name, &finding, facts.model, NULL);
}

static bool same_line(const struct place *a, const struct place *b)
{
    return a->line == b->line && same(a->file, b->file);
}

/* The branches of one line count as one: a loop's guard and its latch, or unrolled copies. */
static struct branch_facts branches_at(const struct traffic *traffic, const struct place *place,
                                       double lane_time)
{
    const struct outline *outline = traffic->outline;
    struct branch_facts facts = { .model = traffic->model, .place = *place };
    for (int i = 0; i < (int)outline->block_count; i++) {
        const struct block *block = &outline->blocks[i];
        if (block->successor_count == 0 || !same_line(&block->branch, place))
            continue;
        struct block_sums sums = estimate_block(traffic, i, ALL_FOLDS);
        if (block->successor_count < 2 && sums.divergent == 0)
            continue;
        facts.runs += sums.runs;
        facts.divergent += sums.divergent;
        facts.idle += sums.idle;
        facts.idle_share += sums.idle / lane_time;
        for (size_t j = 0; sums.divergent > 0 && j < block->successor_count; j++)
            facts.ends_loop |= outline->blocks[block->successors[j]].loop_depth < block->loop_depth;
    }
    return facts;
}

static void check_branches(json_t *findings, const struct traffic *traffic)
{
    const struct outline *outline = traffic->outline;
    double lane_time = 0;
    for (int i = 0; i < (int)outline->block_count; i++)
        lane_time += estimate_block(traffic, i, ALL_FOLDS).runs * outline->blocks[i].instructions *
                     traffic->model->lanes;
    for (int i = 0; i < (int)outline->block_count; i++) {
        if (estimate_block(traffic, i, ALL_FOLDS).divergent == 0)
            continue;
        struct branch_facts facts = branches_at(traffic, &outline->blocks[i].branch, lane_time);
        struct finding finding;
        if (divergence(&facts, &finding))
            finding_append(findings, "divergence", &finding, traffic->model, NULL);
    }
}

static struct line_facts arithmetic_at(const struct evidence *evidence, const struct place *place)
{
    const struct outline *outline = evidence->traffic->outline;
    struct line_facts facts = { *place, source_line(evidence->sources, place->file, place->line) };
    for (size_t i = 0; i < outline->tally_count; i++) {
        const uint64_t *each = outline->tallies[i].operations;
        double count = (double)outline->blocks[outline->tallies[i].block].count;
        for (int operation = 0; operation < OPERATION_COUNT; operation++)
            facts.all_operations += count * (double)each[operation];
        if (!same_line(&outline->tallies[i].place, place))
            continue;
        facts.widened += count * (double)each[OP_WIDEN];
        facts.narrowed += count * (double)each[OP_NARROW];
        facts.double_operations +=
            count * (double)(each[OP_FP64] + 2 * each[OP_FP64_FMA] + each[OP_FP64_DIVIDE]);
    }
    return facts;
}

static void check_arithmetic(json_t *findings, const struct evidence *evidence)
{
    const struct outline *outline = evidence->traffic->outline;
    for (size_t i = 0; i < outline->tally_count; i++) {
        if (!outline->tallies[i].operations[OP_NARROW])
            continue;
        struct line_facts facts = arithmetic_at(evidence, &outline->tallies[i].place);
        struct finding finding;
        if (accidental_double(&facts, &finding))
            finding_append(findings, "accidental-double", &finding, evidence->traffic->model, NULL);
    }
}

void findings_add(json_t *findings, const struct evidence *evidence)
{
    findings_add_access(findings, evidence);
    check_branches(findings, evidence->traffic);
    check_launch(findings, evidence);
    check_arithmetic(findings, evidence);
}

static double rank_of(const json_t *finding)
{
    double speedup = get_number(finding, "speedup");
    double share = fmin(1, fmax(0, get_number(finding, "share")));
    return speedup >= LEAST_GAIN ? 2 + speedup : isnan(speedup) ? 1 + share : share;
}

void findings_rank(json_t *findings)
{
    for (size_t i = 1; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        size_t at = i;
        while (at > 0 && rank_of(json_array_get(findings, at - 1)) < rank_of(finding))
            at--;
        if (at < i && json_array_insert(findings, at, finding) == 0)
            json_array_remove(findings, i + 1);
    }
}
