/* Dividing the run among kernels, transfers, builds, launches and the host. Queues, threads and
 * processes overlap, so durations cannot simply be added: one pass over the sorted intervals gives
 * each moment to the first activity that covers it. */
#include <math.h>

#include "command/profile/summary.h"

/* The first four are the parts of the same numbers. */
enum { IN_CALL = PART_LAUNCHES, HOST_COPYING, DEVICE_COPYING, ACTIVITIES };
enum { OUR_OWN = PART_COUNT, GAPS_SHOWN = 5 };

/* Small, since there may be millions. */
struct interval {
    double start;
    float duration;
    uint32_t subject; /* a kind of event, or beyond those a kernel */
};

struct activity {
    struct list intervals;
    size_t next;
    double until;
};

struct gap {
    double start, parts[PART_COUNT + 1], duration;
    uint32_t after, before;
};

struct sweep {
    struct activity activities[ACTIVITIES];
    bool device_used;
    double device_until;
    struct gap open, longest[GAPS_SHOWN];
    uint64_t gap_count;
    double idle_s;
};

const char *part_name(enum part part)
{
    static const char *const names[] = { "kernels", "transfers", "builds", "launches", "host" };
    return names[part];
}

static bool add_interval(struct activity *activity, double start, double end, uint32_t subject)
{
    if (!(end > start))
        return true;
    struct interval *interval = list_append(&activity->intervals, sizeof *interval);
    if (interval)
        *interval = (struct interval){ start, (float)(end - start), subject };
    return interval != NULL;
}

static bool collect(void *context, const struct event *event)
{
    struct activity *activities = context;
    int kind = event->kind;
    int which = kind == COMMAND_KERNEL    ? PART_KERNELS
                : kind == EVENT_BUILD     ? PART_BUILDS
                : kind == EVENT_WAIT      ? IN_CALL
                : kind != COMMAND_CAPTURE ? PART_TRANSFERS
                : event->track            ? DEVICE_COPYING
                                          : HOST_COPYING;
    size_t subject = kind ? (size_t)kind : EVENT_WAIT + event->shape->kernel->index;
    return add_interval(&activities[which], event->start, event->end, (uint32_t)subject) &&
           (!event->track || add_interval(&activities[IN_CALL], event->entered, event->left, 0));
}

static int by_start(const void *a, const void *b)
{
    double x = ((const struct interval *)a)->start, y = ((const struct interval *)b)->start;
    return (x > y) - (x < y);
}

static void close_gap(struct sweep *sweep, uint32_t before)
{
    struct gap gap = sweep->open;
    gap.before = before;
    for (int part = 0; part < PART_COUNT; part++)
        gap.duration += gap.parts[part];
    if (sweep->device_used && gap.duration > 1e-9) {
        sweep->gap_count++;
        sweep->idle_s += gap.duration;
        for (size_t i = 0; i < GAPS_SHOWN; i++) {
            if (gap.duration > sweep->longest[i].duration) {
                struct gap displaced = sweep->longest[i];
                sweep->longest[i] = gap;
                gap = displaced;
            }
        }
    }
    sweep->device_used = true;
}

/* Takes in the intervals that have begun by `now`, and returns when the activity next changes. */
static double advance(struct sweep *sweep, int which, double now)
{
    struct activity *activity = &sweep->activities[which];
    const struct interval *intervals = activity->intervals.items;
    for (; activity->next < activity->intervals.count; activity->next++) {
        const struct interval *interval = &intervals[activity->next];
        if (interval->start > now)
            return activity->until > now ? activity->until : interval->start;
        double end = interval->start + interval->duration;
        activity->until = fmax(activity->until, end);
        if (which <= PART_TRANSFERS && end > sweep->device_until) {
            close_gap(sweep, interval->subject);
            sweep->open = (struct gap){ end, .after = interval->subject };
            sweep->device_until = end;
        }
    }
    return activity->until > now ? activity->until : INFINITY;
}

