/* A snapshot as an ordinary launch file (docs/launches.md). Replay goes through that file too, so
 * what --save keeps is exactly what was analysed. */
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "command/profile/replay.h"
#include "command/profile/summary.h"
#include "launch/signature.h"

struct stem {
    char s[81];
};

/* A name of the application's, made safe as a file's. */
static struct stem stem_of(const char *name)
{
    struct stem stem = { "_" };
    for (size_t i = 0; name[i] && i + 1 < sizeof stem.s; i++)
        stem.s[i] = isalnum((unsigned char)name[i]) ? name[i] : '_';
    return stem;
}

static char *new_folder(const char *parent, const char *kernel, clroof_error *error)
{
    for (unsigned number = 1;; number++) {
        char *name = string_printf(number == 1 ? "%s" : "%s-%u", stem_of(kernel).s, number);
        char *path = name ? path_join(parent, name) : NULL;
        free(name);
        if (path && mkdir(path, 0777) == 0)
            return path;
        int cause = errno;
        free(path);
        if (cause != EEXIST) {
            error_set(error, CLROOF_SYSTEM, "cannot create a folder in %s: %s", parent,
                      strerror(cause));
            return NULL;
        }
    }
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
    struct text hex = { 0 };
    text_add(&hex, "hex:");
    for (size_t i = 0; i < size; i++)
        text_printf(&hex, "%02x", bytes[i]);
    json_t *value = json_string(text_view(&hex));
    text_free(&hex);
    return value;
}

static json_t *constant_json(const char *name)
{
    return json_stringn(name, strnlen(name, sizeof((struct arg_record *)0)->order));
}

struct writing {
    const struct saved_launch *saved;
    const struct signature *signature;
    const char *folder;
    const unsigned char *values;
    clroof_error *error;
};

static json_t *data_json(const struct writing *writing, uint32_t index)
{
    const struct arg_record *arg = &writing->saved->record->args[index];
    char *from = string_printf(DATA_FILE, writing->saved->log, writing->saved->record->id, index);
    char *name =
        string_printf("%u-%s.bin", index, stem_of(writing->signature->params[index].name).s);
    char *to = name ? path_join(writing->folder, name) : NULL;
    json_t *data = from && to && rename(from, to) == 0 ? json_pack("{ss}", "file", name) : NULL;
    if (!data)
        error_set(writing->error, CLROOF_SYSTEM, "the copy of its data is lost: %s",
                  strerror(errno));
    free(from);
    free(name);
    free(to);
    if (arg->kind == ARG_IMAGE) {
        static const char *const keys[] = { "width", "height", "depth" };
        for (size_t i = 0; i < COUNT(keys); i++)
            put_integer(data, keys[i], (int64_t)arg->extent[i]);
        put(data, "order", constant_json(arg->order));
        put(data, "channel", constant_json(arg->channel));
    }
    return data;
}

