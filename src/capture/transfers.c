/* Commands that move data. */
#include "capture/allocations.h"
#include "capture/commands.h"
#include "capture/extensions.h"
#include "capture/log.h"
#include "capture/queues.h"

#define PASS_ON wait_count, waits, command.event

struct transfer {
    enum command_kind kind;
    const void *memory; /* a cl_mem or a pointer; the destination, if there are two */
    uint64_t amount;    /* bytes, or an image's pixels */
    cl_bool blocking;
};

static uint64_t volume(const size_t *region)
{
    return region ? (uint64_t)region[0] * region[1] * region[2] : 0;
}

/* Locked. */
static struct memory *memory_at(const void *handle_or_pointer)
{
    struct memory *memory = memory_of(handle_or_pointer);
    return memory ? memory : memory_holding(handle_or_pointer);
}

/* Returns the buffer's last upload, which any transfer but a read makes it forget. */
static struct upload begin(struct command *command, cl_command_queue queue, cl_event *event,
                           struct transfer transfer)
{
    command_begin(command, queue, transfer.kind, event);
    command->facts.flags = transfer.blocking ? FLAG_BLOCKING : 0;
    lock();
    struct memory *memory = memory_at(transfer.memory), *root = root_of(memory);
    command->facts.memory = memory ? memory->id : 0;
    command->facts.bytes =
        transfer.amount * (memory && memory->pixel_bytes ? memory->pixel_bytes : 1);
    struct upload last = root ? root->upload : (struct upload){ 0 };
    if (root && transfer.kind != COMMAND_READ)
        root->upload = (struct upload){ 0 };
    unlock();
    return last;
}

/* Makes a hook's call, which passes PASS_ON, and records it as the transfer with those members. */
#define FOLLOW(call, ...) FOLLOW_ANY(next()->call, __VA_ARGS__)
#define FOLLOW_ANY(call, ...)                                                                      \
    __extension__({                                                                                \
        struct command command;                                                                    \
        begin(&command, queue, event, (struct transfer){ __VA_ARGS__ });                           \
        command_end(&command, call);                                                               \
    })

/* A hash of a few pieces spread over the data, which tells most changes at little cost. */
static uint64_t glance_at(const char *data, size_t size)
{
    enum { PIECES = 16, PIECE = 256 };
    uint64_t hash = 0;
    for (size_t i = 0; size >= PIECES * PIECE && i < PIECES; i++)
        hash = hash_bytes(hash, data + (size - PIECE) / (PIECES - 1) * i, PIECE);
    return hash;
}

/* Large data is hashed whole only once a glance suggests that it is being sent again, so its
 * first repeat goes unnoticed. Returns the command's flags. */
static uint8_t compare_upload(const void *handle, struct upload now, struct upload last,
                              const void *data)
{
    enum { ALWAYS_HASHED = 16 << 20, WORTH_LOGGING = 64 << 10 };
    uint64_t entered = host_ns();
    now.glance = glance_at(data, now.bytes);
    bool alike = now.bytes == last.bytes && now.glance == last.glance;
    if (alike || (!last.bytes && now.bytes <= ALWAYS_HASHED)) {
        now.hash = hash_bytes(0, data, now.bytes);
        if (now.bytes >= WORTH_LOGGING)
            log_host(COMMAND_CAPTURE, 0, entered);
    }
    uint8_t flags = 0;
    lock();
    struct memory *memory = memory_at(handle), *root = root_of(memory);
    if (root) {
        now.offset += memory->offset;
        if (alike && now.offset == last.offset && now.hash == last.hash)
            flags = FLAG_SAME_DATA | (root->exposed ? 0 : FLAG_UNCHANGED);
        root->upload = now;
        /* A pointer can be followed by the host, and by kernels that are not given it. */
        root->exposed = root->start != NULL;
    }
    unlock();
    return flags;
}

/* Whether the host data of an accepted write is final, and so safe to read now. Otherwise an
 * earlier command, or the application before it sets an event, may yet fill it. */
