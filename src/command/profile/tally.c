#include "command/profile/tally.h"

#include "recording/events.h"

enum { SHAPES_SHOWN = 16 };

struct timed_launch {
    struct launch_shape *shape;
    double seconds;
};

struct counting {
    struct tally *tally;
    GHashTable *built; /* the hashes of programs */
    struct timed_launch *timed;
    size_t timed_count;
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

static void add_time(struct launch_times *times, double seconds)
{
    times->launches++;
    times->timed += !isnan(seconds);
    times->total_s += isnan(seconds) ? 0 : seconds;
}

static void count_launch(struct counting *counting, const struct event *event)
{
    struct tally *tally = counting->tally;
    struct launch_shape *shape = event->shape;
    struct recorded_kernel *kernel = shape->kernel;
    double seconds = event->end - event->start;
    add_time(&shape->times, seconds);
    add_time(&kernel->times, seconds);
    kernel->items += (double)range_product(&shape->range, shape->range.global);
    if (!(event->flags & FLAG_ENDED) && !tally->unfinished++)
        tally->first_unfinished = kernel->name;
    if (isnan(seconds)) {
        tally->untimed++;
        return;
    }
    bool estimated = event->flags & FLAG_SKIPPED;
    kernel->estimated += estimated;
    kernel->preparing_s += event->preparing_s;
    tally->estimated += estimated;
    counting->timed[counting->timed_count++] = (struct timed_launch){ shape, seconds };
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
        add(&tally->large[event->kind], event);
    }
    if (event->flags & FLAG_SAME_DATA)
        add(event->flags & FLAG_UNCHANGED ? &tally->unchanged : &tally->resent, event);
}

static void count_build(struct counting *counting, const struct event *event)
{
    struct tally *tally = counting->tally;
    if (event->shape)
        add(&tally->deferred, event);
    if (!event->program)
        tally->kinds[EVENT_BUILD].count--;
    else if (!g_hash_table_add(counting->built, GSIZE_TO_POINTER(event->program)) &&
             event->flags & FLAG_COMPILED)
        add(&tally->rebuilt, event);
}

static void count_event(void *context, const struct event *event)
{
    struct counting *counting = context;
    struct tally *tally = counting->tally;
    add(&tally->kinds[event->kind], event);
    tally->kinds[EVENT_WAIT].count += (event->flags & FLAG_BLOCKING) != 0;
    if (event->allocation) {
        event->allocation->transfers++;
        event->allocation->moved_bytes += event->bytes;
        event->allocation->moved_s += event->end - event->start;
    }
    if (event->kind == EVENT_KERNEL)
        count_launch(counting, event);
    else if (event->kind == EVENT_WRITE || event->kind == EVENT_READ)
        count_transfer(tally, event);
    else if (event->kind == EVENT_BUILD)
        count_build(counting, event);
}

/* Takes the next time in rising order, so one sort serves every kernel and shape. */
static void rank_time(struct launch_times *times, double seconds)
{
    if (times->ranked == 0)
        times->min_s = seconds;
    if (times->ranked == (times->timed - 1) / 2)
        times->median_s = seconds;
    if (times->ranked == times->timed / 2)
        times->median_s = (times->median_s + seconds) / 2;
    if (times->ranked_s <= times->total_s / 2)
        times->typical_s = seconds;
    times->max_s = seconds;
    times->ranked++;
    times->ranked_s += seconds;
}

static int rising(double x, double y)
{
    return (x > y) - (x < y);
}

static int by_seconds(const void *a, const void *b)
{
    const struct timed_launch *x = a, *y = b;
    return rising(x->seconds, y->seconds);
}

static int heavier_shape(const void *a, const void *b)
{
    const struct launch_shape *x = *(void *const *)a, *y = *(void *const *)b;
    int order = rising(y->times.total_s, x->times.total_s);
    return order ? order : rising((double)y->times.launches, (double)x->times.launches);
}

static int heavier_kernel(const void *a, const void *b)
{
    const struct recorded_kernel *x = *(void *const *)a, *y = *(void *const *)b;
    int order = rising(y->times.total_s, x->times.total_s);
    order = order ? order : rising(y->items, x->items);
    return order ? order : rising((double)x->index, (double)y->index);
}

static memory_list memory_by_kind(const allocation_list *allocations, struct arena *arena)
{
    struct memory_total totals[MEMORY_KINDS] = { 0 };
    LIST_EACH (each, allocations) {
        struct memory_total *total = &totals[(*each)->kind];
        total->kind = (*each)->kind;
        total->allocations += total->kind == MEMORY_SYSTEM ? NAN : 1;
        total->bytes += total->kind == MEMORY_SYSTEM ? NAN : (double)(*each)->bytes;
        total->transfers += (double)(*each)->transfers;
        total->moved_bytes += (double)(*each)->moved_bytes;
        total->moved_s += (*each)->moved_s;
    }
    memory_list list = { 0 };
    for (size_t i = 0; i < COUNT(totals); i++)
        if (totals[i].kind)
            LIST_ADD(arena, &list, totals[i]);
    return list;
}

