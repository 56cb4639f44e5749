#include "command/sweep/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "command/sweep/rows.h"
#include "launch/memory.h"

/* The hash is 64-bit FNV-1a, which does not resist forgery and need not. */
static const uint64_t fnv_start = 0xcbf29ce484222325, fnv_prime = 0x100000001b3;

/* The release that first wrote today's journal. */
static const char journal_release[] = "0.1.0";

static void add_bytes(uint64_t *digest, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *digest = (*digest ^ ((const unsigned char *)bytes)[i]) * fnv_prime;
}

static void add_string(uint64_t *digest, const char *string)
{
    if (string)
        add_bytes(digest, string, strlen(string) + 1);
}

/* A file that cannot be read adds nothing; whatever needs it will say so. */
static void add_file(uint64_t *digest, const char *path)
{
    char chunk[1 << 14];
    FILE *file = fopen(path, "rbe");
    if (!file)
        return;
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, file));)
        add_bytes(digest, chunk, got);
    fclose(file);
}

/* A string under the key "file" stands for that file's contents. */
static void add_json(uint64_t *digest, const json_t *value)
{
    JSON_EACH_PAIR (key, member, value) {
        add_string(digest, key);
        if (text_equal(key, "file"))
            add_file(digest, or_empty(json_string_value(member)));
        else
            add_json(digest, member);
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        add_json(digest, json_array_get(value, i));
    g_autofree char *leaf =
        g_strdup_printf("%d %lld %a", value ? (int)json_typeof(value) : -1,
                        (long long)json_integer_value(value), json_real_value(value));
    add_string(digest, leaf);
    add_string(digest, json_string_value(value));
}

/* Paths are left out, so that shards may run from different folders. */
const char *sweep_identity(const struct sweep *sweep, const struct program *program)
{
    const struct tuning *tuning = &sweep->tuning;
    json_auto_t *summary = RECORD_WRITE(sweep_summary, sweep->result->sweep);
    json_auto_t *launch = json_copy(sweep->launch->contents);
    json_object_del(launch, "source");
    json_object_del(launch, "include");
    json_object_del(launch, "sweep");
    if (tuning->given.reference)
        put_string(launch, "file", tuning->given.reference);
    const uint64_t choices[] = { tuning->strategy, tuning->given.seed, sweep->options.cold,
                                 sweep->options.no_timing };
    uint64_t digest = fnv_start;
    add_json(&digest, launch);
    if (sweep->launch->memory)
        LIST_EACH (array, &sweep->launch->memory->arrays)
            add_bytes(&digest, array->data, array->bytes);
    add_json(&digest, tuning->expect);
    for (size_t i = 0; i < program->file_count; i++)
        add_string(&digest, program->files[i].text);
    if (program->spirv)
        add_string(&digest, program->spirv->base64);
    add_json(&digest, json_at(summary, "problem"));
    add_string(&digest, or_empty(sweep->result->sweep->reference));
    add_string(&digest, sweep->options.model);
    add_bytes(&digest, choices, sizeof choices);
    struct tolerance tolerance = tolerance_from(&tuning->given.tolerance);
    add_bytes(&digest, &tolerance, sizeof tolerance);
    return arena_printf(sweep->arena, "%016" PRIx64, digest);
}

/* Of that, the shard, the device and the time-out: what an interrupted run must share. */
static uint64_t journal_identity(const struct sweep *sweep)
{
    static const char *const keys[] = { "sweep.id",    "sweep.shards",    "sweep.shard_count",
                                        "device.name", "device.platform", "device.driver" };
    json_auto_t *saved = RECORD_WRITE(clroof_result, sweep->result);
    uint64_t digest = fnv_start;
    add_string(&digest, journal_release);
    for (size_t i = 0; i < COUNT(keys); i++)
        add_json(&digest, json_at(saved, keys[i]));
    add_bytes(&digest, &sweep->options.timeout_s, sizeof sweep->options.timeout_s);
    return digest;
}

static char *journal_path(uint64_t digest, clroof_error *error)
{
    g_autofree char *cache = path_of_cache(error);
    g_autofree char *folder = cache ? g_build_filename(cache, "sweeps", NULL) : NULL;
    return folder && folder_create(folder, error)
               ? g_strdup_printf("%s/%016" PRIx64 ".v1.jsonl", folder, digest)
               : NULL;
}

/* Returns the length of the part that is whole: a kill may have torn the last line. */
static size_t keep_saved_rows(struct sweep *sweep)
{
    g_autofree char *text = NULL;
    g_file_get_contents(sweep->journal_path, &text, NULL, NULL);
    size_t whole = 0;
    double elapsed_s = 0;
    for (const char *end; text && (end = strchr(text + whole, '\n'));) {
        json_auto_t *line = json_loadb(text + whole, (size_t)(end - text) - whole, 0, NULL);
        const struct kernel_result *kernel = RECORD_READ(sweep->arena, kernel_result, line);
        if (!kernel || isnan(kernel->row.elapsed_s))
            break;
        row_keep(sweep, kernel);
        elapsed_s = fmax(elapsed_s, kernel->row.elapsed_s);
        whole = (size_t)(end + 1 - text);
    }
    sweep->started -= elapsed_s;
    sweep->result->sweep->resumed = sweep->result->kernels.count;
    return whole;
}

/* `cause` is NULL for errno's. */
static void give_up(struct sweep *sweep, const char *cause)
{
    g_autofree char *unwritable =
        cause ? NULL : g_strdup_printf("cannot write %s: %s", sweep->journal_path, strerror(errno));
    list_printf(sweep->arena, &sweep->result->notes, "This run could not have been resumed: %s.",
                cause ? cause : unwritable);
    journal_close(sweep, false);
}

bool journal_resume(struct sweep *sweep, clroof_error *error)
{
    const char *path = sweep->journal_path = journal_path(journal_identity(sweep), error);
    sweep->journal = path ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;
    if (sweep->journal < 0) {
        give_up(sweep, path ? NULL : error->message);
        return true;
    }
    /* Some shared file systems have no locks; only a lock that is held is a reason to stop. */
    if (flock(sweep->journal, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        journal_close(sweep, false);
        return fail(error, CLROOF_INPUT,
                    "the same sweep is already running; wait for it, or split it with --shard K/N");
    }
    size_t whole = sweep->tuning.given.fresh ? 0 : keep_saved_rows(sweep);
    if (ftruncate(sweep->journal, (off_t)whole) != 0)
        give_up(sweep, NULL);
    return true;
}

void journal_add(struct sweep *sweep, struct kernel_result *kernel)
{
    kernel->row.elapsed_s = clock_now() - sweep->started;
    row_keep(sweep, kernel);
    /* A row that was cut short would be resumed as a failure. */
    if (!sweep->journal_path || clroof_cancel_requested(sweep->options.cancel))
        return;
    json_auto_t *json = RECORD_WRITE(kernel_result, kernel);
    g_autofree char *line = json_dumps(json, JSON_COMPACT);
    if (!line || !file_write_all(sweep->journal, line, strlen(line)) ||
        !file_write_all(sweep->journal, "\n", 1))
        give_up(sweep, NULL);
}

void journal_close(struct sweep *sweep, bool finished)
{
    if (!sweep->journal_path)
        return;
    if (finished)
        unlink(sweep->journal_path);
    if (sweep->journal >= 0)
        close(sweep->journal);
    g_clear_pointer(&sweep->journal_path, g_free);
}
