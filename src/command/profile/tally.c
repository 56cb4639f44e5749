/* Totals for each kernel, launch shape and kind of transfer. */
#include <math.h>

#include "base/text.h"
#include "command/profile/summary.h"
#include "result/result.h"

enum { SHAPES_SHOWN = 16 };

struct counting {
    struct tally *tally;
    struct table built;
};

static void add(struct amount *amount, const struct event *event)
{
    amount->count++;
    amount->bytes += event->bytes;
    if (isnan(event->start))
        return;
    amount->timed_bytes += event->bytes;
    amount->seconds += event->end - event->start;
}

static bool count_launch(struct tally *tally, const struct event *event)
{
    struct shape *shape = event->shape;
    struct profiled *kernel = shape->kernel;
    double items = 1;
    for (uint32_t i = 0; i < shape->sizes.dimensions; i++)
        items *= (double)shape->sizes.global[i];
    shape->launches++;
    kernel->launches++;
    kernel->items += items;
    if (!(event->flags & FLAG_ENDED) && !tally->unfinished++)
        tally->first_unfinished = kernel->name;
    if (isnan(event->start)) {
        tally->untimed++;
        return true;
    }
    bool estimated = event->flags & FLAG_SKIPPED;
    kernel->estimated += estimated;
    tally->estimated += estimated;
    shape->total_s += event->end - event->start;
    kernel->total_s += event->end - event->start;
    float *time = list_append(&shape->times, sizeof *time);
    if (time)
        *time = (float)(event->end - event->start);
    return time != NULL;
}

static void count_transfer(struct tally *tally, const struct event *event)
{
    if (event->bytes < SMALL_TRANSFER_BYTES) {
        /* A small transfer costs the call more than the copy. */
        struct event whole = *event;
        if (event->left - event->entered > event->end - event->start &&
            !(event->flags & FLAG_BLOCKING))
            whole.end = whole.start + (event->left - event->entered);
        add(&tally->small, &whole);
    } else if (event->bytes >= LARGE_TRANSFER_BYTES) {
        add(&tally->large[event->kind == COMMAND_READ], event);
    }
    if (event->flags & FLAG_SAME_DATA)
        add(event->flags & FLAG_UNCHANGED ? &tally->unchanged : &tally->resent, event);
}

static bool count_build(struct counting *counting, const struct event *event)
{
    struct tally *tally = counting->tally;
    if (event->shape)
        add(&tally->deferred, event);
    if (!event->program) {
        tally->kinds[EVENT_BUILD].count--;
        return true;
    }
    if (event->origin == ORIGIN_SOURCE && table_get(&counting->built, event->program))
        add(&tally->rebuilt, event);
    return table_put(&counting->built, event->program, tally);
}

static bool count_event(void *context, const struct event *event)
{
    struct counting *counting = context;
    struct tally *tally = counting->tally;
    add(&tally->kinds[event->kind], event);
    tally->kinds[EVENT_WAIT].count += (event->flags & FLAG_BLOCKING) != 0;
    if (event->kind == COMMAND_WRITE || event->kind == COMMAND_READ)
        count_transfer(tally, event);
    if (event->kind == EVENT_BUILD)
        return count_build(counting, event);
    return event->kind != COMMAND_KERNEL || count_launch(tally, event);
}

bool tally_events(struct tally *tally, struct recording *recording, clroof_error *error)
{
    *tally = (struct tally){ .peaks = { NAN, NAN } };
    struct counting counting = { tally };
    bool counted = recording_walk(recording, count_event, &counting, error);
    free(counting.built.slots);
    return counted;
}

json_t *sizes_json(const uint64_t *sizes, uint32_t dimensions)
{
    json_t *list = dimensions && sizes[0] ? json_array() : json_null();
    for (uint32_t i = 0; i < dimensions; i++)
        json_array_append_new(list, json_integer((json_int_t)sizes[i]));
    return list;
}

