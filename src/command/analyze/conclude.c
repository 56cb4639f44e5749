#include "command/analyze/conclude.h"

#include <math.h>

#include "model/ceilings.h"
#include "model/roofline.h"
#include "run/counting.h"

static void put_sizes(json_t *object, const char *key, const uint64_t *sizes, unsigned count)
{
    json_t *list = put_list(object, key);
    for (unsigned i = 0; i < count && sizes[0]; i++)
        json_array_append_new(list, json_integer((json_int_t)sizes[i]));
}

void describe_launch(struct analysis *analysis)
{
    const struct range *range = &analysis->run.plan.range;
    json_t *launch = put_object(analysis->entry, "launch");
    put_string(launch, "source", analysis->run.program.files[0].path);
    put_string(launch, "options", analysis->run.program.options);
    put_sizes(launch, "global", range->global, range->dimensions);
    put_sizes(launch, "local", analysis->run.local, range->dimensions);
    put_flag(launch, "local_given", range->local[0] != 0);
    json_t *args = put_list(launch, "args"), *sources = put_list(analysis->entry, "sources");
    for (size_t i = 0; i < analysis->run.plan.arg_count; i++) {
        const struct plan_arg *arg = &analysis->run.plan.args[i];
        json_t *entry = append_object(args);
        put_string(entry, "name", arg->param->name);
        put_integer(
            entry, "bytes",
            (int64_t)analysis->run.plan.args[arg->same_as >= 0 ? (size_t)arg->same_as : i].bytes);
        put_flag(entry, "inferred", size_is_inferred(arg));
    }
    for (size_t i = 0; i < analysis->run.program.file_count; i++) {
        json_t *source = append_object(sources);
        put_string(source, "file", analysis->run.program.files[i].path);
        put_string(source, "text", analysis->run.program.files[i].text);
    }
}

void describe_work(struct analysis *analysis)
{
    const struct outline *outline = &analysis->run.outline;
    struct counts total = work_total(outline);
    json_t *work = put_object(analysis->entry, "work");
    json_t *steering = put_list(analysis->entry, "depends_on_data");
    uint64_t footprint = 0;
    for (size_t i = 0; i < outline->object_count; i++) {
        const struct object *object = &outline->objects[i];
        footprint += object->touched_bytes;
        if (object->steers && object->param >= 0 && object->space != SPACE_LOCAL &&
            analysis->run.plan.args[object->param].random)
            json_array_append_new(steering, json_text(object->name));
    }
    work_put(work, &total);
    put_integer(work, "footprint_bytes", (int64_t)footprint);
    put(analysis->entry, "lines", work_lines(outline));
}

/* Images have no marks, so each is taken to be touched once, as far as its accesses go. */
static double image_bytes(const struct outline *outline, size_t image)
{
    double bytes = 0;
    for (const struct site *site = outline->sites; site < outline->sites + outline->site_count;
         site++)
        if (site->object == (int)image)
            bytes += (double)outline->blocks[site->block].count * site->bytes;
    return fmin(bytes, (double)outline->objects[image].bytes);
}

static struct load load_of(const struct analysis *analysis, const struct counts *work)
{
    struct load load = { work, analysis->run.plan.flops, 0,
                         0,    analysis->timings.full,   analysis->options->cold };
    for (size_t i = 0; work && i < analysis->run.outline.object_count; i++) {
        const struct object *object = &analysis->run.outline.objects[i];
        double image = object->space == SPACE_IMAGE ? image_bytes(&analysis->run.outline, i) : 0;
        load.moved_bytes += (double)(object->read_line_bytes + object->written_line_bytes) + image;
        load.resident_bytes += (double)object->resident_bytes + image;
    }
    for (size_t i = 0; !work && i < analysis->run.plan.arg_count; i++)
        if (owns_memory(&analysis->run.plan.args[i]))
            load.resident_bytes += (double)analysis->run.plan.args[i].bytes;
    if (!work || !isnan(analysis->run.plan.bytes))
        load.moved_bytes = analysis->run.plan.bytes;
    return load;
}

static void describe_transfer(struct analysis *analysis)
{
    double to_device = 0, from_device = 0;
    for (size_t i = 0; i < analysis->run.outline.object_count; i++) {
        const struct object *object = &analysis->run.outline.objects[i];
        if (object->param < 0 || !owns_memory(&analysis->run.plan.args[object->param]))
            continue;
        to_device += object->read ? (double)object->bytes : 0;
        from_device += object->written ? (double)object->bytes : 0;
    }
    json_t *transfer = put_object(analysis->entry, "transfer");
    put_integer(transfer, "to_device_bytes", (int64_t)to_device);
    put_integer(transfer, "from_device_bytes", (int64_t)from_device);
    put_number(transfer, "seconds",
               ceilings_transfer_seconds(analysis->roof, to_device, from_device));
}

/* A CPU needs a group for each core. A GPU needs several waves on each unit to hide latency. */
static bool is_underfilled(const struct analysis *analysis)
{
    const struct range *range = &analysis->run.plan.range;
    double units = get_number(device_facts_json(analysis->run.device), "compute_units");
    double items = (double)range_product(range, range->global);
    if (analysis->run.local[0] && items / (double)range_product(range, analysis->run.local) < units)
        return true;
    return !device_is(analysis->run.device, DEVICE_CPU) && items < 256 * units;
}

/* A better layout would move only the bytes that are used, and compilers fold index arithmetic. */
static double least_seconds(const struct analysis *analysis, const json_t *roofline)
{
    double used = 0;
    for (size_t i = 0; i < analysis->run.outline.object_count; i++)
        used += (double)analysis->run.outline.objects[i].touched_bytes;
    double computing_s = get_number(roofline, "operations") / get_number(roofline, "mix_peak");
    return fmax(used / get_number(roofline, "levels.0.peak"),
                same(get_string(roofline, "kind"), "int32") ? NAN : computing_s);
}

void conclude(struct analysis *analysis)
{
    struct counts work =
        analysis->run.rewriter ? work_total(&analysis->run.outline) : (struct counts){ 0 };
    struct load load = load_of(analysis, analysis->run.rewriter ? &work : NULL);
    json_t *roofline = analysis->roof ? roofline_place(&load, analysis->roof) : NULL;
    put(analysis->entry, "roofline", roofline);
    if (analysis->roof && analysis->run.rewriter)
        describe_transfer(analysis);

    /* Another device's ceilings say nothing about a time taken here. */
    const json_t *own = get_flag(roofline, "projected") ? NULL : roofline;
    struct verdict_facts facts = {
        .times = analysis->timings,
        .launch_s = own ? get_number(analysis->roof, "launch_s") : NAN,
        .global_share = get_number(own, "levels.0.share"),
        .local_share = get_number(roofline_level(own, "local"), "share"),
        .compute_share = get_number(own, "rate") / get_number(own, "mix_peak"),
        .least_s = least_seconds(analysis, own),
        .cached = roofline_level(own, "cache") != NULL,
        .uses_local = work.loaded[SPACE_LOCAL] + work.stored[SPACE_LOCAL] > 0,
        .idle = analysis->run.rewriter &&
                analysis->run.outline.site_count + analysis->run.outline.tally_count == 0,
        .underfilled = is_underfilled(analysis),
        .chained_share = work.loads ? (double)work.chained_loads / (double)work.loads : 0,
    };
    put(analysis->entry, "verdict", verdict_of(&facts));
}
