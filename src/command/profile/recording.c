/* A log lay in the memory of a program that may have had wild pointers, so every size and id in it
 * is checked, and what does not fit is passed over. */
#include "command/profile/recording.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "base/file.h"
#include "base/text.h"

struct log {
    const char *path;
    size_t process;
    uint64_t records;                     /* a process that outlives the program may add more */
    struct table queues, kernels, shapes; /* by id */
    struct table uses;                    /* a shape on a queue, to its struct shape */
    struct table seen;                    /* a shape, to the same on any queue */
    struct saved_launch *snapshots;
};

void *list_append(struct list *list, size_t size)
{
    if (list->count == list->capacity) {
        size_t capacity = list->capacity ? list->capacity * 2 : 4;
        void *items = reallocarray(list->items, capacity, size);
        if (!items)
            return NULL;
        *list = (struct list){ items, list->count, capacity };
    }
    return memset((char *)list->items + list->count++ * size, 0, size);
}

const char *kind_name(int kind)
{
    static const char *const names[] = {
        "kernel", "write",   "read",   "copy",    "fill",  "map",
        "unmap",  "migrate", "create", "capture", "build", "wait"
    };
    return names[kind];
}

static bool is_whole(const struct record *record)
{
    static const size_t least[] = {
        [RECORD_QUEUE] = sizeof(struct queue_record),
        [RECORD_BUILD] = sizeof(struct build_record),
        [RECORD_KERNEL] = sizeof(struct kernel_record),
        [RECORD_SHAPE] = sizeof(struct shape_record),
        [RECORD_COMMAND] = sizeof(struct command_record),
        [RECORD_WAIT] = sizeof(struct wait_record),
        [RECORD_SNAPSHOT] = sizeof(struct snapshot_record),
    };
    if (!record->type || record->type >= COUNT(least) || record->size < least[record->type])
        return false;
    if (record->type == RECORD_COMMAND)
        return ((const struct command_record *)record)->kind < COMMAND_KINDS;
    if (record->type == RECORD_SHAPE)
        return ((const struct shape_record *)record)->dimensions <= 3;
    if (record->type != RECORD_SNAPSHOT)
        return true;
    const struct snapshot_record *snapshot = (const struct snapshot_record *)record;
    uint64_t size = sizeof *snapshot + (uint64_t)snapshot->arg_count * sizeof *snapshot->args;
    for (uint32_t i = 0; i < snapshot->arg_count && size <= record->size; i++)
        if (snapshot->args[i].kind == ARG_BYTES)
            size += snapshot->args[i].bytes < CHUNK_BYTES ? snapshot->args[i].bytes : CHUNK_BYTES;
    return size <= record->size && snapshot->dimensions <= 3;
}

typedef bool record_visitor(void *context, struct log *log, const struct record *record);

static bool read_log(struct log *log, uint64_t limit, record_visitor *visit, void *context,
                     clroof_error *error)
{
    FILE *file = fopen(log->path, "rbe");
    if (!file)
        return fail(error, CLROOF_SYSTEM, "cannot read %s: %s", log->path, strerror(errno));
    char *chunk = malloc(CHUNK_BYTES);
    bool going = chunk != NULL;
    while (going && fread(chunk, 1, CHUNK_BYTES, file) == CHUNK_BYTES) {
        for (size_t at = 0; going && limit && at < CHUNK_BYTES; limit--) {
            const struct record *record = (const struct record *)(chunk + at);
            if (!record->size || record->size % 8 || record->size > CHUNK_BYTES - at)
                break;
            going = visit(context, log, is_whole(record) ? record : &(struct record){ 0 });
            at += record->size;
        }
    }
    free(chunk);
    fclose(file);
    return going || fail_memory(error);
}

/* With a terminator added, for the name at the end of some. */
static void *keep(struct recording *recording, const struct record *record)
{
    void *copy = arena_array(&recording->arena, 1, record->size + 1);
    return copy ? memcpy(copy, record, record->size) : NULL;
}

