/* The facts for the rules in rules_access.c. A fault gives one finding for each object, at its
 * worst line, since the fix is a change to that object's layout. */
#include <stdlib.h>

#include "base/text.h"
#include "base/units.h"
#include "model/findings.h"
#include "model/request.h"

enum { MAX_OTHER_LINES = 8 };

struct survey {
    const struct evidence *evidence;
    const struct outline *outline;
    struct site_facts *facts; /* for each site */
    double *excess;           /* for each site, under the rule in hand */
    double total;             /* the kernel's sectors and passes */
    double global_total;
};

static uint64_t first_address(const struct traffic *traffic, size_t site)
{
    const uint64_t *address = traffic->examples[site].worst;
    for (unsigned lane = 0; address && lane < traffic->model->lanes; lane++)
        if (address[lane] != IDLE_LANE)
            return address[lane];
    return IDLE_LANE;
}

static unsigned partner_bytes(const struct traffic *traffic, size_t index, int64_t stride)
{
    const struct outline *outline = traffic->outline;
    const struct site *site = &outline->sites[index];
    uint64_t own = first_address(traffic, index);
    unsigned bytes = 0;
    for (size_t i = 0; i < outline->site_count; i++)
        if (outline->sites[i].block == site->block && outline->sites[i].kind == site->kind &&
            outline->sites[i].object == site->object &&
            llabs((int64_t)(first_address(traffic, i) - own)) < llabs(stride))
            bytes += outline->sites[i].bytes;
    return bytes;
}

static void add_object_facts(struct site_facts *facts, const struct evidence *evidence)
{
    const struct outline *outline = evidence->traffic->outline;
    int object = facts->site->object;
    /* Neighbours a megabyte apart are hardly rows of a matrix. */
    bool patternless = !facts->stride || llabs(facts->stride) > 1 << 20;
    for (size_t i = 0; i < outline->site_count; i++) {
        const struct site *other = &outline->sites[i];
        double count = (double)outline->blocks[other->block].count;
        facts->indirect |= patternless && other->steers && other < facts->site;
        if (other->object != object || other->kind != facts->site->kind)
            continue;
        facts->runs_per_item += count / (evidence->groups * evidence->group_items);
        if (facts->object->touched_bytes)
            facts->launch_reuse += count * other->bytes / (double)facts->object->touched_bytes;
    }
    if (object >= 0 && evidence->reuse[object].distinct > 0)
        facts->group_reuse = evidence->reuse[object].loads / evidence->reuse[object].distinct;
}

static struct site_facts facts_of_site(const struct evidence *evidence, size_t index)
{
    static const struct object varying = { .name = "a pointer", .param = -1 };
    const struct traffic *traffic = evidence->traffic;
    const struct outline *outline = traffic->outline;
    const struct site *site = &outline->sites[index];
    const struct site_examples *examples = &traffic->examples[index];
    struct site_facts facts = {
        .model = traffic->model,
        .site = site,
        .object = site->object < 0 ? &varying : &outline->objects[site->object],
        .sums = estimate_site(traffic, index, ALL_FOLDS),
        .walks =
            outline->blocks[site->block].loop_depth > 0 && examples->walked * 5 > examples->runs,
    };
    if (examples->worst && site->bytes) {
        struct request request = { site->kind, site->bytes, examples->worst };
        facts.stride = lane_spacing(traffic->model, &request).stride;
        facts.partner_bytes = partner_bytes(traffic, index, facts.stride);
    }
    add_object_facts(&facts, evidence);
    return facts;
}

static bool at_fault(const struct survey *survey, size_t site, int object)
{
    return survey->outline->sites[site].object == object && survey->excess[site] > 0;
}

static void note_other_lines(json_t *entry, const struct survey *survey, int object)
{
    const struct outline *outline = survey->outline;
    struct text lines = { 0 };
    int count = 0;
    for (int last = 0; count < MAX_OTHER_LINES; count++) {
        int next = 0;
        for (size_t i = 0; i < outline->site_count; i++) {
            const struct place *place = &outline->sites[i].place;
            if (at_fault(survey, i, object) && place->line > last &&
                (!next || place->line < next) && place->line != get_integer(entry, "line") &&
                same(place->file, get_string(entry, "file")))
                next = place->line;
        }
        if (!next)
            break;
        text_printf(&lines, "%s%d", count ? ", " : "", next);
        last = next;
    }
    if (count)
        put_note(entry, "also on line%s %s", count > 1 ? "s" : "", text_view(&lines));
    text_free(&lines);
}