static bool data_is_final(const struct command *command, cl_bool blocking, cl_uint wait_count)
{
    if (blocking || !command->queue)
        return blocking;
    lock();
    bool final = wait_count == 0 && layer.now.open_user_events <= 0;
    const struct pending *earlier = command->queue->first;
    for (int i = 0; final && earlier; i++, earlier = earlier->later)
        final = i < 64 && earlier->record->kind != COMMAND_READ;
    unlock();
    return final;
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *data, WAITING)
{
    struct command command;
    struct upload last =
        begin(&command, queue, event, (struct transfer){ COMMAND_WRITE, buffer, size, blocking });
    cl_int code =
        next()->clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, data, PASS_ON);
    command.facts.left = host_ns();
    if (code == CL_SUCCESS && size && data_is_final(&command, blocking, wait_count))
        command.facts.flags |= compare_upload(buffer, (struct upload){ offset, size }, last, data);
    return command_end(&command, code);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *data, WAITING)
{
    return FOLLOW(clEnqueueReadBuffer(queue, buffer, blocking, offset, size, data, PASS_ON),
                  COMMAND_READ, buffer, size, blocking);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, WAITING)
{
    return FOLLOW(clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, PASS_ON),
                  COMMAND_COPY, to, size);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, WAITING)
{
    return FOLLOW(clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, PASS_ON),
                  COMMAND_FILL, buffer, size);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t *origin, const size_t *host_origin,
                                const size_t *region, size_t row, size_t slice, size_t host_row,
                                size_t host_slice, const void *data, WAITING)
{
    return FOLLOW(clEnqueueWriteBufferRect(queue, buffer, blocking, origin, host_origin, region,
                                           row, slice, host_row, host_slice, data, PASS_ON),
                  COMMAND_WRITE, buffer, volume(region), blocking);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               const size_t *origin, const size_t *host_origin,
                               const size_t *region, size_t row, size_t slice, size_t host_row,
                               size_t host_slice, void *data, WAITING)
{
    return FOLLOW(clEnqueueReadBufferRect(queue, buffer, blocking, origin, host_origin, region, row,
                                          slice, host_row, host_slice, data, PASS_ON),
                  COMMAND_READ, buffer, volume(region), blocking);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                               const size_t *from_origin, const size_t *to_origin,
                               const size_t *region, size_t from_row, size_t from_slice,
                               size_t to_row, size_t to_slice, WAITING)
{
    return FOLLOW(clEnqueueCopyBufferRect(queue, from, to, from_origin, to_origin, region, from_row,
                                          from_slice, to_row, to_slice, PASS_ON),
                  COMMAND_COPY, to, volume(region));
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                           const size_t *origin, const size_t *region, size_t row, size_t slice,
                           const void *data, WAITING)
{
    return FOLLOW(
        clEnqueueWriteImage(queue, image, blocking, origin, region, row, slice, data, PASS_ON),
        COMMAND_WRITE, image, volume(region), blocking);
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                          const size_t *origin, const size_t *region, size_t row, size_t slice,
                          void *data, WAITING)
{
    return FOLLOW(
        clEnqueueReadImage(queue, image, blocking, origin, region, row, slice, data, PASS_ON),
        COMMAND_READ, image, volume(region), blocking);
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                          const size_t *to_origin, const size_t *region, WAITING)
{
    return FOLLOW(clEnqueueCopyImage(queue, from, to, from_origin, to_origin, region, PASS_ON),
                  COMMAND_COPY, to, volume(region));
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *colour,
                          const size_t *origin, const size_t *region, WAITING)
{
    return FOLLOW(clEnqueueFillImage(queue, image, colour, origin, region, PASS_ON), COMMAND_FILL,
                  image, volume(region));
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                  const size_t *origin, const size_t *region, size_t offset,
                                  WAITING)
{
    struct command command;
    /* The buffer is what changes, but only the image knows the size. */
    begin(&command, queue, event, (struct transfer){ COMMAND_COPY, buffer });
    begin(&command, queue, event, (struct transfer){ COMMAND_COPY, image, volume(region) });
    return command_end(&command, next()->clEnqueueCopyImageToBuffer(queue, image, buffer, origin,
                                                                    region, offset, PASS_ON));
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                  size_t offset, const size_t *origin, const size_t *region,
                                  WAITING)
{
    return FOLLOW(clEnqueueCopyBufferToImage(queue, buffer, image, offset, origin, region, PASS_ON),
                  COMMAND_COPY, image, volume(region));
}

/* Unmapping sends back what was last mapped for writing. */
static void *end_map(struct command *command, cl_mem handle, cl_map_flags flags, void *pointer)
{
    lock();
    struct memory *memory = memory_of(handle);
    if (memory)
        memory->mapped_bytes = flags == CL_MAP_READ ? 0 : command->facts.bytes;
    unlock();
    command_end(command, pointer ? CL_SUCCESS : CL_MAP_FAILURE);
    return pointer;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, WAITING, cl_int *code)
{
    struct command command;
    begin(&command, queue, event, (struct transfer){ COMMAND_MAP, buffer, size, blocking });
    return end_map(
        &command, buffer, flags,
        next()->clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, PASS_ON, code));
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                        const size_t *origin, const size_t *region, size_t *row, size_t *slice,
                        WAITING, cl_int *code)
{
    struct command command;
    begin(&command, queue, event,
          (struct transfer){ COMMAND_MAP, image, volume(region), blocking });
    return end_map(&command, image, flags,
                   next()->clEnqueueMapImage(queue, image, blocking, flags, origin, region, row,
                                             slice, PASS_ON, code));
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem handle, void *pointer, WAITING)
{
    struct command command;
    begin(&command, queue, event, (struct transfer){ COMMAND_UNMAP, handle });
    const struct memory *memory = find(&layer.now.memories, handle);
    command.facts.bytes = memory ? memory->mapped_bytes : 0;
    return command_end(&command, next()->clEnqueueUnmapMemObject(queue, handle, pointer, PASS_ON));
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *handles,
                                  cl_mem_migration_flags flags, WAITING)
{
    struct command command;
    begin(&command, queue, event,
          (struct transfer){ COMMAND_MIGRATE, handles && count ? *handles : NULL });
    for (cl_uint i = 0; handles && i < count; i++) {
        const struct memory *memory = find(&layer.now.memories, handles[i]);
        command.facts.bytes += memory ? memory->bytes : 0;
    }
    return command_end(&command,
                       next()->clEnqueueMigrateMemObjects(queue, count, handles, flags, PASS_ON));
}