static bool keep_by_id(struct recording *recording, struct table *table, uint32_t id,
                       const struct record *record)
{
    void *copy = keep(recording, record);
    return copy && (!id || table_put(table, id, copy));
}

static const char *keep_name(struct recording *recording, const char *name)
{
    size_t length = strnlen(name, NAME_BYTES);
    for (; length && *name == ' '; length--)
        name++;
    while (length && name[length - 1] == ' ')
        length--;
    char *copy = arena_array(&recording->arena, length + 1, 1);
    return copy ? memcpy(copy, name, length) : "";
}

static struct track *add_track(struct recording *recording, const char *device,
                               const char *platform)
{
    struct track *track = arena_array(&recording->arena, 1, sizeof *track);
    struct track **entry = track ? list_append(&recording->tracks, sizeof(struct track *)) : NULL;
    if (!entry)
        return NULL;
    *track = (struct track){ recording->tracks.count - 1, .device = device, .platform = platform };
    return *entry = track;
}

static bool add_queue(struct recording *recording, struct log *log,
                      const struct queue_record *queue)
{
    struct track *track = add_track(recording, keep_name(recording, queue->device),
                                    keep_name(recording, queue->platform));
    if (!track)
        return false;
    track->process = log->process;
    track->queue = queue->id;
    return !queue->id || table_put(&log->queues, queue->id, track);
}

static uint64_t hash_string(uint64_t seed, const char *string)
{
    return hash_bytes(seed, string, strlen(string));
}

static struct profiled *merge_kernel(struct recording *recording, const struct kernel_record *facts,
                                     const struct track *track)
{
    uint64_t key = hash_string(hash_string(facts->program, facts->name), track->device);
    key = hash_string(key, track->platform);
    struct profiled *kernel = table_get(&recording->merged, key), **entry;
    if (kernel)
        return kernel;
    if (!(kernel = arena_array(&recording->arena, 1, sizeof *kernel)) ||
        !table_put(&recording->merged, key, kernel) ||
        !(entry = list_append(&recording->kernels, sizeof(struct profiled *))))
        return NULL;
    *kernel = (struct profiled){ recording->kernels.count - 1, facts->name, track, facts->program,
                                 facts->origin <= ORIGIN_SOURCE ? facts->origin : ORIGIN_BINARY };
    return *entry = kernel;
}

static struct shape *merge_shape(struct recording *recording, struct profiled *kernel,
                                 const struct shape_record *facts)
{
    struct shape_record sizes = { .dimensions = facts->dimensions };
    memcpy(sizes.global, facts->global, sizes.dimensions * sizeof *sizes.global);
    memcpy(sizes.local, facts->local, sizes.dimensions * sizeof *sizes.local);
    uint64_t key = hash_bytes(kernel->index, &sizes, sizeof sizes);
    struct shape *shape = table_get(&recording->merged, key);
    if (shape)
        return shape;
    if (!(shape = arena_array(&recording->arena, 1, sizeof *shape)) ||
        !table_put(&recording->merged, key, shape))
        return NULL;
    *shape = (struct shape){ kernel->shapes, kernel, sizes };
    return kernel->shapes = shape;
}

static uint64_t use_key(const struct command_record *command)
{
    return (uint64_t)command->subject << 16 | command->queue;
}

static bool add_command(struct recording *recording, struct log *log,
                        const struct command_record *command)
{
    struct track *track = table_get(&log->queues, command->queue);
    if (!track)
        return true;
    clock_observe(track, command);
    if (command->kind != COMMAND_KERNEL || table_get(&log->uses, use_key(command)))
        return true;
    const struct shape_record *sizes = table_get(&log->shapes, command->subject);
    const struct kernel_record *facts = sizes ? table_get(&log->kernels, sizes->kernel) : NULL;
    if (!facts)
        return true;
    struct profiled *kernel = merge_kernel(recording, facts, track);
    struct shape *shape = kernel ? merge_shape(recording, kernel, sizes) : NULL;
    return shape && table_put(&log->uses, use_key(command), shape) &&
           (table_get(&log->seen, command->subject) ||
            table_put(&log->seen, command->subject, shape));
}