bool tally_events(struct tally *tally, struct recording *recording, clroof_error *error)
{
    *tally = (struct tally){ 0 };
    g_autoptr(GHashTable) built = g_hash_table_new(NULL, NULL);
    g_autofree struct timed_launch *timed = g_try_new(struct timed_launch, recording->records + 1);
    struct counting counting = { tally, built, timed };
    if (!timed)
        return fail_memory(error);
    if (!events_walk(recording, count_event, &counting, error))
        return false;

    tally->memory = memory_by_kind(&recording->allocations, recording->arena);
    qsort(timed, counting.timed_count, sizeof *timed, by_seconds);
    for (size_t i = 0; i < counting.timed_count; i++) {
        rank_time(&timed[i].shape->times, timed[i].seconds);
        rank_time(&timed[i].shape->kernel->times, timed[i].seconds);
    }
    if (recording->kernels.count)
        qsort(recording->kernels.items, recording->kernels.count, sizeof(void *), heavier_kernel);
    for (size_t i = 0; i < recording->kernels.count; i++) {
        struct recorded_kernel *kernel = recording->kernels.items[i];
        kernel->index = i;
        qsort(kernel->shapes.items, kernel->shapes.count, sizeof(void *), heavier_shape);
    }
    return true;
}

static double if_timed(const struct launch_times *times, double seconds)
{
    return times->timed ? seconds : NAN;
}

static struct shape_total total_of(const struct launch_shape *shape, struct arena *arena)
{
    const struct range *range = &shape->range;
    const struct launch_times *times = &shape->times;
    return (struct shape_total){
        .global = size_list_of(arena, range->global, range->dimensions),
        .local = size_list_of(arena, range->local, range->local[0] ? range->dimensions : 0),
        .launches = (double)times->launches,
        .total_s = if_timed(times, times->total_s),
        .median_s = if_timed(times, times->median_s),
    };
}

struct kernel_result *tally_kernel(const struct tally *tally, const struct recorded_kernel *kernel,
                                   struct arena *arena)
{
    const struct launch_times *times = &kernel->times;
    struct kernel_result *entry = kernel_new(arena, kernel->name);
    entry->launches = (double)times->launches;
    if (times->timed) {
        entry->time.median_s = times->median_s;
        entry->time.samples = (double)(times->timed - kernel->estimated);
        entry->time.clock = TIMED_BY_EVENT;
    }
    entry->profile = RECORD_NEW(arena, kernel_profile);
    *entry->profile = (struct kernel_profile){
        .device = kernel->track->device,
        .symbol = strcmp(kernel->symbol, kernel->name) != 0 ? kernel->symbol : NULL,
        .memory = memory_by_kind(&kernel->allocations, arena),
        .origin = kernel->form,
        .total_s = if_timed(times, times->total_s),
        .share = if_timed(times, times->total_s) / tally->kinds[EVENT_KERNEL].seconds,
        .median_s = if_timed(times, times->median_s),
        .min_s = if_timed(times, times->min_s),
        .max_s = if_timed(times, times->max_s),
        .untimed = (double)(times->launches - times->timed),
        .estimated = (double)kernel->estimated,
        .shape_count = (double)kernel->shapes.count,
    };
    for (size_t i = 0; i < MIN(kernel->shapes.count, SHAPES_SHOWN); i++)
        LIST_ADD(arena, &entry->profile->shapes, total_of(kernel->shapes.items[i], arena));
    return entry;
}

static double peak_of(const struct roof *roof, enum event_kind kind)
{
    if (!roof || (kind != EVENT_WRITE && kind != EVENT_READ))
        return NAN;
    const struct transfer_costs *pinned = &roof->transfers.pinned;
    const struct transfer_costs *pageable = &roof->transfers.pageable;
    return kind == EVENT_WRITE ? fmax(pinned->to_device.rate, pageable->to_device.rate)
                               : fmax(pinned->from_device.rate, pageable->from_device.rate);
}

void tally_application(const struct tally *tally, const struct roof *roof,
                       struct application *application, struct arena *arena)
{
    application->launches = (double)tally->kinds[EVENT_KERNEL].count;
    application->memory = tally->memory;
    application->waits = (double)tally->kinds[EVENT_WAIT].count;
    for (enum event_kind kind = EVENT_WRITE; kind <= EVENT_CREATE; kind++) {
        const struct amount *amount = &tally->kinds[kind];
        double rate = amount->timed_bytes ? (double)amount->timed_bytes / amount->seconds : NAN;
        if (amount->count)
            LIST_ADD(arena, &application->transfers,
                     { .kind = kind,
                       .count = (double)amount->count,
                       .bytes = (double)amount->bytes,
                       .total_s = amount->seconds > 0 ? amount->seconds : NAN,
                       .rate = rate,
                       .peak = peak_of(roof, kind),
                       .share = rate / peak_of(roof, kind) });
    }
    application->builds.count = (double)tally->kinds[EVENT_BUILD].count;
    application->builds.total_s = tally->kinds[EVENT_BUILD].seconds;
    application->builds.repeated = (double)tally->rebuilt.count;
    application->builds.repeated_s = tally->rebuilt.seconds;
    application->builds.deferred_s = tally->deferred.seconds;
}
