#include "recording/events.h"

#include "recording/log_file.h"

_Static_assert(EVENT_KERNEL + COMMAND_WAIT == EVENT_WAIT, "commands are events, in order");

struct walk {
    const struct recording *recording;
    event_visitor *visit;
    void *context;
    double *free_at;      /* for each track, when its last command ended */
    GHashTable *launched; /* hashes of a process, a kernel and a local size */
    const struct process_log *log;
};

const char *event_name(const struct event *event)
{
    return event->shape ? event->shape->kernel->name : WORD(event_kind, event->kind);
}

static double moment(const struct walk *walk, uint64_t host_ns)
{
    return (double)(int64_t)(host_ns - walk->recording->started) * 1e-9;
}

/* Drivers finish compiling at the first launch with each local size. That shows as a launch that
 * was free to start and did not, or as one that is longer than its work, and is then shortened. */
static void visit_deferred_build(struct walk *walk, struct event *launch)
{
    const double least_s = 5e-3;
    const struct range *range = &launch->shape->range;
    uint64_t key = hash_bytes(random_at(launch->process, launch->shape->kernel->index),
                              range->local[0] ? range->local : range->global, sizeof range->local);
    bool first = g_hash_table_add(walk->launched, GSIZE_TO_POINTER(key));
    double ready = fmax(launch->entered, walk->free_at[launch->track]);
    bool late = first && launch->start - ready > least_s && !(launch->flags & FLAG_GATED);
    double begun = late ? ready : launch->start, seconds = launch->end - launch->start;
    launch->preparing_s = seconds - launch_own_time(launch->shape, seconds);
    launch->start += launch->preparing_s;
    if (late || launch->preparing_s > 0)
        walk->visit(walk->context,
                    &(struct event){ EVENT_BUILD, .process = launch->process, .start = begun,
                                     .end = launch->start, .shape = launch->shape });
}

static void visit_record(void *context, const struct record *record)
{
    struct walk *walk = context;
    if (record->type != RECORD_COMMAND)
        return;
    const struct command_record *command = (const struct command_record *)record;
    struct event event = { EVENT_KERNEL + command->kind, command->flags,
                           .process = walk->log->process };
    event.start = event.entered = moment(walk, command->entered);
    event.end = event.left = moment(walk, command->left);
    if (event.kind == EVENT_BUILD)
        event.program = command->program;
    else
        event.bytes = command->bytes;
    if (event.kind >= EVENT_WRITE && event.kind <= EVENT_CREATE)
        event.allocation = with_id(&walk->log->allocations, command->memory);
    const struct track *track = with_id(&walk->log->tracks, command->queue);
    if (track) {
        bool timed = !track->untrusted && command->end && command->end >= command->start;
        event.track = track->index;
        event.start = timed ? moment(walk, command->start + (uint64_t)track->clock.offset) : NAN;
        event.end = event.start + (double)(command->end - command->start) * 1e-9;
    }
    if (event.kind == EVENT_KERNEL) {
        if (!track || !(event.shape = with_id(&track->shapes, command->shape)))
            return;
        if (event.flags & FLAG_SKIPPED && !track->untrusted) {
            event.start = fmax(event.left, walk->free_at[event.track]);
            event.end = event.start + event.shape->latest_s;
        } else if (!isnan(event.start)) {
            event.shape->latest_s = launch_own_time(event.shape, event.end - event.start);
        }
        visit_deferred_build(walk, &event);
    }
    walk->free_at[event.track] = fmax(walk->free_at[event.track], event.end);
    walk->visit(walk->context, &event);
}

bool events_walk(const struct recording *recording, event_visitor *visit, void *context,
                 clroof_error *error)
{
    g_autofree double *free_at = g_new0(double, recording->tracks.count);
    g_autoptr(GHashTable) launched = g_hash_table_new(NULL, NULL);
    LIST_EACH (log, &recording->logs) {
        struct walk walk = { recording, visit, context, free_at, launched, log };
        if (!log_file_read(log->path, log->records, visit_record, &walk, error))
            return false;
    }
    return true;
}
