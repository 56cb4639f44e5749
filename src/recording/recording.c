#include "recording/recording.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>

#include "recording/log_file.h"

/* One log being read. Its ids are as little to be trusted as its sizes. */
struct reading {
    struct recording *recording;
    struct process_log *log;
    GHashTable *merged; /* kernels and shapes of all logs, by description */
    id_list kernel_records, shape_records;
    id_list shapes; /* whatever their queue */
    LIST(const struct snapshot_record *) snapshots;
    LIST(struct use_record) uses;
};

_Static_assert(MEMORY_BUFFER + STORES == MEMORY_KINDS, "stores are kinds of memory, in order");

void *with_id(const id_list *list, uint32_t id)
{
    return id < list->count ? list->items[id] : NULL;
}

/* Each id was given out with a record, so one beyond their count is false. */
static void give_id(const struct reading *reading, id_list *list, uint32_t id, void *thing)
{
    if (!id || id > reading->log->records)
        return;
    while (list->count <= id)
        LIST_ADD(reading->recording->arena, list, NULL);
    list->items[id] = thing;
}

/* With terminators added, for the names at the end of some. */
static void *keep_record(const struct reading *reading, const struct record *record)
{
    return memcpy(arena_array(reading->recording->arena, record->size + 2, 1), record,
                  record->size);
}

static void add_queue(const struct reading *reading, const struct queue_record *queue)
{
    struct recording *recording = reading->recording;
    struct arena *arena = recording->arena;
    struct track *track = arena_array(arena, 1, sizeof *track);
    *track = (struct track){
        .index = recording->tracks.count,
        .process = reading->log->process,
        .queue = queue->id,
        .device = g_strstrip(arena_keep(arena, g_strndup(queue->device, NAME_BYTES))),
        .platform = g_strstrip(arena_keep(arena, g_strndup(queue->platform, NAME_BYTES))),
    };
    LIST_ADD(arena, &recording->tracks, track);
    give_id(reading, &reading->log->tracks, queue->id, track);
}

static struct recorded_kernel *merge_kernel(const struct reading *reading,
                                            const struct kernel_record *facts,
                                            const struct track *track)
{
    struct recording *recording = reading->recording;
    const char *symbol = facts->name + strlen(facts->name) + 1;
    g_autofree char *key = g_strdup_printf("%" PRIx64 "\n%s\n%s\n%s", facts->program, symbol,
                                           track->device, track->platform);
    struct recorded_kernel *kernel = g_hash_table_lookup(reading->merged, key);
    if (kernel)
        return kernel;
    kernel = arena_array(recording->arena, 1, sizeof *kernel);
    *kernel = (struct recorded_kernel){ recording->kernels.count,
                                        facts->name,
                                        track,
                                        facts->program,
                                        facts->origin == ORIGIN_SOURCE ? FORM_SOURCE
                                        : facts->origin == ORIGIN_IL   ? FORM_IL
                                                                       : FORM_BINARY,
                                        symbol };
    g_hash_table_insert(reading->merged, g_steal_pointer(&key), kernel);
    return *LIST_ADD(recording->arena, &recording->kernels, kernel);
}

static struct launch_shape *merge_shape(const struct reading *reading,
                                        struct recorded_kernel *kernel,
                                        const struct shape_record *facts)
{
    struct range range = { facts->dimensions };
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "%zu", kernel->index);
    for (unsigned i = 0; i < range.dimensions; i++) {
        range.global[i] = facts->global[i];
        range.local[i] = facts->local[i];
        g_string_append_printf(key, " %" PRIu64 "/%" PRIu64, range.global[i], range.local[i]);
    }
    struct launch_shape *shape = g_hash_table_lookup(reading->merged, key->str);
    if (shape)
        return shape;
    shape = arena_array(reading->recording->arena, 1, sizeof *shape);
    *shape = (struct launch_shape){ kernel, range };
    g_hash_table_insert(reading->merged, g_strdup(key->str), shape);
    return *LIST_ADD(reading->recording->arena, &kernel->shapes, shape);
}

static void add_shape(struct reading *reading, struct track *track, uint32_t id)
{
    const struct shape_record *sizes = with_id(&reading->shape_records, id);
    const struct kernel_record *facts =
        sizes ? with_id(&reading->kernel_records, sizes->kernel) : NULL;
    if (!facts)
        return;
    struct launch_shape *shape = merge_shape(reading, merge_kernel(reading, facts, track), sizes);
    give_id(reading, &track->shapes, sizes->id, shape);
    if (!with_id(&reading->shapes, sizes->id))
        give_id(reading, &reading->shapes, sizes->id, shape);
}

