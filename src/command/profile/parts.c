#include "command/profile/parts.h"

#include "recording/events.h"

/* An activity is one of the first three parts, or one of these. */
enum { IN_CALL = PART_LAUNCHES, HOST_COPYING, DEVICE_COPYING, ACTIVITIES };

/* The time that the program loses to clroof's copying belongs to no part. */
enum { OUR_OWN = PART_COUNT, GAPS_SHOWN = 5 };

/* Small, since there may be millions. */
struct interval {
    double start;
    float duration;
    unsigned activity : 3;
    unsigned subject : 29; /* a kind of event, or beyond those a kernel */
};

/* While no kernel or transfer runs. */
struct gap {
    double start, part_s[OUR_OWN + 1], duration;
    unsigned after, before;
};

struct division {
    struct interval *intervals;
    size_t count;
    double until[ACTIVITIES], part_s[OUR_OWN + 1];
    bool device_used, launched;
    double startup_s; /* the host's time before the first kernel, or else the first transfer */
    struct gap open, longest[GAPS_SHOWN];
    uint64_t gap_count;
    double idle_s;
};

static void add_interval(struct division *division, double start, double end, unsigned activity,
                         size_t subject)
{
    if (end > start)
        division->intervals[division->count++] =
            (struct interval){ start, (float)(end - start), activity, (unsigned)subject };
}

static void collect(void *context, const struct event *event)
{
    enum event_kind kind = event->kind;
    unsigned activity = kind == EVENT_KERNEL    ? PART_KERNELS
                        : kind == EVENT_BUILD   ? PART_BUILDS
                        : kind == EVENT_WAIT    ? IN_CALL
                        : kind != EVENT_CAPTURE ? PART_TRANSFERS
                        : event->track          ? DEVICE_COPYING
                                                : HOST_COPYING;
    add_interval(context, event->start, event->end, activity,
                 kind == EVENT_KERNEL ? EVENT_KINDS + event->shape->kernel->index : kind);
    if (event->track)
        add_interval(context, event->entered, event->left, IN_CALL, 0);
}

static int by_start(const void *a, const void *b)
{
    double x = ((const struct interval *)a)->start, y = ((const struct interval *)b)->start;
    return (x > y) - (x < y);
}

static void close_gap(struct division *division, unsigned before)
{
    struct gap gap = division->open;
    gap.before = before;
    for (enum time_part part = PART_BUILDS; part < PART_COUNT; part++)
        gap.duration += gap.part_s[part];
    if (!division->device_used || gap.duration <= 1e-9)
        return;
    division->gap_count++;
    division->idle_s += gap.duration;
    for (size_t i = 0; i < GAPS_SHOWN; i++) {
        if (gap.duration > division->longest[i].duration) {
            struct gap displaced = division->longest[i];
            division->longest[i] = gap;
            gap = displaced;
        }
    }
}

static void begin_interval(struct division *division, const struct interval *interval)
{
    double end = interval->start + interval->duration;
    division->until[interval->activity] = fmax(division->until[interval->activity], end);
    bool kernel = interval->activity == PART_KERNELS;
    if (kernel ? !division->launched
               : interval->activity == PART_TRANSFERS && !division->device_used)
        division->startup_s = division->part_s[PART_HOST];
    division->launched |= kernel;
    if (interval->activity <= PART_TRANSFERS && end > division->open.start) {
        close_gap(division, interval->subject);
        division->open = (struct gap){ end, .after = interval->subject };
        division->device_used = true;
    }
}

static int part_at(const double *until, double now)
{
    for (int part = PART_KERNELS; part <= PART_BUILDS; part++)
        if (until[part] > now)
            return part;
    /* A copy on the device costs the program time only while the host waits. */
    bool in_call = until[IN_CALL] > now;
    if (until[HOST_COPYING] > now || (in_call && until[DEVICE_COPYING] > now))
        return OUR_OWN;
    return in_call ? PART_LAUNCHES : PART_HOST;
}

static void divide(struct division *division, double duration)
{
    qsort(division->intervals, division->count, sizeof *division->intervals, by_start);
    const struct interval *coming = division->intervals, *end = coming + division->count;
    for (double now = 0, next; now < duration; now = next) { /* NOLINT(*FloatLoopCounter) */
        while (coming < end && coming->start <= now)
            begin_interval(division, coming++);
        next = coming < end ? fmin(coming->start, duration) : duration;
        for (size_t i = 0; i < ACTIVITIES; i++)
            next = division->until[i] > now ? fmin(next, division->until[i]) : next;
        int part = part_at(division->until, now);
        division->part_s[part] += next - now;
        division->open.part_s[part] += next - now;
    }
}

static const char *subject_name(const struct recording *recording, unsigned subject)
{
    return subject < EVENT_KINDS ? WORD(event_kind, subject)
                                 : recording->kernels.items[subject - EVENT_KINDS]->name;
}

static void describe_idling(const struct division *division, const struct recording *recording,
                            struct application *application)
{
    application->idle.total_s = division->device_used ? division->idle_s : NAN;
    application->idle.count = (double)division->gap_count;
    for (size_t i = 0; i < MIN(division->gap_count, GAPS_SHOWN); i++) {
        const struct gap *gap = &division->longest[i];
        enum time_part cause = PART_BUILDS;
        for (enum time_part part = PART_BUILDS; part < PART_COUNT; part++)
            cause = gap->part_s[part] > gap->part_s[cause] ? part : cause;
        LIST_ADD(recording->arena, &application->idle.gaps,
                 { gap->start, gap->duration, subject_name(recording, gap->after),
                   subject_name(recording, gap->before), cause });
    }
}

bool parts_divide(const struct recording *recording, const struct tally *tally,
                  struct application *application, clroof_error *error)
{
    /* A record gives at most its work, its call and a build that was put off. */
    g_autofree struct interval *intervals = g_try_new(struct interval, 3 * recording->records + 1);
    struct division division = { intervals };
    if (!intervals)
        return fail_memory(error);
    if (!events_walk(recording, collect, &division, error))
        return false;
    divide(&division, recording->duration_s);
    application->capture_s = division.part_s[OUR_OWN];
    application->wall_s = recording->duration_s - application->capture_s;

    /* Without device times, the device's work would be blamed on the host's waiting. */
    uint64_t launches = tally->kinds[EVENT_KERNEL].count;
    bool blind = tally->incomplete || 2 * (tally->untimed - tally->unfinished) > launches;
    for (enum time_part part = PART_KERNELS; part < PART_COUNT; part++)
        application->time.part_s[part] = blind && part != PART_BUILDS ? NAN : division.part_s[part];
    bool framed = division.device_used && !blind;
    application->startup_s = framed ? division.startup_s : NAN;
    application->shutdown_s = framed ? division.open.part_s[PART_HOST] : NAN;
    describe_idling(blind ? &(struct division){ 0 } : &division, recording, application);
    return true;
}
