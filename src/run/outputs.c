#include "run/outputs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

enum { CHUNK_BYTES = 4 << 20, SAMPLE_RUNS = 64 };

struct saved {
    const char *name;
    uint64_t start, bytes; /* in the file */
};

struct outputs {
    int file;
    struct saved *saved;
    size_t count;
    uint64_t bytes;
    struct arena arena;
};

void outputs_free(struct outputs *outputs)
{
    if (!outputs)
        return;
    if (outputs->file >= 0)
        close(outputs->file);
    arena_free(&outputs->arena);
    free(outputs);
}

uint64_t outputs_bytes(const struct outputs *outputs, const char *name)
{
    for (size_t i = 0; outputs && i < outputs->count; i++)
        if (same(outputs->saved[i].name, name))
            return outputs->saved[i].bytes;
    return 0;
}

static struct outputs *outputs_new(size_t most, clroof_error *error)
{
    struct outputs *outputs = calloc(1, sizeof *outputs);
    if (!outputs) {
        fail_memory(error);
        return NULL;
    }
    outputs->file = file_scratch(error);
    outputs->saved = arena_array(&outputs->arena, most, sizeof *outputs->saved);
    if (outputs->file >= 0 && (outputs->saved || fail_memory(error)))
        return outputs;
    outputs_free(outputs);
    return NULL;
}

/* Makes the entry for an argument whose bytes are appended next. */
static bool begin(struct outputs *outputs, const struct plan_arg *arg, clroof_error *error)
{
    const char *name = arena_string(&outputs->arena, arg->param->name);
    outputs->saved[outputs->count++] = (struct saved){ name, outputs->bytes, arg->bytes };
    outputs->bytes += arg->bytes;
    return name || fail_memory(error);
}

static bool append(void *context, uint64_t offset, void *data, size_t size, clroof_error *error)
{
    (void)offset;
    const struct outputs *outputs = context;
    return file_write_all(outputs->file, data, size) ||
           fail(error, CLROOF_SYSTEM,
                "cannot keep the kernel's output in a scratch file: %s; set TMPDIR to a folder "
                "with room",
                strerror(errno));
}

/* An argument's contents as a buffer. An image is copied to one, which is also left in `*spare`. */
static handle readable(const struct arguments *arguments, size_t index, handle *spare,
                       clroof_error *error)
{
    const struct plan_arg *arg = &arguments->plan->args[index];
    handle object = arguments_object(arguments, index);
    if (arg->param->kind != PARAM_IMAGE)
        return object;
    *spare = device_buffer(arguments->device, arg->bytes, error);
    bool copied = *spare && device_copy(arguments->device, (struct copy){ object, *spare }, error);
    return copied ? *spare : 0;
}

struct outputs *outputs_save(const struct arguments *arguments, clroof_error *error)
{
    struct outputs *outputs = outputs_new(arguments->plan->arg_count, error);
    for (size_t i = 0; outputs && i < arguments->plan->arg_count; i++) {
        if (!arguments->each[i].pristine)
            continue;
        const struct plan_arg *arg = &arguments->plan->args[i];
        handle spare = 0, buffer = readable(arguments, i, &spare, error);
        if (!buffer || !begin(outputs, arg, error) ||
            !device_download(arguments->device, buffer, 0, arg->bytes, append, outputs, error)) {
            outputs_free(outputs);
            outputs = NULL;
        }
        device_release(arguments->device, spare);
    }
    return outputs;
}

static bool append_contents(struct outputs *outputs, const struct plan_arg *arg,
                            clroof_error *error)
{
    void *chunk = malloc(CHUNK_BYTES);
    bool done = chunk ? begin(outputs, arg, error) : fail_memory(error);
    for (uint64_t at = 0; done && at < arg->bytes; at += CHUNK_BYTES) {
        size_t size = arg->bytes - at < CHUNK_BYTES ? (size_t)(arg->bytes - at) : CHUNK_BYTES;
        done = plan_fill(arg, at, chunk, size, error) && append(outputs, at, chunk, size, error);
    }
    free(chunk);
    return done;
}

struct outputs *outputs_of_plan(const struct plan *plan, const json_t *names, clroof_error *error)
{
    struct outputs *outputs = outputs_new(plan->arg_count, error);
    for (size_t i = 0; outputs && i < plan->arg_count; i++)
        if (json_object_get(names, plan->args[i].param->name) &&
            !append_contents(outputs, &plan->args[i], error)) {
            outputs_free(outputs);
            outputs = NULL;
        }
    return outputs;
}

/* One saved argument against its counterpart on the device, a whole number of elements at a time.
 */
struct walk {
    int file;
    uint64_t start, elements;
    size_t stride; /* elements in a chunk */
    char *expected, *found;
    struct difference difference;
};

