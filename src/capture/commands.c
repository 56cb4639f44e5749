/* Following commands to their end. Each is logged as it is enqueued, and its times are added when
 * a later call finds it finished. Event callbacks would do the same at the price of waking a
 * driver thread for every launch. */
#include <errno.h>
#include <sys/mman.h>

#include "capture/layer.h"

/* How many unfinished commands of an out-of-order queue to look past, while enqueueing. */
enum { PATIENCE = 2 };

/* Fills in the times if the command is over. */
static bool has_ended(const struct pending *pending)
{
    cl_int status = CL_COMPLETE;
    cl_int code = next()->clGetEventInfo(pending->event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                         sizeof status, &status, NULL);
    if (code == CL_SUCCESS && status > CL_COMPLETE)
        return false;
    static const cl_profiling_info names[] = { CL_PROFILING_COMMAND_QUEUED,
                                               CL_PROFILING_COMMAND_START,
                                               CL_PROFILING_COMMAND_END };
    cl_ulong times[3] = { 0 };
    bool failed = code != CL_SUCCESS || status < 0, timed = !failed;
    for (size_t i = 0; timed && i < 3; i++)
        timed = next()->clGetEventProfilingInfo(pending->event, names[i], sizeof *times, &times[i],
                                                NULL) == CL_SUCCESS;
    struct command_record *record = pending->record;
    if (timed) {
        record->queued = times[0];
        record->start = times[1];
        record->end = times[2];
    }
    record->flags |= FLAG_ENDED | (failed ? FLAG_FAILED : 0);
    next()->clReleaseEvent(pending->event);
    if (pending->mapping && !failed)
        munmap(pending->mapping, record->bytes);
    return true;
}

/* Locked. */
static void account(const struct pending *pending)
{
    const struct command_record *record = pending->record;
    uint64_t duration = record->end > record->start ? record->end - record->start : 0;
    if (pending->kernel) {
        pending->kernel->ended++;
        pending->kernel->total_ns += duration;
        pending->kernel->last_ns = duration;
        if (pending->snapshot)
            pending->snapshot->record->duration = pending->kernel->copied_ns = duration;
    } else if (pending->snapshot) {
        pending->snapshot->kernel->cost_ns += duration;
        snapshot_step(pending->snapshot, !(record->flags & FLAG_FAILED));
    }
}

/* Locked, but lets go around calls to the driver. Only the harvesting thread removes entries, so
 * the list holds still behind it. `fresh` was enqueued a moment ago, and is not worth asking. */
static void harvest(struct queue *queue, size_t patience, const struct pending *fresh)
{
    if (queue->harvesting)
        return;
    queue->harvesting = true;
    struct pending *kept = NULL, *pending = queue->first;
    while (pending && pending != fresh) {
        unlock();
        bool ended = has_ended(pending);
        lock();
        struct pending *later = pending->later;
        if (ended) {
            account(pending);
            *(kept ? &kept->later : &queue->first) = later;
            queue->last = later ? queue->last : kept;
            free(pending);
        } else if (queue->out_of_order && patience-- > 0) {
            kept = pending;
        } else {
            break;
        }
        pending = later;
    }
    queue->harvesting = false;
}

static void harvest_queues(size_t patience)
{
    lock();
    for (struct queue *queue = layer.now.newest_queue; queue; queue = queue->older)
        harvest(queue, patience, NULL);
    unlock();
}

void harvest_all(void)
{
    harvest_queues(64);
}

static void harvest_at_exit(void)
{
    /* exit() may have been called by a signal handler that interrupted a hook. */
    if (pthread_mutex_trylock(&layer.lock) != 0)
        return;
    unlock();
    harvest_queues(SIZE_MAX);
}

void command_begin(struct command *command, cl_command_queue queue, enum command_kind kind,
                   cl_event *event)
{
    *command = (struct command){ .queue = queue_of(queue), .facts.kind = kind };
    command->event = event || !command->queue ? event : &command->own;
    command->facts.entered = host_ns();
}

/* Locked. */
static struct pending *follow(const struct command *command)
{
    struct queue *queue = command->queue;
    struct pending *pending = malloc(sizeof *pending);
    if (!pending)
        log_fail(ENOMEM);
    struct command_record *record = pending ? log_reserve(sizeof *record) : NULL;
    if (!record) {
        free(pending);
        return NULL;
    }
    struct command_record facts = command->facts;
    facts.head = record->head;
    facts.queue = queue->id;
    facts.flags |= layer.now.open_user_events > 0 ? FLAG_GATED : 0;
    *record = facts;
    log_commit(&record->head, RECORD_COMMAND);
    *pending = command->pending;
    pending->event = *command->event;
    pending->record = record;
    *(queue->last ? &queue->last->later : &queue->first) = pending;
    queue->last = pending;
    /* Handlers run in reverse, so one that is added this late runs before the driver's. */
    if (!layer.exit_handled)
        layer.exit_handled = atexit(harvest_at_exit) == 0;
    return pending;
}

cl_int command_end(struct command *command, cl_int code)
{
    if (!command->facts.left)
        command->facts.left = host_ns();
    if (code != CL_SUCCESS || !command->queue || !*command->event)
        return code;
    if (command->event != &command->own)
        next()->clRetainEvent(*command->event);
    bool blocking = command->facts.flags & FLAG_BLOCKING;
    lock();
    const struct pending *pending = follow(command);
    if (!blocking)
        harvest(command->queue, PATIENCE, pending);
    unlock();
    if (!pending)
        next()->clReleaseEvent(*command->event);
    if (blocking)
        harvest_all();
    return code;
}

static void log_wait(uint64_t entered, uint64_t left)
{
    lock();
    struct wait_record *record = log_reserve(sizeof *record);
    if (record) {
        record->entered = entered;
        record->left = left;
        log_commit(&record->head, RECORD_WAIT);
    }
    unlock();
}

cl_int clFinish(cl_command_queue handle)
{
    uint64_t entered = host_ns();
    cl_int code = next()->clFinish(handle);
    log_wait(entered, host_ns());
    harvest_all();
    return code;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    uint64_t entered = host_ns();
    cl_int code = next()->clWaitForEvents(count, events);
    log_wait(entered, host_ns());
    harvest_all();
    return code;
}

/* Some applications poll instead of waiting. */
cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *value,
                      size_t *size_out)
{
    cl_int code = next()->clGetEventInfo(event, name, size, value, size_out);
    if (code == CL_SUCCESS && name == CL_EVENT_COMMAND_EXECUTION_STATUS && value &&
        *(cl_int *)value <= CL_COMPLETE)
        harvest_all();
    return code;
}

cl_event clCreateUserEvent(cl_context context, cl_int *code)
{
    cl_event event = next()->clCreateUserEvent(context, code);
    layer.now.open_user_events += event != NULL;
    return event;
}

cl_int clSetUserEventStatus(cl_event event, cl_int status)
{
    cl_int code = next()->clSetUserEventStatus(event, status);
    layer.now.open_user_events -= code == CL_SUCCESS;
    return code;
}
