#include "recording/log_file.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>

static bool is_whole(const struct record *record)
{
    static const size_t least[] = {
        [RECORD_QUEUE] = sizeof(struct queue_record),
        [RECORD_KERNEL] = sizeof(struct kernel_record),
        [RECORD_SHAPE] = sizeof(struct shape_record),
        [RECORD_COMMAND] = sizeof(struct command_record),
        [RECORD_SNAPSHOT] = sizeof(struct snapshot_record),
        [RECORD_MEMORY] = sizeof(struct memory_record),
        [RECORD_USE] = sizeof(struct use_record),
    };
    if (!record->type || record->type >= COUNT(least) || record->size < least[record->type])
        return false;
    if (record->type == RECORD_COMMAND)
        return ((const struct command_record *)record)->kind < COMMAND_KINDS;
    if (record->type == RECORD_SHAPE)
        return ((const struct shape_record *)record)->dimensions <= 3;
    if (record->type == RECORD_MEMORY)
        return ((const struct memory_record *)record)->store < STORES;
    if (record->type != RECORD_SNAPSHOT)
        return true;
    const struct snapshot_record *snapshot = (const struct snapshot_record *)record;
    uint64_t size = sizeof *snapshot + (uint64_t)snapshot->arg_count * sizeof *snapshot->args;
    for (uint32_t i = 0; i < snapshot->arg_count && size <= record->size; i++)
        if (snapshot->args[i].kind == ARG_BYTES)
            size += MIN(snapshot->args[i].bytes, CHUNK_BYTES);
    return size <= record->size && snapshot->dimensions <= 3 &&
           snapshot->inner_count <= snapshot->arg_count;
}

bool log_file_read(const char *path, uint64_t limit, record_visitor *visit, void *context,
                   clroof_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail(error, CLROOF_SYSTEM, "cannot read %s: %s", path, strerror(errno));
    g_autofree char *chunk = g_malloc(CHUNK_BYTES);
    while (fread(chunk, 1, CHUNK_BYTES, file) == CHUNK_BYTES) {
        for (size_t at = 0; limit && at < CHUNK_BYTES; limit--) {
            const struct record *record = (const struct record *)(chunk + at);
            if (!record->size || record->size % 8 || record->size > CHUNK_BYTES - at)
                break;
            visit(context, is_whole(record) ? record : &(struct record){ 0 });
            at += record->size;
        }
    }
    fclose(file);
    return true;
}