static bool recall(const struct walk *walk, uint64_t index, size_t count, char *out,
                   clroof_error *error)
{
    size_t size = walk->difference.layout->size;
    ssize_t got = TEMP_FAILURE_RETRY(
        pread(walk->file, out, count * size, (off_t)(walk->start + index * size)));
    return got == (ssize_t)(count * size) ||
           fail(error, CLROOF_SYSTEM, "cannot read back the scratch file: %s", strerror(errno));
}

/* From short runs spread over the whole buffer. */
static bool find_typical(const struct walk *walk, double *typical, clroof_error *error)
{
    const struct layout *layout = walk->difference.layout;
    size_t runs = SAMPLE_RUNS, length = walk->stride / SAMPLE_RUNS / 32;
    if (!length || walk->elements < runs * length) {
        runs = 1;
        length = walk->elements < walk->stride ? (size_t)walk->elements : walk->stride;
    }
    for (size_t i = 0; i < runs; i++)
        if (!recall(walk, walk->elements / runs * i, length,
                    walk->expected + i * length * layout->size, error))
            return false;
    for (size_t i = 0; i < layout->field_count; i++)
        typical[i] = typical_size(layout, &layout->fields[i], walk->expected, runs * length);
    return true;
}

static bool walk_through(struct walk *walk, struct device *device, handle buffer,
                         clroof_error *error)
{
    const struct layout *layout = walk->difference.layout;
    walk->stride = (CHUNK_BYTES + layout->size - 1) / layout->size;
    walk->expected = malloc(walk->stride * layout->size);
    walk->found = malloc(walk->stride * layout->size);
    double *typical = calloc(layout->field_count, sizeof *typical);
    walk->difference.typical = typical;
    bool done = walk->expected && walk->found && typical ? find_typical(walk, typical, error)
                                                         : fail_memory(error);
    for (uint64_t at = 0; done && at < walk->elements; at += walk->stride) {
        size_t count =
            walk->elements - at < walk->stride ? (size_t)(walk->elements - at) : walk->stride;
        done = recall(walk, at, count, walk->expected, error) &&
               device_read(device, buffer, at * layout->size, walk->found, count * layout->size,
                           error);
        if (done)
            difference_add(&walk->difference, at, walk->expected, walk->found, count);
    }
    free(typical);
    free(walk->expected);
    free(walk->found);
    return done;
}

static bool compare_one(const struct outputs *outputs, const struct saved *saved,
                        const struct arguments *arguments, size_t index, struct tolerance tolerance,
                        json_t *entry, clroof_error *error)
{
    static const struct field byte = { "", SCALAR_UCHAR, 0, 1 };
    static const struct layout bytes = { 1, &byte, 1 };
    const struct plan_arg *arg = &arguments->plan->args[index];
    uint64_t common = arg->bytes < saved->bytes ? arg->bytes : saved->bytes;
    bool typed = arg->layout.size && arg->layout.field_count && common % arg->layout.size == 0;
    struct walk walk = { .file = outputs->file, .start = saved->start };
    walk.difference = (struct difference){
        .layout = typed ? &arg->layout : &bytes,
        .tolerance = tolerance,
        .rounded = arg->param->kind == PARAM_IMAGE && strstr(arg->image.channel, "norm"),
    };
    walk.elements = common / walk.difference.layout->size;
    handle spare = 0, buffer = readable(arguments, index, &spare, error);
    bool done = buffer && walk_through(&walk, arguments->device, buffer, error);
    device_release(arguments->device, spare);
    difference_finish(&walk.difference, entry);
    put_flag(entry, "identical", !walk.difference.unequal && arg->bytes == saved->bytes);
    return done;
}

json_t *outputs_compare(const struct outputs *expected, const struct arguments *arguments,
                        const struct tolerance *tolerance, clroof_error *error)
{
    const struct plan *plan = arguments->plan;
    json_t *buffers = json_array();
    bool identical = true, matches = true;
    for (size_t i = 0; i < expected->count; i++) {
        const struct saved *saved = &expected->saved[i];
        json_t *entry = append_object(buffers);
        put_string(entry, "name", saved->name);
        size_t index = 0;
        while (index < plan->arg_count && !same(plan->args[index].param->name, saved->name))
            index++;
        if (index == plan->arg_count || !arguments_object(arguments, index)) {
            put_flag(entry, "missing", true);
            matches = false;
        } else if (!compare_one(expected, saved, arguments, index,
                                tolerance ? *tolerance : (struct tolerance){ 0 }, entry, error)) {
            json_decref(buffers);
            return NULL;
        }
        identical = identical && get_flag(entry, "identical");
        matches = matches && !get_integer(entry, "differing");
    }
    json_t *comparison =
        json_pack("{sb sb so}", "identical", identical, "matches", matches, "buffers", buffers);
    if (!comparison)
        fail_memory(error);
    return comparison;
}