static int part_at(const struct activity *activities, double now)
{
    for (int part = PART_KERNELS; part <= PART_BUILDS; part++)
        if (activities[part].until > now)
            return part;
    /* A copy on the device costs the program time only while the host waits. */
    bool in_call = activities[IN_CALL].until > now;
    if (activities[HOST_COPYING].until > now || (in_call && activities[DEVICE_COPYING].until > now))
        return OUR_OWN;
    return in_call ? PART_LAUNCHES : PART_HOST;
}

static const char *subject_name(const struct recording *recording, uint32_t subject)
{
    return subject < EVENT_WAIT ? kind_name((int)subject)
                                : kernel_at(recording, subject - EVENT_WAIT)->name;
}

static void put_idle(json_t *idle, const struct sweep *sweep, const struct recording *recording)
{
    put_number(idle, "total_s", sweep->device_used ? sweep->idle_s : NAN);
    put_integer(idle, "count", (int64_t)sweep->gap_count);
    json_t *gaps = put_list(idle, "gaps");
    for (size_t i = 0; i < GAPS_SHOWN && sweep->longest[i].duration > 0; i++) {
        const struct gap *gap = &sweep->longest[i];
        enum part cause = PART_BUILDS;
        for (enum part part = PART_BUILDS; part < PART_COUNT; part++)
            cause = gap->parts[part] > gap->parts[cause] ? part : cause;
        json_t *entry = append_object(gaps);
        put_number(entry, "start_s", gap->start);
        put_number(entry, "duration_s", gap->duration);
        put_string(entry, "after", subject_name(recording, gap->after));
        put_string(entry, "before", subject_name(recording, gap->before));
        put_string(entry, "cause", part_name(cause));
    }
}

static void run_sweep(struct sweep *sweep, struct tally *tally, double duration)
{
    for (int i = 0; i < ACTIVITIES; i++) {
        struct list *intervals = &sweep->activities[i].intervals;
        if (intervals->count)
            qsort(intervals->items, intervals->count, sizeof(struct interval), by_start);
    }
    for (double now = 0, next; now < duration; now = next) { /* NOLINT(*FloatLoopCounter) */
        next = duration;
        for (int i = 0; i < ACTIVITIES; i++)
            next = fmin(next, advance(sweep, i, now));
        int part = part_at(sweep->activities, now);
        *(part == OUR_OWN ? &tally->capture_s : &tally->parts[part]) += next - now;
        if (part > PART_TRANSFERS)
            sweep->open.parts[part] += next - now;
    }
    tally->wall_s = duration - tally->capture_s;
}

bool parts_divide(struct tally *tally, const struct recording *recording, json_t *application,
                  clroof_error *error)
{
    static const char *const keys[] = { "kernels_s", "transfers_s", "builds_s", "launches_s",
                                        "host_s" };
    struct sweep sweep = { 0 };
    bool collected = recording_walk(recording, collect, sweep.activities, error);
    if (collected) {
        run_sweep(&sweep, tally, recording->duration_s);
        put_number(application, "wall_s", tally->wall_s);
        put_number(application, "capture_s", tally->capture_s);
        /* Without device times, the device's work would be blamed on the host's waiting. */
        uint64_t launches = tally->kinds[COMMAND_KERNEL].count;
        bool blind = tally->incomplete || 2 * (tally->untimed - tally->unfinished) > launches;
        for (int part = 0; part < PART_COUNT; part++) {
            tally->parts[part] = blind && part != PART_BUILDS ? NAN : tally->parts[part];
            put_number(put_object(application, "time"), keys[part], tally->parts[part]);
        }
        put_idle(put_object(application, "idle"), blind ? &(struct sweep){ 0 } : &sweep, recording);
    }
    for (int i = 0; i < ACTIVITIES; i++)
        free(sweep.activities[i].intervals.items);
    return collected;
}