/* Host USM counts as the host's end of a copy. */
static struct transfer between_pointers(const void *to, const void *from, size_t size,
                                        cl_bool blocking)
{
    lock();
    const struct memory *target = memory_holding(to), *source = memory_holding(from);
    bool to_device = target && target->store != STORE_HOST;
    bool from_device = source && source->store != STORE_HOST;
    unlock();
    enum command_kind kind = to_device == from_device ? COMMAND_COPY
                             : to_device              ? COMMAND_WRITE
                                                      : COMMAND_READ;
    return (struct transfer){ kind, kind == COMMAND_READ || !target ? from : to, size, blocking };
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void *to, const void *from,
                          size_t size, WAITING)
{
    struct command command;
    begin(&command, queue, event, between_pointers(to, from, size, blocking));
    return command_end(&command,
                       next()->clEnqueueSVMMemcpy(queue, blocking, to, from, size, PASS_ON));
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void *to, const void *pattern,
                           size_t pattern_size, size_t size, WAITING)
{
    return FOLLOW(clEnqueueSVMMemFill(queue, to, pattern, pattern_size, size, PASS_ON),
                  COMMAND_FILL, to, size);
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer,
                       size_t size, WAITING)
{
    return FOLLOW(clEnqueueSVMMap(queue, blocking, flags, pointer, size, PASS_ON), COMMAND_MAP,
                  pointer, size, blocking);
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *pointer, WAITING)
{
    return FOLLOW(clEnqueueSVMUnmap(queue, pointer, PASS_ON), COMMAND_UNMAP, pointer);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void **pointers,
                              const size_t *sizes, cl_mem_migration_flags flags, WAITING)
{
    uint64_t bytes = 0;
    lock();
    for (cl_uint i = 0; pointers && i < count; i++) {
        const struct memory *memory = memory_holding(pointers[i]);
        bytes += sizes && sizes[i] ? sizes[i] : memory ? memory->bytes : 0;
    }
    unlock();
    return FOLLOW(clEnqueueSVMMigrateMem(queue, count, pointers, sizes, flags, PASS_ON),
                  COMMAND_MIGRATE, pointers && count ? *pointers : NULL, bytes);
}

cl_int usm_copy(cl_command_queue queue, cl_bool blocking, void *to, const void *from, size_t size,
                WAITING)
{
    struct command command;
    struct upload last = begin(&command, queue, event, between_pointers(to, from, size, blocking));
    cl_int code = BEHIND(usm_copy, .queue = queue)(queue, blocking, to, from, size, PASS_ON);
    command.facts.left = host_ns();
    if (code == CL_SUCCESS && command.facts.kind == COMMAND_WRITE && size &&
        data_is_final(&command, blocking, wait_count) && is_plain_memory(queue, from))
        command.facts.flags |= compare_upload(to, (struct upload){ KEY(to), size }, last, from);
    return command_end(&command, code);
}

cl_int usm_fill(cl_command_queue queue, void *to, const void *pattern, size_t pattern_size,
                size_t size, WAITING)
{
    return FOLLOW_ANY(
        BEHIND(usm_fill, .queue = queue)(queue, to, pattern, pattern_size, size, PASS_ON),
        COMMAND_FILL, to, size);
}

cl_int usm_set(cl_command_queue queue, void *to, cl_int value, size_t size, WAITING)
{
    return FOLLOW_ANY(BEHIND(usm_set, .queue = queue)(queue, to, value, size, PASS_ON),
                      COMMAND_FILL, to, size);
}

cl_int usm_migrate(cl_command_queue queue, const void *pointer, size_t size,
                   cl_mem_migration_flags flags, WAITING)
{
    return FOLLOW_ANY(BEHIND(usm_migrate, .queue = queue)(queue, pointer, size, flags, PASS_ON),
                      COMMAND_MIGRATE, pointer, size);
}