static bool add_snapshot(struct recording *recording, struct log *log, const struct record *record)
{
    struct saved_launch *saved = arena_array(&recording->arena, 1, sizeof *saved);
    const struct snapshot_record *copy = keep(recording, record);
    if (!saved || !copy)
        return false;
    *saved = (struct saved_launch){ log->snapshots, log->path, NULL, copy };
    log->snapshots = saved;
    return true;
}

static bool define(void *context, struct log *log, const struct record *record)
{
    struct recording *recording = context;
    const void *any = record;
    log->records++;
    switch (record->type) {
    case RECORD_QUEUE:
        return add_queue(recording, log, any);
    case RECORD_KERNEL:
        return keep_by_id(recording, &log->kernels, ((const struct kernel_record *)any)->id, any);
    case RECORD_SHAPE:
        return keep_by_id(recording, &log->shapes, ((const struct shape_record *)any)->id, any);
    case RECORD_COMMAND:
        return add_command(recording, log, any);
    case RECORD_SNAPSHOT:
        return add_snapshot(recording, log, record);
    default:
        return true;
    }
}

/* A snapshot comes before its launch, which may have been refused. */
static void hand_out_snapshots(struct log *log)
{
    for (struct saved_launch *saved = log->snapshots, *next; saved; saved = next) {
        next = saved->next;
        saved->shape = table_get(&log->seen, saved->record->shape);
        if (saved->shape && saved->record->launch) {
            saved->next = saved->shape->kernel->snapshots;
            saved->shape->kernel->snapshots = saved;
        }
    }
}

static bool add_log(struct recording *recording, const char *folder, const char *name,
                    clroof_error *error)
{
    char *path = path_join(folder, name);
    const char *kept = path ? arena_string(&recording->arena, path) : NULL;
    free(path);
    struct log *log = kept ? list_append(&recording->logs, sizeof *log) : NULL;
    if (!log)
        return fail_memory(error);
    *log = (struct log){ kept, recording->logs.count };
    if (!read_log(log, UINT64_MAX, define, recording, error))
        return false;
    hand_out_snapshots(log);
    return true;
}

bool recording_open(struct recording *recording, const char *folder, uint64_t started,
                    uint64_t ended, clroof_error *error)
{
    *recording = (struct recording){ started, (double)(ended - started) * 1e-9 };
    if (!add_track(recording, "", ""))
        return fail_memory(error);
    DIR *entries = opendir(folder);
    if (!entries)
        return fail(error, CLROOF_SYSTEM, "cannot read %s: %s", folder, strerror(errno));
    bool going = true;
    for (const struct dirent *entry; going && (entry = readdir(entries));)
        if (starts_with(entry->d_name, "log-") && !strchr(entry->d_name, '.'))
            going = add_log(recording, folder, entry->d_name, error);
    closedir(entries);
    for (size_t i = 1; i < recording->tracks.count; i++)
        clock_judge(track_at(recording, i));
    return going;
}

void recording_free(struct recording *recording)
{
    struct log *logs = recording->logs.items;
    for (size_t i = 0; i < recording->logs.count; i++) {
        struct table *tables[] = { &logs[i].queues, &logs[i].kernels, &logs[i].shapes,
                                   &logs[i].uses, &logs[i].seen };
        for (size_t j = 0; j < COUNT(tables); j++)
            free(tables[j]->slots);
    }
    for (size_t i = 0; i < recording->kernels.count; i++)
        for (struct shape *shape = kernel_at(recording, i)->shapes; shape; shape = shape->next)
            free(shape->times.items);
    free(logs);
    free(recording->tracks.items);
    free(recording->kernels.items);
    free(recording->merged.slots);
    arena_free(&recording->arena);
}

struct walk {
    const struct recording *recording;
    event_visitor *visit;
    void *context;
    double *free_at;       /* for each track, when its last command ended */
    struct table launched; /* a kernel with a local size, in a process */
};

