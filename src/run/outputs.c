#include "run/outputs.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "launch/expected.h"
#include "launch/fill.h"

enum { CHUNK_BYTES = 4 << 20, SAMPLE_RUNS = 64 };

struct saved {
    const char *name;
    uint64_t start, bytes; /* in the file */
};

struct outputs {
    int file;
    LIST(struct saved) saved;
    uint64_t bytes;
    struct arena arena;
};

void outputs_free(struct outputs *outputs)
{
    if (!outputs)
        return;
    close(outputs->file);
    arena_free(&outputs->arena);
    g_free(outputs);
}

uint64_t outputs_bytes(const struct outputs *outputs, const char *name)
{
    for (size_t i = 0; outputs && i < outputs->saved.count; i++)
        if (text_equal(outputs->saved.items[i].name, name))
            return outputs->saved.items[i].bytes;
    return 0;
}

static struct outputs *outputs_new(clroof_error *error)
{
    struct outputs empty = { .file = file_scratch(error) };
    return empty.file >= 0 ? g_memdup2(&empty, sizeof empty) : NULL;
}

/* Makes the entry for an argument whose bytes are appended next. */
static void begin(struct outputs *outputs, const struct plan_arg *arg)
{
    LIST_ADD(&outputs->arena, &outputs->saved,
             { arena_string(&outputs->arena, arg->param->name), outputs->bytes, arg->bytes });
    outputs->bytes += arg->bytes;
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
    struct outputs *outputs = outputs_new(error);
    for (size_t i = 0; outputs && i < arguments->plan->arg_count; i++) {
        if (!arguments->each[i].pristine)
            continue;
        const struct plan_arg *arg = &arguments->plan->args[i];
        handle spare = 0, buffer = readable(arguments, i, &spare, error);
        begin(outputs, arg);
        if (!buffer ||
            !device_download(arguments->device, buffer, 0, arg->bytes, append, outputs, error))
            g_clear_pointer(&outputs, outputs_free);
        device_release(arguments->device, spare);
    }
    return outputs;
}

static bool append_contents(struct outputs *outputs, const struct plan_arg *arg,
                            clroof_error *error)
{
    g_autofree void *chunk = g_malloc(CHUNK_BYTES);
    begin(outputs, arg);
    for (uint64_t at = 0; at < arg->bytes; at += CHUNK_BYTES) {
        size_t size = MIN(arg->bytes - at, CHUNK_BYTES);
        if (!plan_fill(arg, at, chunk, size, error) || !append(outputs, at, chunk, size, error))
            return false;
    }
    return true;
}

static struct outputs *outputs_of_plan(const struct plan *plan, const bool *wanted,
                                       clroof_error *error)
{
    struct outputs *outputs = outputs_new(error);
    for (size_t i = 0; outputs && i < plan->arg_count; i++)
        if (wanted[i] && !append_contents(outputs, &plan->args[i], error))
            g_clear_pointer(&outputs, outputs_free);
    return outputs;
}

struct outputs *outputs_expected(const json_t *expect, const clroof_launch *launch,
                                 const struct signature *signature, const struct plan *own,
                                 clroof_error *error)
{
    g_autofree bool *wanted = g_new0(bool, own->arg_count);
    struct plan plan = { 0 };
    struct outputs *outputs = expected_plan(expect, launch, signature, own, &plan, wanted, error)
                                  ? outputs_of_plan(&plan, wanted, error)
                                  : NULL;
    plan_free(&plan);
    return outputs;
}

