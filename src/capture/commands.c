#include "capture/commands.h"

#include <errno.h>
#include <sys/mman.h>

#include "capture/log.h"
#include "capture/queues.h"
#include "capture/snapshots.h"

/* Questions to a driver can cost microseconds, so while enqueueing they are asked in batches. */
enum { BATCH_NS = 1000000, WORTH_LOGGING_NS = 20000 };

/* How many unfinished commands of an out-of-order queue to look past. */
enum { PATIENCE = 64 };

/* An event costs a GPU driver more than a short launch does. So once launches of one shape have
 * proved short, only a random few of them are timed, until one of those is long. */
enum { SHORT_NS = 100000, PROOF = 1000, TIMED_ONE_IN = 16 };

static cl_int ask_status(cl_event event, cl_int *status)
{
    return next()->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *status, status,
                                  NULL);
}

static bool ask_time(cl_event event, cl_profiling_info name, cl_ulong *time)
{
    return next()->clGetEventProfilingInfo(event, name, sizeof *time, time, NULL) == CL_SUCCESS;
}

/* Fills in the times if the command is over. The time of queueing only relates the clocks, for
 * which `sampled` commands are enough. */
static bool has_ended(const struct pending *pending, bool sampled, bool drained)
{
    cl_int status = CL_COMPLETE;
    cl_int code = ask_status(pending->event, &status);
    /* rusticl can return from a wait before it has marked the earlier events. */
    if (code == CL_SUCCESS && status > CL_COMPLETE && drained) {
        next()->clWaitForEvents(1, &pending->event);
        code = ask_status(pending->event, &status);
    }
    if (code == CL_SUCCESS && status > CL_COMPLETE)
        return false;
    struct command_record *record = pending->record;
    bool failed = code != CL_SUCCESS || status < 0;
    bool timed = !failed && ask_time(pending->event, CL_PROFILING_COMMAND_START, &record->start) &&
                 ask_time(pending->event, CL_PROFILING_COMMAND_END, &record->end);
    if (!timed)
        record->start = record->end = 0;
    else if (sampled)
        ask_time(pending->event, CL_PROFILING_COMMAND_QUEUED, &record->queued);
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
        struct shape_record *shape = pending->shape;
        if (shape)
            shape->short_run = duration && duration < SHORT_NS ? shape->short_run + 1 : 0;
        if (pending->snapshot)
            pending->snapshot->record->duration = pending->kernel->copied_ns = duration;
    } else if (pending->snapshot) {
        pending->snapshot->kernel->cost_ns += duration;
        snapshot_step(pending->snapshot, !(record->flags & FLAG_FAILED));
    }
}

/* Locked, but lets go around calls to the driver. Only the harvesting thread removes entries, so
 * the list holds still behind it. */
static void harvest(struct queue *queue, size_t patience)
{
    if (queue->harvesting)
        return;
    queue->harvesting = true;
    struct pending *kept = NULL, *pending = queue->first;
    while (pending) {
        bool sampled = queue->ended < 256 || queue->ended % 16 == 0;
        bool drained = pending->record->left < queue->drained;
        unlock();
        bool ended = has_ended(pending, sampled, drained);
        lock();
        struct pending *later = pending->later;
        if (ended) {
            queue->ended++;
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
    uint64_t entered = host_ns();
    lock();
    for (struct queue *queue = layer.now.newest_queue; queue; queue = queue->older)
        harvest(queue, patience);
    uint64_t left = layer.now.harvested = host_ns();
    unlock();
    /* This is our time, and must not be blamed on the application. */
    if (left - entered > WORTH_LOGGING_NS)
        log_host(COMMAND_CAPTURE, 0, entered);
}

void harvest_all(void)
{
    harvest_queues(PATIENCE);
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

void command_economise(struct command *command, uint64_t number)
{
    const struct shape_record *shape = command->pending.shape;
    if (command->event != &command->own || command->queue->on_cpu || !shape ||
        shape->short_run < PROOF || random_at(0, number) % TIMED_ONE_IN == 0)
        return;
    command->event = NULL;
    command->facts.flags |= FLAG_SKIPPED | FLAG_ENDED;
}

/* Locked. */
static struct command_record *log_command(struct command *command)
{
    command->facts.queue = command->queue->id;
    command->facts.flags |= layer.now.open_user_events > 0 ? FLAG_GATED : 0;
    return log_append(RECORD_COMMAND, &command->facts, sizeof command->facts);
}

/* Locked. */
static struct pending *follow(struct command *command)
{
    struct queue *queue = command->queue;
    struct pending *pending = malloc(sizeof *pending);
    if (!pending)
        log_fail(ENOMEM);
    struct command_record *record = pending ? log_command(command) : NULL;
    if (!record) {
        free(pending);
        return NULL;
    }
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
    if (code != CL_SUCCESS || !command->queue)
        return code;
    if (!command->event || !*command->event) {
        lock();
        log_command(command);
        unlock();
        return code;
    }
    if (command->event != &command->own)
        next()->clRetainEvent(*command->event);
    lock();
    const struct pending *pending = follow(command);
    if (command->facts.flags & FLAG_BLOCKING && command->facts.kind == COMMAND_READ &&
        !command->queue->out_of_order)
        command->queue->drained = command->facts.entered;
    bool due = command->facts.left > layer.now.harvested + BATCH_NS;
    unlock();
    if (!pending)
        next()->clReleaseEvent(*command->event);
    if (due || command->facts.flags & FLAG_BLOCKING)
        harvest_all();
    return code;
}

cl_int clFinish(cl_command_queue handle)
{
    uint64_t entered = host_ns();
    cl_int code = next()->clFinish(handle);
    lock();
    struct queue *queue = table_get(&layer.now.queues, KEY(handle));
    if (queue && code == CL_SUCCESS)
        queue->drained = entered;
    unlock();
    harvest_all();
    log_host(COMMAND_WAIT, 0, entered);
    return code;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    uint64_t entered = host_ns();
    cl_int code = next()->clWaitForEvents(count, events);
    harvest_all();
    log_host(COMMAND_WAIT, 0, entered);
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