static double moment(const struct walk *walk, uint64_t host_ns)
{
    return (double)(int64_t)(host_ns - walk->recording->started) * 1e-9;
}

static struct event host_event(const struct walk *walk, const struct log *log, int kind,
                               uint64_t entered, uint64_t left)
{
    double start = moment(walk, entered), end = moment(walk, left);
    return (struct event){ kind, 0, 0, log->process, start, end, start, end };
}

/* Drivers finish compiling at the first launch with each local size. That shows as a launch that
 * was free to start and did not. */
static bool visit_deferred_build(struct walk *walk, const struct event *launch)
{
    const double least_s = 5e-3;
    const struct shape_record *sizes = &launch->shape->sizes;
    uint64_t key = hash_bytes(random_at(launch->process, launch->shape->kernel->index),
                              sizes->local[0] ? sizes->local : sizes->global, sizeof sizes->local);
    if (table_get(&walk->launched, key))
        return true;
    double ready = fmax(launch->entered, walk->free_at[launch->track]);
    struct event build = {
        EVENT_BUILD,           0, 0, launch->process, ready, ready, ready, launch->start,
        .shape = launch->shape
    };
    bool late = launch->start - ready > least_s && !(launch->flags & FLAG_GATED);
    return table_put(&walk->launched, key, walk) && (!late || walk->visit(walk->context, &build));
}

static bool visit_command(struct walk *walk, const struct log *log,
                          const struct command_record *command)
{
    struct event event = host_event(walk, log, command->kind, command->entered, command->left);
    event.flags = command->flags;
    event.bytes = command->bytes;
    event.buffer = command->subject;
    const struct track *track = table_get(&log->queues, command->queue);
    if (track) {
        bool timed = !track->untrusted && command->end && command->end >= command->start;
        event.track = track->index;
        event.start = timed ? moment(walk, command->start + (uint64_t)track->offset) : NAN;
        event.end = event.start + (double)(command->end - command->start) * 1e-9;
    }
    if (command->kind == COMMAND_KERNEL) {
        event.shape = track ? table_get(&log->uses, use_key(command)) : NULL;
        if (!event.shape)
            return true;
        if (event.flags & FLAG_SKIPPED && !track->untrusted) {
            event.start = fmax(event.left, walk->free_at[event.track]);
            event.end = event.start + event.shape->latest_s;
        } else if (!isnan(event.start)) {
            event.shape->latest_s = event.end - event.start;
        }
        if (!visit_deferred_build(walk, &event))
            return false;
    }
    walk->free_at[event.track] = fmax(walk->free_at[event.track], event.end);
    return walk->visit(walk->context, &event);
}

static bool visit_record(void *context, struct log *log, const struct record *record)
{
    struct walk *walk = context;
    struct event event;
    if (record->type == RECORD_COMMAND)
        return visit_command(walk, log, (const struct command_record *)record);
    if (record->type == RECORD_WAIT) {
        const struct wait_record *wait = (const struct wait_record *)record;
        event = host_event(walk, log, EVENT_WAIT, wait->entered, wait->left);
    } else if (record->type == RECORD_BUILD) {
        const struct build_record *build = (const struct build_record *)record;
        event = host_event(walk, log, EVENT_BUILD, build->entered, build->left);
        event.program = build->program;
        event.origin = build->origin;
    } else {
        return true;
    }
    return walk->visit(walk->context, &event);
}

bool recording_walk(const struct recording *recording, event_visitor *visit, void *context,
                    clroof_error *error)
{
    struct walk walk = { recording, visit, context,
                         calloc(recording->tracks.count, sizeof *walk.free_at) };
    struct log *logs = recording->logs.items;
    bool going = walk.free_at || fail_memory(error);
    for (size_t i = 0; going && i < recording->logs.count; i++)
        going = read_log(&logs[i], logs[i].records, visit_record, &walk, error);
    free(walk.free_at);
    free(walk.launched.slots);
    return going;
}