static json_t *argument_json(struct writing *writing, uint32_t index)
{
    const struct arg_record *arg = &writing->saved->record->args[index];
    const struct param *param = &writing->signature->params[index];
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
        return json_pack("{ss}", "same_as", writing->signature->params[arg->alias].name);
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

static bool put_arguments(json_t *launch, struct writing *writing)
{
    const struct snapshot_record *record = writing->saved->record;
    if (writing->signature->param_count != record->arg_count)
        return fail(writing->error, CLROOF_UNSUPPORTED,
                    "it had %u arguments in the program, and has %zu when built again",
                    record->arg_count, writing->signature->param_count);
    writing->values = (const unsigned char *)&record->args[record->arg_count];
    json_t *args = put_object(launch, "args");
    for (uint32_t i = 0; i < record->arg_count; i++) {
        json_t *arg = argument_json(writing, i);
        if (!arg)
            return false;
        put(args, writing->signature->params[i].name, arg);
    }
    return true;
}

static bool put_program(json_t *launch, const struct profiled *kernel, const char *workspace,
                        const char *folder, clroof_error *error)
{
    size_t size = 0;
    char *path = string_printf(PROGRAM_FILE, workspace, (unsigned long long)kernel->program);
    char *name = string_printf("%s.cl", stem_of(kernel->name).s);
    char *parts = path && name ? file_read(path, (size_t)1 << 30, &size, error) : NULL;
    char *options = parts ? sources_write(parts, size, folder, name, error) : NULL;
    if (!parts)
        error_set(error, CLROOF_SYSTEM, "its source could not be stored; make room in $TMPDIR");
    put_string(launch, "source", name);
    put_string(launch, "kernel", kernel->name);
    put_string(launch, "options", options);
    bool written = options != NULL;
    free(options);
    free(parts);
    free(name);
    free(path);
    return written;
}

static json_t *start_launch(const struct saved_launch *saved)
{
    const struct profiled *kernel = saved->shape->kernel;
    char *comment = string_printf("Launch %llu of %llu, recorded on %s",
                                  (unsigned long long)saved->record->launch,
                                  (unsigned long long)kernel->launches, kernel->track->device);
    json_t *launch = json_pack("{si so}", "format", 1, "comment", json_text(comment));
    free(comment);
    return launch;
}

static void put_range(json_t *launch, const struct snapshot_record *record)
{
    put(launch, "global", sizes_json(record->global, record->dimensions));
    if (record->local[0])
        put(launch, "local", sizes_json(record->local, record->dimensions));
    bool shifted = record->offset[0] || record->offset[1] || record->offset[2];
    for (uint32_t i = 0; shifted && i < record->dimensions; i++)
        json_array_append_new(put_list(launch, "offset"),
                              json_integer((json_int_t)record->offset[i]));
}

static bool save_json(const json_t *launch, const char *folder, clroof_error *error)
{
    char *path = path_join(folder, "launch.json"), *json = json_dumps(launch, JSON_INDENT(2));
    char *text = json ? string_printf("%s\n", json) : NULL;
    bool saved = path && text ? file_replace(path, text, strlen(text), error) : fail_memory(error);
    free(text);
    free(json);
    free(path);
    return saved;
}

char *launch_file_write(struct device *device, const struct saved_launch *saved,
                        const char *workspace, clroof_error *error)
{
    const struct profiled *kernel = saved->shape->kernel;
    char *folder = new_folder(workspace, kernel->name, error);
    json_t *launch = start_launch(saved), *kernels = NULL;
    if (folder && put_program(launch, kernel, workspace, folder, error)) {
        put_range(launch, saved->record);
        kernels = launch_kernels(device, launch, folder, error);
    }
    const json_t *chosen =
        kernels ? signature_choose(kernels, kernel->name, "its source", error) : NULL;
    struct arena arena = { 0 };
    struct signature signature;
    if (!chosen || !signature_read(&signature, chosen, &arena, error) ||
        !put_arguments(launch, &(struct writing){ saved, &signature, folder, .error = error }) ||
        !save_json(launch, folder, error)) {
        free(folder);
        folder = NULL;
    }
    arena_free(&arena);
    json_decref(kernels);
    json_decref(launch);
    return folder;
}

/* False leaves the cause in errno. */
static bool copy_file(int from_folder, int to_folder, const char *name)
{
    if (linkat(from_folder, name, to_folder, name, 0) == 0)
        return true;
    int from = openat(from_folder, name, O_RDONLY | O_CLOEXEC);
    int to = from < 0 ? -1 : openat(to_folder, name, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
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
    char *kept = new_folder(parent, kernel, error);
    if (!kept)
        return NULL;
    DIR *entries = opendir(folder);
    int target = open(kept, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool going = entries && target >= 0;
    for (const struct dirent *entry; going && (entry = readdir(entries));)
        if (!same(entry->d_name, ".") && !same(entry->d_name, "..") &&
            !same(entry->d_name, "launch.json"))
            going = copy_file(dirfd(entries), target, entry->d_name);
    /* Last, so that a launch file is never there without all its data. */
    if (!going || !copy_file(dirfd(entries), target, "launch.json")) {
        error_set(error, CLROOF_SYSTEM, "cannot fill %s: %s", kept, strerror(errno));
        free(kept);
        kept = NULL;
    }
    if (entries)
        closedir(entries);
    if (target >= 0)
        close(target);
    return kept;
}
