#include "command/analyze/access.h"

#include <inttypes.h>
#include <string.h>

#include "base/progress.h"
#include "base/units.h"
#include "command/analyze/access_trace.h"
#include "command/analyze/model_file.h"
#include "command/analyze/resources.h"
#include "launch/mention.h"
#include "model/traffic_record.h"
#include "rewrite/loops.h"

/* A sample that misses less of the accesses than this gets no note. */
static const double notable_miss = 0.005;

bool check_model(const struct device *device, const struct target *target, string_list *macros,
                 struct arena *arena, clroof_error *error)
{
    architecture_list models;
    struct hardware hardware = { device_facts(device) };
    if (target ? !model_of_target(&models, target, NAN, arena, error)
               : !models_choose(&models, device_options(device)->model, &hardware, arena, error))
        return false;
    *macros = models.items->native ? (string_list){ 0 } : models.items->macros;
    return true;
}

static bool choose_models(struct analysis *analysis, architecture_list *models, clroof_error *error)
{
    const struct resources *compiled = analysis->kernel->resources;
    if (!analysis->target->present)
        return model_of_target(models, analysis->target, compiled ? compiled->lanes : NAN,
                               &analysis->arena, error);
    struct call_resources resources = { 0 };
    if (analysis->run.call)
        device_resources(analysis->run.device, analysis->run.call, &resources, error);
    struct hardware hardware = { device_facts(analysis->run.device), own_roof(analysis),
                                 resources.lanes > 0 ? resources.lanes : resources.group_multiple };
    return models_choose(models, analysis->options->model, &hardware, &analysis->arena, error);
}

static bool has_foreign_groups(const struct run *run, const struct architecture *model)
{
    return !model->native && !run->plan.range.local[0];
}

/* The counts hold for groups of any shape, unless the kernel can tell. */
static void shape_groups(struct traffic *traffic, const struct run *run)
{
    const struct range *range = &run->plan.range;
    for (unsigned i = 0; i < 3; i++)
        traffic->global[i] = i < range->dimensions ? range->global[i] : 1;
    memcpy(traffic->local, run->local, sizeof run->local);
    if (has_foreign_groups(run, traffic->model) && !run->outline.knows_groups)
        architecture_group_shape(traffic->model, device_facts(run->device), traffic->global,
                                 traffic->local);
    traffic->groups = range_product(range, range->global) / range_product(range, traffic->local);
}

static bool is_reshaped(const struct traffic *traffic, const struct run *run)
{
    return memcmp(traffic->local, run->local, sizeof run->local) != 0;
}

static char *shape_text(const struct run *run, const uint64_t *local)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < run->plan.range.dimensions; i++)
        g_string_append_printf(text, "%s%" PRIu64, i ? "x" : "", local[i]);
    return g_string_free(text, FALSE);
}

/* Says where what the device did is no guide to a model that is not its own. */
static void note_foreign(struct analysis *analysis, const struct traffic *traffic)
{
    const struct run *run = &analysis->run;
    const char *name = traffic->model->name;
    g_autofree char *own = shape_text(run, run->local), *taken = shape_text(run, traffic->local);
    if (is_reshaped(traffic, run))
        ANALYSIS_NOTE(analysis,
                      "No local size is given, so the `%s` model takes groups of %s, as a GPU "
                      "would; this device took %s.",
                      name, taken, own);
    else if (has_foreign_groups(run, traffic->model) && run->outline.knows_groups)
        ANALYSIS_NOTE(analysis,
                      "The kernel depends on its groups, so the `%s` model keeps this device's "
                      "choice of %s. Give the local size that you would use there.",
                      name, own);
    if (!isnan(analysis->kernel->access->retries))
        ANALYSIS_NOTE(analysis,
                      "Atomics answered in this device's order, which is not that of the `%s` "
                      "model. The branches and addresses that they decide give no findings.",
                      name);
}

static bool tests_macros(const struct run *run, const struct architecture *model)
{
    LIST_EACH (macro, &model->macros)
        if (!run->program.spirv && text_mentions(run->program.text, *macro))
            return true;
    return false;
}

static void note_limits(struct analysis *analysis, const traffic_list *traffic)
{
    double missed = traffic_missed(traffic->items);
    if (traffic->items->cut)
        ANALYSIS_NOTE(analysis, "Some work-items' logs did not fit, so the access figures lean "
                                "towards the start of the kernel.");
    else if (missed > notable_miss)
        ANALYSIS_NOTE(analysis,
                      "%s of the accesses are made by work-groups unlike any that were sampled, "
                      "so their cost is a guess.",
                      show_percent(missed).s);
    if (traffic->count > 1 && tests_macros(&analysis->run, traffic->items->model))
        ANALYSIS_NOTE(analysis, "The source tests vendors' macros, and every model here saw this "
                                "device's. Name one model to see its vendor's code.");
    const struct traffic *foreign = traffic->items + traffic->items->model->native;
    if (foreign < traffic->items + traffic->count)
        note_foreign(analysis, foreign);
}

static void describe_access(struct analysis *analysis, const traffic_list *traffic)
{
    struct arena *arena = analysis->kept;
    const struct traffic *first = traffic->items;
    struct access_summary *access = analysis->kernel->access = RECORD_NEW(arena, access_summary);
    access->totals = traffic_totals(first, arena);
    access->groups = (double)first->groups;
    access->sampled_groups = (double)traffic_sampled(first);
    access->retries = retry_factor(first->outline);
    if (first->model->native || isnan(access->retries))
        access->uncertainty = traffic_uncertainty(first);
    for (unsigned i = 0; i < analysis->run.plan.range.dimensions; i++)
        if (is_reshaped(first, &analysis->run))
            LIST_ADD(arena, &access->local, first->local[i]);
    for (size_t i = 0; traffic->count > 1 && i < traffic->count; i++)
        LIST_ADD(arena, &access->models, traffic_totals(&traffic->items[i], arena));
    traffic_add_sites(access, first, arena);
    traffic_add_lines(&analysis->kernel->lines, first, arena);
}

bool analyze_access(struct analysis *analysis, clroof_error *error)
{
    progress(analysis->options, "tracing accesses");
    struct run *run = &analysis->run;
    struct arena *arena = &analysis->arena;
    architecture_list models;
    if (!choose_models(analysis, &models, error))
        return false;
    traffic_list traffic = { arena_array(arena, models.count, sizeof *traffic.items),
                             models.count };
    for (size_t i = 0; i < traffic.count; i++) {
        traffic.items[i] = traffic_start(&run->outline, &models.items[i], arena);
        shape_groups(&traffic.items[i], run);
    }
    if (!analysis->target->present || models.items->native)
        find_occupancy(analysis, traffic.items->local, models.items->lanes);
    clroof_error problem;
    for (size_t i = 0; i < traffic.count; i++) {
        if (traffic_sampled(&traffic.items[i]))
            continue;
        handle trace = access_trace(run, &traffic.items[i], traffic.count - i, &problem);
        analysis->trace = i == 0 ? trace : analysis->trace;
        if (!trace) {
            ANALYSIS_NOTE(analysis, "There is no access analysis, and so no findings: %.300s",
                          problem.message);
            return true;
        }
    }
    describe_access(analysis, &traffic);
    note_limits(analysis, &traffic);
    analysis->models = models;
    analysis->traffic = traffic;
    return true;
}