static int by_time(const void *a, const void *b)
{
    float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

/* Leaves them sorted. */
static double median_of(struct list *list)
{
    const float *times = list->items;
    if (!list->count)
        return NAN;
    qsort(list->items, list->count, sizeof *times, by_time);
    return ((double)times[(list->count - 1) / 2] + times[list->count / 2]) / 2;
}

static int by_total(const void *a, const void *b)
{
    const struct shape *x = *(struct shape *const *)a, *y = *(struct shape *const *)b;
    if (x->total_s != y->total_s)
        return x->total_s < y->total_s ? 1 : -1;
    return (x->launches < y->launches) - (x->launches > y->launches);
}

static void put_shapes(json_t *profile, struct profiled *kernel)
{
    struct list all = { 0 };
    for (struct shape *shape = kernel->shapes, **entry; shape; shape = shape->next)
        if ((entry = list_append(&all, sizeof(struct shape *))))
            *entry = shape;
    struct shape **shapes = all.items;
    if (!shapes)
        return;
    qsort(shapes, all.count, sizeof(struct shape *), by_total);
    kernel->main_shape = shapes[0];
    put_integer(profile, "shape_count", (int64_t)all.count);
    for (size_t i = 0; i < all.count && i < SHAPES_SHOWN; i++) {
        struct shape *shape = shapes[i];
        json_t *entry = append_object(put_list(profile, "shapes"));
        put(entry, "global", sizes_json(shape->sizes.global, shape->sizes.dimensions));
        put(entry, "local", sizes_json(shape->sizes.local, shape->sizes.dimensions));
        put_integer(entry, "launches", (int64_t)shape->launches);
        put_number(entry, "total_s", shape->times.count ? shape->total_s : NAN);
        put_number(entry, "median_s", median_of(&shape->times));
    }
    free(shapes);
}

static void put_times(json_t *entry, json_t *profile, struct profiled *kernel)
{
    struct list all = { 0 };
    for (const struct shape *shape = kernel->shapes; shape; shape = shape->next) {
        for (size_t i = 0; i < shape->times.count; i++) {
            float *time = list_append(&all, sizeof *time);
            if (time)
                *time = ((const float *)shape->times.items)[i];
        }
    }
    double median = median_of(&all), sum = 0;
    const float *times = all.items;
    for (size_t i = 0; i < all.count && sum <= kernel->total_s / 2; i++)
        sum += kernel->typical_s = times[i];
    put_number(profile, "total_s", times ? kernel->total_s : NAN);
    put_number(profile, "median_s", median);
    put_number(profile, "min_s", times ? times[0] : NAN);
    put_number(profile, "max_s", times ? times[all.count - 1] : NAN);
    put_integer(profile, "untimed", (int64_t)(kernel->launches - all.count));
    put_integer(profile, "estimated", (int64_t)kernel->estimated);
    if (times)
        put(entry, "time",
            json_pack("{so sI ss}", "median_s", json_figure(median), "samples",
                      (json_int_t)(all.count - kernel->estimated), "clock", "event"));
    free(all.items);
}

json_t *tally_kernel(const struct tally *tally, struct profiled *kernel)
{
    static const char *const origins[] = { "binary", "il", "source" };
    json_t *entry = result_kernel(kernel->name), *profile = put_object(entry, "profile");
    put_integer(entry, "launches", (int64_t)kernel->launches);
    put_string(profile, "device", kernel->track->device);
    put_string(profile, "origin", origins[kernel->origin]);
    put_times(entry, profile, kernel);
    put_number(profile, "share",
               get_number(profile, "total_s") / tally->kinds[COMMAND_KERNEL].seconds);
    put_shapes(profile, kernel);
    put_flag(profile, "analysed", false);
    put(profile, "reason", NULL);
    put(profile, "replayed", NULL);
    return entry;
}

static void put_transfer(json_t *entry, const struct tally *tally, int kind)
{
    const struct amount *amount = &tally->kinds[kind];
    bool timed = amount->seconds > 0;
    double rate = amount->timed_bytes ? (double)amount->timed_bytes / amount->seconds : NAN;
    double peak = kind == COMMAND_WRITE  ? tally->peaks[0]
                  : kind == COMMAND_READ ? tally->peaks[1]
                                         : NAN;
    put_string(entry, "kind", kind_name(kind));
    put_integer(entry, "count", (int64_t)amount->count);
    put_integer(entry, "bytes", (int64_t)amount->bytes);
    put_number(entry, "total_s", timed ? amount->seconds : NAN);
    put_number(entry, "rate", rate);
    put_number(entry, "peak", peak);
    put_number(entry, "share", rate / peak);
}

void tally_json(const struct tally *tally, json_t *application)
{
    put_integer(application, "launches", (int64_t)tally->kinds[COMMAND_KERNEL].count);
    put_integer(application, "waits", (int64_t)tally->kinds[EVENT_WAIT].count);
    json_t *transfers = put_list(application, "transfers");
    for (int kind = COMMAND_WRITE; kind <= COMMAND_CREATE; kind++)
        if (tally->kinds[kind].count)
            put_transfer(append_object(transfers), tally, kind);
    json_t *builds = put_object(application, "builds");
    put_integer(builds, "count", (int64_t)tally->kinds[EVENT_BUILD].count);
    put_number(builds, "total_s", tally->kinds[EVENT_BUILD].seconds);
    put_integer(builds, "repeated", (int64_t)tally->rebuilt.count);
    put_number(builds, "repeated_s", tally->rebuilt.seconds);
    put_number(builds, "deferred_s", tally->deferred.seconds);
}