static json_t *remedy_json(const struct survey *survey, int object, struct padding padding)
{
    json_t *remedy = json_pack("{si}", "object", object);
    if (padding.pad_bytes) {
        put_integer(remedy, "row_bytes", (int64_t)padding.row_bytes);
        put_integer(remedy, "pad_bytes", (int64_t)padding.pad_bytes);
        return remedy;
    }
    bool tile = true;
    for (size_t i = 0; i < survey->outline->site_count; i++) {
        if (!at_fault(survey, i, object))
            continue;
        const struct site_facts *facts = &survey->facts[i];
        int64_t stride = llabs(facts->stride), bytes = facts->site->bytes;
        bool transposes = facts->site->space == SPACE_GLOBAL && !facts->indirect &&
                          stride > bytes && !(stride % bytes);
        json_t *site = append_object(put_list(remedy, "sites"));
        put_integer(site, "site", (int64_t)i);
        put_integer(site, "stride", transposes ? stride : 0);
        tile = tile && transposes && wants_tile(facts);
    }
    put_flag(remedy, "tile", tile);
    return remedy;
}

/* Returns the fault's excess. */
static double gather_fault(struct fault *fault, const struct survey *survey, int object)
{
    double excess = 0, most = 0;
    for (size_t i = 0; i < survey->outline->site_count; i++) {
        if (!at_fault(survey, i, object))
            continue;
        const struct site_facts *facts = &survey->facts[i];
        excess += survey->excess[i];
        site_sums_add(&fault->sums, &facts->sums, 1);
        fault->loads |= facts->site->kind == ACCESS_LOAD;
        fault->stores |= facts->site->kind != ACCESS_LOAD;
        if (survey->excess[i] > most) {
            most = survey->excess[i];
            fault->worst = *facts;
        }
    }
    return excess;
}

static void report_object(json_t *findings, const struct survey *survey,
                          const struct access_rule *rule, int object)
{
    struct fault fault = { 0 };
    double excess = gather_fault(&fault, survey, object);
    const struct site_facts *worst = &fault.worst;
    if (!worst->site)
        return;
    double total = is_sectored(worst->site) ? survey->global_total : survey->total;
    if (excess < rule->least_share * total)
        return;
    if (rule->remedy == REMEDY_UNCONFLICT && object >= 0)
        fault.padding = padding_find(survey->evidence->traffic, object, llabs(worst->stride));
    struct finding finding = { worst->site->place, excess / survey->total };
    rule->describe(&fault, &finding);
    json_t *entry = finding_append(findings, rule->name, &finding, worst->model,
                                   object < 0 ? NULL : worst->object->name);
    if (!entry)
        return;
    note_other_lines(entry, survey, object);
    if (finding.share < 0.05)
        put_note(entry, "it is only ~%s of the kernel's memory traffic",
                 show_percent(finding.share).s);
    if (rule->remedy != REMEDY_NONE && object >= 0)
        put(entry, "remedy", remedy_json(survey, object, fault.padding));
}

static void apply_rules(json_t *findings, struct survey *survey)
{
    const struct outline *outline = survey->outline;
    for (size_t i = 0; i < outline->site_count; i++) {
        survey->facts[i] = facts_of_site(survey->evidence, i);
        survey->total += survey->facts[i].sums.taken;
        survey->global_total += is_sectored(&outline->sites[i]) ? survey->facts[i].sums.taken : 0;
    }
    for (const struct access_rule *rule = access_rules; rule->name; rule++) {
        for (size_t i = 0; i < outline->site_count; i++)
            survey->excess[i] = rule->excess(&survey->facts[i]);
        for (int object = -1; object < (int)outline->object_count; object++)
            report_object(findings, survey, rule, object);
    }
}

void findings_add_access(json_t *findings, const struct evidence *evidence)
{
    const struct outline *outline = evidence->traffic->outline;
    struct survey survey = { .evidence = evidence,
                             .outline = outline,
                             .facts = calloc(outline->site_count + 1, sizeof *survey.facts),
                             .excess = calloc(outline->site_count + 1, sizeof *survey.excess) };
    if (survey.facts && survey.excess)
        apply_rules(findings, &survey);
    free(survey.facts);
    free(survey.excess);
}