static void add_command(struct reading *reading, const struct command_record *command)
{
    struct track *track = with_id(&reading->log->tracks, command->queue);
    if (!track)
        return;
    queue_clock_observe(&track->clock, command);
    if (command->kind != COMMAND_KERNEL)
        return;
    if (!with_id(&track->shapes, command->shape))
        add_shape(reading, track, command->shape);
    struct launch_shape *shape = with_id(&track->shapes, command->shape);
    if (!shape)
        return;
    if (shape->process == reading->log->process && command->end > command->start) {
        shape->later++;
        shape->later_s = fmax(shape->later_s, (double)(command->end - command->start) * 1e-9);
    }
    shape->process = reading->log->process;
}

double launch_own_time(const struct launch_shape *shape, double seconds)
{
    /* Fetching pages also makes a first launch long, and that is no build. */
    if (shape->kernel->migrates)
        return seconds;
    /* One later launch is no witness: it may be a reduction's second pass. */
    return shape->later > 1 && outlasts_its_work(seconds, shape->later_s) ? shape->later_s
                                                                          : seconds;
}

static void add_allocation(const struct reading *reading, const struct memory_record *facts)
{
    struct recording *recording = reading->recording;
    struct allocation *allocation = arena_array(recording->arena, 1, sizeof *allocation);
    *allocation = (struct allocation){ MEMORY_BUFFER + facts->store, facts->bytes };
    LIST_ADD(recording->arena, &recording->allocations, allocation);
    give_id(reading, &reading->log->allocations, facts->id, allocation);
}

static void add_uses(const struct reading *reading)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    LIST_EACH (use, &reading->uses) {
        const struct launch_shape *shape = with_id(&reading->shapes, use->shape);
        struct allocation *allocation = with_id(&reading->log->allocations, use->memory);
        if (!shape || !allocation)
            continue;
        struct recorded_kernel *kernel = shape->kernel;
        kernel->migrates |= allocation->kind == MEMORY_SHARED;
        if (g_hash_table_add(seen, GSIZE_TO_POINTER(kernel->index << 32 | use->memory)))
            LIST_ADD(reading->recording->arena, &kernel->allocations, allocation);
    }
}

static void define(void *context, const struct record *record)
{
    struct reading *reading = context;
    reading->log->records++;
    if (record->type == RECORD_QUEUE) {
        add_queue(reading, (const struct queue_record *)record);
    } else if (record->type == RECORD_COMMAND) {
        add_command(reading, (const struct command_record *)record);
    } else if (record->type == RECORD_KERNEL) {
        struct kernel_record *kernel = keep_record(reading, record);
        give_id(reading, &reading->kernel_records, kernel->id, kernel);
    } else if (record->type == RECORD_SHAPE) {
        struct shape_record *shape = keep_record(reading, record);
        give_id(reading, &reading->shape_records, shape->id, shape);
    } else if (record->type == RECORD_SNAPSHOT) {
        LIST_ADD(reading->recording->arena, &reading->snapshots, keep_record(reading, record));
    } else if (record->type == RECORD_MEMORY) {
        add_allocation(reading, (const struct memory_record *)record);
    } else if (record->type == RECORD_USE) {
        LIST_ADD(reading->recording->arena, &reading->uses, *(const struct use_record *)record);
    }
}

static bool add_log(struct recording *recording, const char *path, GHashTable *merged,
                    clroof_error *error)
{
    struct process_log *log =
        LIST_ADD(recording->arena, &recording->logs, { path, recording->logs.count + 1 });
    struct reading reading = { recording, log, merged };
    if (!log_file_read(path, UINT64_MAX, define, &reading, error))
        return false;
    recording->records += log->records;
    add_uses(&reading);

    /* A snapshot comes before its launch, which may have been refused. */
    LIST_EACH (snapshot, &reading.snapshots) {
        const struct launch_shape *shape = with_id(&reading.shapes, (*snapshot)->shape);
        if (shape && (*snapshot)->launch)
            LIST_ADD(recording->arena, &shape->kernel->saved, { path, *snapshot, shape });
    }
    return true;
}

bool recording_open(struct recording *recording, const char *folder, uint64_t started,
                    uint64_t ended, struct arena *arena, clroof_error *error)
{
    *recording = (struct recording){ .started = started,
                                     .duration_s = (double)(ended - started) * 1e-9,
                                     .arena = arena };
    LIST_ADD(arena, &recording->tracks, arena_array(arena, 1, sizeof(struct track)));
    DIR *entries = opendir(folder);
    if (!entries)
        return fail(error, CLROOF_SYSTEM, "cannot read %s: %s", folder, strerror(errno));
    g_autoptr(GHashTable) merged = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool whole = true;
    for (const struct dirent *entry; whole && (entry = readdir(entries));)
        if (g_str_has_prefix(entry->d_name, "log-") && !strchr(entry->d_name, '.'))
            whole = add_log(recording, arena_printf(arena, "%s/%s", folder, entry->d_name), merged,
                            error);
    closedir(entries);
    LIST_EACH (track, &recording->tracks)
        (*track)->untrusted = !queue_clock_is_sound(&(*track)->clock);
    return whole;
}
