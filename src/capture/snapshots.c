#include "capture/snapshots.h"

#include <stdio.h>
#include <unistd.h>

#include "capture/allocations.h"
#include "capture/commands.h"
#include "capture/copying.h"
#include "capture/log.h"

/* A copy made on suspicion alone must cost less than this part of the kernel's time so far. */
enum { COST_RATIO = 100, LEAST_COST_NS = 200000 };
enum { FIRST_LAUNCHES = 4 };

static uint64_t items_of(const struct shape_record *shape)
{
    uint64_t items = 1;
    for (uint32_t i = 0; i < shape->dimensions; i++)
        items *= shape->global[i];
    return items;
}

/* Its time so far, with the launches still in the queue taken as average ones. */
static double weight_of(const struct kernel *kernel)
{
    return kernel->ended
               ? (double)kernel->total_ns * (double)kernel->launches / (double)kernel->ended
               : 0;
}

/* Asking for room again is cheap, and a kernel gets it as soon as it overtakes another. Copying
 * again is dear, so one that lost its place must first double its time. */
static bool deserves_another(const struct kernel *kernel)
{
    uint64_t last = kernel->last_ns, copied = kernel->copied_ns;
    if (weight_of(kernel) <= (kernel->refused ? 1.02 : 2) * kernel->weight_then)
        return false;
    if (!kernel->snapshots)
        return true;
    return copied && kernel->total_ns > COST_RATIO * (kernel->cost_ns + LEAST_COST_NS) &&
           (2 * last > 3 * copied || 2 * copied > 3 * last);
}

static bool has_new_settings(const struct launch *launch)
{
    const struct instance *instance = launch->instance;
    uint64_t hash = hash_bytes(launch->shape.id, &launch->bytes, sizeof launch->bytes);
    for (const struct arg *arg = instance->args; arg < instance->args + instance->arg_count; arg++)
        if (arg->kind == ARG_BYTES)
            hash = hash_bytes(hash, arg->value, arg->size);
        else if (arg->kind == ARG_BLANK)
            hash = hash_bytes(hash, &arg->size, sizeof arg->size);
    uint64_t *settings = instance->kernel->settings;
    for (size_t i = 0; i < KEPT_SETTINGS && settings[i] != hash; i++) {
        if (!settings[i]) {
            settings[i] = hash;
            return true;
        }
    }
    return false;
}

/* No time is asked, so every run of the program gives the same launches. */
static bool adds_variety(const struct launch *launch)
{
    uint64_t number = launch->number;
    return has_new_settings(launch) || number <= FIRST_LAUNCHES || (number & (number - 1)) == 0;
}

bool snapshot_wanted(const struct launch *launch)
{
    struct kernel *kernel = launch->instance->kernel;
    uint64_t items = items_of(&launch->shape);
    if (!kernel->wanted || !items || !launch->shape.id)
        return false;
    if (layer.control->launch)
        return launch->number == layer.control->launch;
    if (layer.control->aim == AIM_ALL)
        return true;
    bool larger = items / 2 >= kernel->most_items || launch->bytes > 2 * kernel->most_bytes;
    bool other = layer.control->aim == AIM_VARIED ? adds_variety(launch) : deserves_another(kernel);
    if (!larger && !other)
        return false;
    kernel->most_items = items > kernel->most_items ? items : kernel->most_items;
    kernel->most_bytes = launch->bytes > kernel->most_bytes ? launch->bytes : kernel->most_bytes;
    kernel->weight_then = weight_of(kernel);
    kernel->cost_ns = kernel->copied_ns = 0;
    return true;
}

/* Locked. */
static void discard(struct snapshot *snapshot, enum snapshot_state state)
{
    snapshot->record->state = state;
    for (uint32_t i = 0; i < snapshot->record->arg_count; i++) {
        char path[PATH_MAX + 32];
        snprintf(path, sizeof path, DATA_FILE, layer.now.log, snapshot->record->id, i);
        unlink(path);
    }
    layer.control->disk_used -= snapshot->record->bytes;
    snapshot->kernel->snapshots--;
    snapshot->kernel->weight_then = weight_of(snapshot->kernel);
    snapshot->on_disk = false;
}

void snapshot_step(struct snapshot *snapshot, bool succeeded)
{
    snapshot->spoilt |= !succeeded;
    if (--snapshot->reading > 0)
        return;
    if (snapshot->spoilt)
        discard(snapshot, SNAPSHOT_FAILED);
    else
        snapshot->record->state = SNAPSHOT_READY;
}

/* Locked. Whether enough other kernels have taken more time that this one would not be analysed. */
static bool is_minor(const struct kernel *kernel)
{
    uint32_t ahead = 0;
    for (size_t i = 0; i < layer.now.kernels.capacity; i++) {
        const struct kernel *other = layer.now.kernels.slots[i].value;
        ahead += other && other->wanted && weight_of(other) > weight_of(kernel);
    }
    return kernel->ended && ahead >= layer.control->top;
}

/* Locked. The oldest snapshot that its kernel can spare, else the one that `claimant` is about to
 * replace, if that makes enough room, else that of the least kernel, if it is minor or less than
 * `claimant`. */
static struct snapshot *least_needed(const struct kernel *claimant, uint64_t lacking)
{
    struct snapshot *spare = NULL, *least = NULL, *own = NULL;
    for (struct snapshot *each = layer.now.newest_snapshot; each; each = each->older) {
        if (!each->on_disk || each->reading)
            continue;
        if (each->kernel->snapshots > 1)
            spare = each;
        else if (each->kernel == claimant)
            own = each->record->bytes >= lacking ? each : NULL;
        else if (!least || weight_of(each->kernel) < weight_of(least->kernel))
            least = each;
    }
    if (spare || own)
        return spare ? spare : own;
    bool outdone = least && least->kernel->ended && weight_of(least->kernel) < weight_of(claimant);
    return outdone || (least && is_minor(least->kernel)) ? least : NULL;
}