/* One saved argument against its counterpart on the device, some whole elements at a time. */
struct walk {
    int file;
    uint64_t start, elements;
    size_t stride; /* elements in a chunk */
    struct difference difference;
    bool hasty; /* it ends at the first difference, which it does not measure */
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
static bool find_typical(const struct walk *walk, char *scratch, double *typical,
                         clroof_error *error)
{
    const struct layout *layout = walk->difference.layout;
    size_t runs = SAMPLE_RUNS, length = walk->stride / SAMPLE_RUNS / 32;
    if (!length || walk->elements < runs * length) {
        runs = 1;
        length = MIN(walk->elements, walk->stride);
    }
    for (size_t i = 0; i < runs; i++)
        if (!recall(walk, walk->elements / runs * i, length, scratch + i * length * layout->size,
                    error))
            return false;
    for (size_t i = 0; i < layout->field_count; i++)
        typical[i] = typical_size(layout, &layout->fields[i], scratch, runs * length);
    return true;
}

static bool walk_through(struct walk *walk, struct device *device, handle buffer,
                         clroof_error *error)
{
    const struct layout *layout = walk->difference.layout;
    walk->stride = (CHUNK_BYTES + layout->size - 1) / layout->size;
    g_autofree char *expected = g_try_malloc_n(2 * walk->stride, layout->size);
    if (!expected)
        return fail_memory(error);
    char *found = expected + walk->stride * layout->size;
    g_autofree double *typical = g_new(double, layout->field_count);
    walk->difference.typical = typical;
    if (!find_typical(walk, expected, typical, error))
        return false;
    for (uint64_t at = 0; at < walk->elements; at += walk->stride) {
        size_t count = MIN(walk->elements - at, walk->stride);
        if (!recall(walk, at, count, expected, error) ||
            !device_read(device, buffer, at * layout->size, found, count * layout->size, error))
            return false;
        if (walk->hasty && memcmp(expected, found, count * layout->size) != 0) {
            walk->difference.tally->identical = false;
            break;
        }
        difference_add(&walk->difference, at, expected, found, count);
    }
    return true;
}

/* `walk` comes with the file, the tolerance and the tally. */
static bool compare_one(struct walk *walk, const struct saved *saved,
                        const struct arguments *arguments, clroof_error *error)
{
    static const struct field byte = { "", SCALAR_UCHAR, 0, 1 };
    static const struct layout bytes = { 1, &byte, 1 };
    const struct plan *plan = arguments->plan;
    struct difference *difference = &walk->difference;
    const struct plan_arg *arg = plan_find(plan, saved->name);
    size_t index = arg ? (size_t)(arg - plan->args) : 0;
    if (!arg || !arguments_object(arguments, index)) {
        difference->tally->missing = true;
        return true;
    }
    uint64_t common = MIN(arg->bytes, saved->bytes);
    bool typed = arg->layout.size && arg->layout.field_count && common % arg->layout.size == 0;
    difference->layout = typed ? &arg->layout : &bytes;
    difference->rounded = arg->param->kind == PARAM_IMAGE && strstr(arg->image.channel, "norm");
    *difference->tally = (struct buffer_check){ .identical = arg->bytes == saved->bytes };
    walk->elements = common / difference->layout->size;
    handle spare = 0, buffer = readable(arguments, index, &spare, error);
    bool done = buffer && walk_through(walk, arguments->device, buffer, error);
    device_release(arguments->device, spare);
    return done;
}

static struct check *compare_all(const struct outputs *expected, const struct arguments *arguments,
                                 const clroof_tolerance *tolerance, bool hasty, struct arena *arena,
                                 clroof_error *error)
{
    struct check *check = RECORD_NEW(arena, check);
    check->identical = true;
    LIST_EACH (saved, &expected->saved) {
        struct buffer_check *tally = LIST_ADD(arena, &check->buffers, BLANK(buffer_check));
        struct walk walk = {
            .file = expected->file,
            .start = saved->start,
            .hasty = hasty,
            .difference = { .tolerance = tolerance_from(tolerance), .arena = arena, .tally = tally }
        };
        if (!compare_one(&walk, saved, arguments, error))
            return NULL;
        tally->name = arena_string(arena, saved->name);
        check->identical = check->identical && tally->identical;
    }
    check->matches = !check_first_wrong(check);
    return check;
}

struct check *outputs_compare(const struct outputs *expected, const struct arguments *arguments,
                              const clroof_tolerance *tolerance, struct arena *arena,
                              clroof_error *error)
{
    return compare_all(expected, arguments, tolerance, false, arena, error);
}

bool outputs_identical(const struct outputs *expected, const struct arguments *arguments,
                       bool *identical, clroof_error *error)
{
    struct arena arena = { 0 };
    const struct check *check = compare_all(expected, arguments, NULL, true, &arena, error);
    *identical = check && check->identical;
    arena_free(&arena);
    return check != NULL;
}
