/* Handing what was measured to the models, and their answers to the result. */
#include <math.h>

#include "command/analyze/study.h"
#include "model/ceilings.h"
#include "model/roofline.h"

static void put_sizes(json_t *object, const char *key, const uint64_t *sizes, unsigned count)
{
    json_t *list = put_list(object, key);
    for (unsigned i = 0; i < count && sizes[0]; i++)
        json_array_append_new(list, json_integer((json_int_t)sizes[i]));
}

void describe_launch(struct study *study)
{
    const struct range *range = &study->plan.range;
    json_t *launch = put_object(study->entry, "launch");
    put_string(launch, "source", study->program.files[0].path);
    put_string(launch, "options", study->program.options);
    put_sizes(launch, "global", range->global, range->dimensions);
    put_sizes(launch, "local", study->local, range->dimensions);
    put_flag(launch, "local_given", range->local[0] != 0);
    json_t *args = put_list(launch, "args"), *sources = put_list(study->entry, "sources");
    for (size_t i = 0; i < study->plan.arg_count; i++) {
        const struct plan_arg *arg = &study->plan.args[i];
        json_t *entry = append_object(args);
        put_string(entry, "name", arg->param->name);
        put_integer(entry, "bytes",
                    (int64_t)study->plan.args[arg->same_as >= 0 ? (size_t)arg->same_as : i].bytes);
        put_flag(entry, "inferred", size_is_inferred(arg));
    }
    for (size_t i = 0; i < study->program.file_count; i++) {
        json_t *source = append_object(sources);
        put_string(source, "file", study->program.files[i].path);
        put_string(source, "text", study->program.files[i].text);
    }
}

void describe_work(struct study *study)
{
    const struct outline *outline = &study->outline;
    struct work total = work_total(outline);
    json_t *work = put_object(study->entry, "work");
    json_t *steering = put_list(study->entry, "depends_on_data");
    uint64_t footprint = 0;
    for (size_t i = 0; i < outline->object_count; i++) {
        const struct object *object = &outline->objects[i];
        footprint += object->touched_bytes;
        if (object->steers && object->param >= 0 && object->space != SPACE_LOCAL &&
            study->plan.args[object->param].random)
            json_array_append_new(steering, json_text(object->name));
    }
    work_put(work, &total);
    put_integer(work, "footprint_bytes", (int64_t)footprint);
    put(study->entry, "lines", work_lines(outline));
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

static struct load load_of(const struct study *study, const struct work *work)
{
    struct load load = { work, study->plan.flops, 0, 0, study->timings.full, study->options->cold };
    for (size_t i = 0; work && i < study->outline.object_count; i++) {
        const struct object *object = &study->outline.objects[i];
        double image = object->space == SPACE_IMAGE ? image_bytes(&study->outline, i) : 0;
        load.moved_bytes += (double)(object->read_line_bytes + object->written_line_bytes) + image;
        load.resident_bytes += (double)object->resident_bytes + image;
    }
    for (size_t i = 0; !work && i < study->plan.arg_count; i++)
        if (owns_memory(&study->plan.args[i]))
            load.resident_bytes += (double)study->plan.args[i].bytes;
    if (!work || !isnan(study->plan.bytes))
        load.moved_bytes = study->plan.bytes;
    return load;
}

static void describe_transfer(struct study *study)
{
    double to_device = 0, from_device = 0;
    for (size_t i = 0; i < study->outline.object_count; i++) {
        const struct object *object = &study->outline.objects[i];
        if (object->param < 0 || !owns_memory(&study->plan.args[object->param]))
            continue;
        to_device += object->read ? (double)object->bytes : 0;
        from_device += object->written ? (double)object->bytes : 0;
    }
    json_t *transfer = put_object(study->entry, "transfer");
    put_integer(transfer, "to_device_bytes", (int64_t)to_device);
    put_integer(transfer, "from_device_bytes", (int64_t)from_device);
    put_number(transfer, "seconds", ceilings_transfer_seconds(study->roof, to_device, from_device));
}

/* A CPU needs a group for each core. A GPU needs several waves on each unit to hide latency. */
static bool is_underfilled(const struct study *study)
{
    const struct range *range = &study->plan.range;
    double units = get_number(device_facts(study->device), "compute_units");
    double items = (double)range_product(range, range->global);
    if (study->local[0] && items / (double)range_product(range, study->local) < units)
        return true;
    return !device_is(study->device, "cpu") && items < 256 * units;
}

/* A better layout would move only the bytes that are used, and compilers fold index arithmetic. */
static double least_seconds(const struct study *study, const json_t *roofline)
{
    double used = 0;
    for (size_t i = 0; i < study->outline.object_count; i++)
        used += (double)study->outline.objects[i].touched_bytes;
    double computing_s = get_number(roofline, "operations") / get_number(roofline, "mix_peak");
    return fmax(used / get_number(roofline, "levels.0.peak"),
                same(get_string(roofline, "kind"), "int32") ? NAN : computing_s);
}

void conclude(struct study *study)
{
    struct work work = study->rewriter ? work_total(&study->outline) : (struct work){ 0 };
    struct load load = load_of(study, study->rewriter ? &work : NULL);
    json_t *roofline = study->roof ? roofline_place(&load, study->roof) : NULL;
    put(study->entry, "roofline", roofline);
    if (study->roof && study->rewriter)
        describe_transfer(study);

    /* Another device's ceilings say nothing about a time taken here. */
    const json_t *own = get_flag(roofline, "projected") ? NULL : roofline;
    struct verdict_facts facts = {
        .times = study->timings,
        .launch_s = own ? get_number(study->roof, "launch_s") : NAN,
        .global_share = get_number(own, "levels.0.share"),
        .local_share = get_number(roofline_level(own, "local"), "share"),
        .compute_share = get_number(own, "rate") / get_number(own, "mix_peak"),
        .least_s = least_seconds(study, own),
        .cached = roofline_level(own, "cache") != NULL,
        .uses_local = work.loaded[SPACE_LOCAL] + work.stored[SPACE_LOCAL] > 0,
        .idle = study->rewriter && study->outline.site_count + study->outline.tally_count == 0,
        .underfilled = is_underfilled(study),
        .chained_share = work.loads ? (double)work.chained_loads / (double)work.loads : 0,
    };
    put(study->entry, "verdict", verdict_of(&facts));
}