/* Locked. The count is shared with the application's other processes. */
static bool claim_disk(const struct kernel *kernel, uint64_t bytes)
{
    struct control *control = layer.control;
    while (bytes <= control->disk_limit) {
        uint64_t used = atomic_fetch_add(&control->disk_used, bytes) + bytes;
        if (used <= control->disk_limit)
            return true;
        control->disk_used -= bytes;
        struct snapshot *victim = least_needed(kernel, used - control->disk_limit);
        if (!victim)
            break;
        discard(victim, SNAPSHOT_OVER_LIMIT);
    }
    return false;
}

struct extent {
    uint64_t space, start;
};

/* Locked. */
static struct extent extent_of(const struct arg *arg, const struct arg_record *facts)
{
    const struct memory *memory = arg->pointer ? NULL : memory_of(arg->object);
    return memory ? (struct extent){ KEY(memory->root), memory->offset }
                  : (struct extent){ 0, KEY(arg->object) - facts->offset };
}

/* Locked. */
static void find_sharing(const struct launch *launch, struct arg_record *args, cl_uint index)
{
    struct extent own = extent_of(launch_arg(launch, index), &args[index]);
    for (cl_uint i = 0; i < index && args[index].kind == ARG_BUFFER; i++) {
        struct extent other = extent_of(launch_arg(launch, i), &args[i]);
        if (args[i].kind != ARG_BUFFER || other.space != own.space)
            continue;
        if (other.start == own.start && args[i].bytes == args[index].bytes) {
            args[index].kind = ARG_ALIAS;
            args[index].alias = i;
            args[index].overlaps = false;
        } else if (other.start < own.start + args[index].bytes &&
                   own.start < other.start + args[i].bytes) {
            args[index].overlaps = true;
        }
    }
}

static bool has_data(const struct arg_record *arg)
{
    return arg->kind == ARG_BUFFER || arg->kind == ARG_IMAGE;
}

static struct snapshot_record *describe(const struct launch *launch)
{
    const struct instance *instance = launch->instance;
    bool from_il = instance->kernel->from_il;
    cl_uint count = instance->arg_count + launch->inner_count;
    size_t size = sizeof(struct snapshot_record) + count * sizeof(struct arg_record);
    for (cl_uint i = 0; i < instance->arg_count; i++)
        size += instance->args[i].kind == ARG_BYTES ? instance->args[i].size : 0;
    lock();
    struct snapshot_record *record = log_reserve(size);
    uint32_t id = ++layer.now.snapshot_count;
    unlock();
    if (!record)
        return NULL;
    *record = (struct snapshot_record){ record->head,
                                        id,
                                        launch->shape.id,
                                        .dimensions = launch->shape.dimensions,
                                        .arg_count = count,
                                        .inner_count = launch->inner_count,
                                        .launch = launch->number };
    bool indirect = instance->indirect || (launch->inner_count && !from_il);
    record->state = indirect ? SNAPSHOT_INDIRECT : SNAPSHOT_PENDING;
    for (uint32_t i = 0; i < record->dimensions; i++) {
        record->global[i] = launch->shape.global[i];
        record->local[i] = launch->shape.local[i];
        record->offset[i] = launch->offset ? launch->offset[i] : 0;
    }
    char *values = (char *)&record->args[count];
    for (cl_uint i = 0; i < count; i++) {
        const struct arg *arg = launch_arg(launch, i);
        record->args[i] = (struct arg_record){ arg->kind, .holder = arg->holder, .at = arg->at,
                                               .bytes = arg->size };
        if (arg->kind == ARG_BYTES)
            values = mempcpy(values, arg->value, arg->size);
        else if (arg->kind != ARG_BLANK && !describe_object(arg, from_il, &record->args[i]))
            record->state = SNAPSHOT_FOREIGN;
        lock();
        find_sharing(launch, record->args, i);
        unlock();
        record->bytes += has_data(&record->args[i]) ? record->args[i].bytes : 0;
    }
    log_commit(&record->head, RECORD_SNAPSHOT);
    return record;
}

struct snapshot *snapshot_take(struct launch *launch)
{
    harvest_all();
    uint64_t entered = host_ns();
    struct kernel *kernel = launch->instance->kernel;
    struct snapshot_record *record = describe(launch);
    if (!record || record->state != SNAPSHOT_PENDING)
        return NULL;
    struct snapshot *snapshot = malloc(sizeof *snapshot);
    lock();
    bool room = snapshot && claim_disk(kernel, record->bytes);
    kernel->refused = !room && !kernel->snapshots;
    if (room) {
        /* The extra `reading` keeps it unfinished until every copy has been enqueued. */
        *snapshot = (struct snapshot){ layer.now.newest_snapshot, record, kernel, 1, true };
        layer.now.newest_snapshot = snapshot;
        kernel->snapshots++;
    }
    unlock();
    if (!room) {
        record->state = snapshot ? SNAPSHOT_OVER_LIMIT : SNAPSHOT_FAILED;
        free(snapshot);
        return NULL;
    }
    bool copied = true;
    for (cl_uint i = 0; copied && i < record->arg_count; i++)
        copied = !has_data(&record->args[i]) || copy_argument(launch, snapshot, i);
    lock();
    kernel->cost_ns += host_ns() - entered;
    snapshot_step(snapshot, copied);
    unlock();
    return snapshot;
}
