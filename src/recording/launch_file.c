#include "recording/launch_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "recording/modules.h"
#include "recording/sources.h"
#include "run/run.h"

/* A name of the application's, made safe as a file's. For g_free(). */
static char *stem_of(const char *name)
{
    g_autoptr(GRegex) others = g_regex_new("[^A-Za-z0-9_]+", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(others, *name ? name : "_", (gssize)CLAMP(strlen(name), 1, 80),
                                   0, "_", 0, NULL);
}

char *launch_folder_new(const char *parent, const char *kernel, clroof_error *error)
{
    g_autofree char *stem = stem_of(kernel), *first = g_build_filename(parent, stem, NULL);
    for (unsigned number = 1;; number++) {
        g_autofree char *path =
            number == 1 ? g_strdup(first) : g_strdup_printf("%s-%u", first, number);
        if (mkdir(path, 0777) == 0)
            return g_steal_pointer(&path);
        if (errno != EEXIST)
            break;
    }
    error_set(error, CLROOF_SYSTEM, "cannot create a folder in %s: %s", parent, strerror(errno));
    return NULL;
}

static json_t *value_json(const struct layout *layout, const unsigned char *bytes, size_t size)
{
    /* A number where it is exact, so that people can read and change it. */
    if (layout->field_count == 1 && size == scalar_size(layout->fields[0].scalar)) {
        enum scalar scalar = layout->fields[0].scalar;
        double value = scalar_read(scalar, bytes);
        if (scalar_is_float(scalar) && isnormal(value))
            return json_real(value);
        if (!scalar_is_float(scalar) ? fabs(value) < 0x1p53 : value == 0 && !signbit(value))
            return json_integer((json_int_t)value);
    }
    g_autoptr(GString) hex = g_string_new("hex:");
    for (size_t i = 0; i < size; i++)
        g_string_append_printf(hex, "%02x", bytes[i]);
    return json_string(hex->str);
}

static json_t *constant_json(const char *name)
{
    g_autofree char *whole = g_strndup(name, CONSTANT_NAME_BYTES);
    return json_text(whole);
}

struct writing {
    const struct saved_launch *saved;
    const struct signature *signature;
    const char *folder;
    const unsigned char *values;
    clroof_error *error;
};

/* The key of an argument or an inner pointer. For g_free(). */
static char *key_of(const struct writing *writing, uint32_t index)
{
    const struct arg_record *arg = &writing->saved->record->args[index];
    return index < writing->signature->param_count
               ? g_strdup(writing->signature->params[index].name)
               : g_strdup_printf("arg%u+%u", arg->holder, arg->at);
}

static json_t *offset_json(const struct arg_record *arg)
{
    return arg->offset ? json_integer((json_int_t)arg->offset) : NULL;
}

static json_t *alias_json(const struct writing *writing, const struct arg_record *arg)
{
    g_autofree char *key = key_of(writing, arg->alias);
    return json_pack("{ss so*}", "same_as", key, "offset", offset_json(arg));
}

static json_t *data_json(const struct writing *writing, uint32_t index)
{
    const struct saved_launch *saved = writing->saved;
    const struct arg_record *arg = &saved->record->args[index];
    g_autofree char *from = g_strdup_printf(DATA_FILE, saved->log, saved->record->id, index);
    g_autofree char *key = key_of(writing, index), *stem = stem_of(key);
    g_autofree char *name = g_strdup_printf("%u-%s.bin", index, stem);
    g_autofree char *to = g_build_filename(writing->folder, name, NULL);
    if (rename(from, to) != 0) {
        error_set(writing->error, CLROOF_SYSTEM, "the copy of its data is lost: %s",
                  strerror(errno));
        return NULL;
    }
    bool usm = arg->store >= STORE_DEVICE && arg->store <= STORE_HOST;
    if (arg->kind != ARG_IMAGE)
        return json_pack("{ss so* so* ss*}", "file", name, "read_only",
                         arg->read_only ? json_true() : NULL, "offset", offset_json(arg), "memory",
                         usm ? WORD(memory_kind, MEMORY_BUFFER + arg->store) : NULL);
    return json_pack("{ss sI sI sI so so}", "file", name, "width", (json_int_t)arg->extent[0],
                     "height", (json_int_t)arg->extent[1], "depth", (json_int_t)arg->extent[2],
                     "order", constant_json(arg->order), "channel", constant_json(arg->channel));
}

static json_t *argument_json(struct writing *writing, uint32_t index)
{
    const struct arg_record *arg = &writing->saved->record->args[index];
    static const struct param inner = { "a pointer in a struct", .kind = PARAM_GLOBAL };
    const struct param *param =
        index < writing->signature->param_count ? &writing->signature->params[index] : &inner;
    const unsigned char *bytes = writing->values;
    writing->values += arg->kind == ARG_BYTES ? arg->bytes : 0;
    bool pointer = param->kind == PARAM_GLOBAL || param->kind == PARAM_CONSTANT;
    bool zero = arg->kind == ARG_BYTES && arg->bytes <= sizeof(uint64_t) &&
                memcmp(bytes, &(uint64_t){ 0 }, arg->bytes) == 0;
    if (param->kind == PARAM_VALUE && arg->kind == ARG_BYTES)
        return value_json(&param->layout, bytes, arg->bytes);
    if (param->kind == PARAM_LOCAL && arg->kind == ARG_BLANK)
        return json_pack("{sI}", "bytes", (json_int_t)arg->bytes);
    if (pointer && (zero || arg->kind == ARG_BLANK))
        return json_null();
    if (pointer && arg->kind == ARG_ALIAS && arg->alias < index)
        return alias_json(writing, arg);
    if (pointer ? arg->kind == ARG_BUFFER : param->kind == PARAM_IMAGE && arg->kind == ARG_IMAGE)
        return data_json(writing, index);
    if (arg->kind == ARG_SAMPLER)
        return json_pack("{sb so ss}", "normalized", arg->normalized, "addressing",
                         constant_json(arg->addressing), "filter",
                         arg->linear ? "linear" : "nearest");
    error_set(writing->error, CLROOF_UNSUPPORTED,
              "argument `%s` is an object that a launch file cannot hold, such as a pipe, a "
              "device queue or memory shared with a graphics API",
              param->name);
    return NULL;
}

static bool add_arguments(json_t *contents, struct writing *writing)
{
    const struct snapshot_record *record = writing->saved->record;
    uint32_t own = record->arg_count - record->inner_count;
    if (writing->signature->param_count != own)
        return fail(writing->error, CLROOF_UNSUPPORTED,
                    "it had %u arguments in the program, and has %zu when built again", own,
                    writing->signature->param_count);
    writing->values = (const unsigned char *)&record->args[record->arg_count];
    json_t *args = put_object(contents, "args");
    for (uint32_t i = 0; i < record->arg_count; i++) {
        json_t *arg = argument_json(writing, i);
        if (!arg)
            return false;
        g_autofree char *key = key_of(writing, i);
        json_put(args, key, arg);
    }
    return true;
}

/* Writes the sources, and returns all of the launch file but its arguments. */
static json_t *start_launch(const struct saved_launch *saved, const char *workspace,
                            const char *folder, clroof_error *error)
{
    const struct recorded_kernel *kernel = saved->shape->kernel;
    const struct snapshot_record *record = saved->record;
    g_autofree char *program =
        g_strdup_printf(PROGRAM_FILE, workspace, (unsigned long long)kernel->program);
    bool from_il = kernel->form == FORM_IL;
    g_autofree char *stem = stem_of(kernel->name);
    g_autofree char *source = g_strconcat(stem, from_il ? ".spv" : ".cl", NULL);
    g_autofree char *path = g_build_filename(folder, source, NULL);
    json_t *constants = NULL;
    g_autofree char *options = from_il
                                   ? module_write(program, kernel->symbol, path, &constants, error)
                                   : sources_write(program, folder, source, error);
    if (!options)
        return NULL;
    g_autofree char *comment =
        g_strdup_printf("Launch %" PRIu64 " of %" PRIu64 ", recorded on %s", record->launch,
                        kernel->times.launches, kernel->track->device);
    bool shifted = record->offset[0] || record->offset[1] || record->offset[2];
    return json_pack("{si so ss so so so* so so* so*}", "format", 1, "comment", json_text(comment),
                     "source", source, "kernel", json_text(kernel->symbol), "options",
                     json_text(options), "constants", constants, "global",
                     json_integers(record->global, record->dimensions), "local",
                     record->local[0] ? json_integers(record->local, record->dimensions) : NULL,
                     "offset", shifted ? json_integers(record->offset, record->dimensions) : NULL);
}

bool launch_file_write(struct device *device, const struct saved_launch *saved,
                       const char *workspace, const char *folder, clroof_error *error)
{
    json_auto_t *contents = start_launch(saved, workspace, folder, error);
    clroof_launch *launch = contents ? launch_from_json(contents, folder, error) : NULL;
    if (!launch)
        return false;
    /* The layer records arguments by position. Their names and kinds come from the source. */
    struct run run;
    bool whole =
        run_read_signature(&run, device, launch, error) &&
        add_arguments(contents, &(struct writing){ saved, &run.signature, folder, .error = error });
    run_close(&run);
    clroof_launch_free(launch);

    g_autofree char *path = g_build_filename(folder, LAUNCH_FILE, NULL);
    g_autofree char *json = json_dumps(contents, JSON_INDENT(2)),
                    *text = g_strconcat(json, "\n", NULL);
    return whole && file_replace(path, text, strlen(text), error);
}

/* False leaves the cause in errno. */
static bool copy_file(const char *from_folder, const char *to_folder, const char *name)
{
    g_autofree char *source = g_build_filename(from_folder, name, NULL);
    g_autofree char *target = g_build_filename(to_folder, name, NULL);
    if (link(source, target) == 0)
        return true;
    int from = open(source, O_RDONLY | O_CLOEXEC);
    int to = from < 0 ? -1 : open(target, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    ssize_t sent = to < 0 ? -1 : 1;
    while (sent > 0)
        sent = TEMP_FAILURE_RETRY(sendfile(to, from, NULL, 1 << 30));
    if (from >= 0)
        close(from);
    return to >= 0 && close(to) == 0 && sent == 0;
}

char *launch_file_keep(const char *folder, const char *parent, const char *kernel,
                       clroof_error *error)
{
    g_autofree char *kept = launch_folder_new(parent, kernel, error);
    if (!kept)
        return NULL;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    bool going = entries != NULL;
    for (const char *name; going && (name = g_dir_read_name(entries));)
        going = strcmp(name, LAUNCH_FILE) == 0 || copy_file(folder, kept, name);
    /* Last, so that a launch file is never there without all its data. */
    if (going && copy_file(folder, kept, LAUNCH_FILE))
        return g_steal_pointer(&kept);
    error_set(error, CLROOF_SYSTEM, "cannot fill %s: %s", kept, strerror(errno));
    return NULL;
}

bool launch_overlaps(const struct saved_launch *saved)
{
    for (uint32_t i = 0; i < saved->record->arg_count; i++)
        if (saved->record->args[i].overlaps)
            return true;
    return false;
}
