#include "device/roof/store.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/random.h"
#include "result/result.h"

/* Raise these when the host's side of the probes changes what a roof of that kind holds. */
enum { FULL_METHOD = 1, USUAL_METHOD = 2 };

static uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; text && *text; text++)
        hash = random_at(hash, (unsigned char)*text);
    return random_at(hash, 0);
}

static uint64_t hash_device(const struct device_facts *facts)
{
    uint64_t units = facts->compute_units > 0 && facts->compute_units <= UINT32_MAX
                         ? (uint64_t)facts->compute_units
                         : 0;
    uint64_t hash =
        hash_text(hash_text(hash_text(units, facts->platform), facts->name), facts->driver);
    /* ROCm's name is the instruction set, which cards with different memories share. */
    return facts->board ? hash_text(hash, facts->board) : hash;
}

/* A CPU's roof lacks the GPUs' probes, as does one from a release before them. */
static bool owes_to(const json_t *roof, const char *file)
{
    if (g_str_equal(file, "probes/gpu/accumulate.cl"))
        return json_at(roof, "operations.fp32.accumulate") != NULL;
    if (g_str_has_prefix(file, "probes/gpu/"))
        return json_at(roof, "operations.int32.bits") != NULL;
    return g_str_has_prefix(file, "probes/");
}

/* Releases before that probe understated the ceilings of AMD's and Intel's GPUs, went by made-up
 * counts of units, and lost the figures whose groups were refused. */
static bool is_outdated(const struct device_facts *facts, const json_t *roof)
{
    if (facts->type == DEVICE_CPU || owes_to(roof, "probes/gpu/accumulate.cl"))
        return false;
    g_autofree char *skipped = json_dumps(json_at(roof, "skipped"), 0);
    return g_regex_match_simple("gfx|amd|radeon|intel", or_empty(facts->name), G_REGEX_CASELESS,
                                0) ||
           !(device_units(facts) > 1) || strstr(or_empty(skipped), "work-group");
}

/* Ties a roof's figures, as they are written, to the device and to the probes that gave them. */
static char *seal_of(const struct device_facts *facts, const json_t *roof)
{
    uint64_t hash =
        random_at(hash_device(facts), get_flag(roof, "full") ? FULL_METHOD : USUAL_METHOD);
    for (const struct embedded_file *file = embedded_files; file->name; file++)
        if (owes_to(roof, file->name))
            hash = hash_text(hash, file->text);
    g_autofree char *text = json_dumps(roof, JSON_COMPACT | JSON_SORT_KEYS);
    return g_strdup_printf("%016" PRIx64, hash_text(hash, text));
}

char *store_path(const struct device_facts *facts, clroof_error *error)
{
    g_autofree char *folder = path_of_cache(error);
    return folder ? g_strdup_printf("%s/roof-%016" PRIx64 ".json", folder, hash_device(facts))
                  : NULL;
}

struct roof *store_read(const char *path, const struct device_facts *facts, struct arena *arena)
{
    clroof_error ignored;
    size_t size;
    g_autofree char *text = file_read(path, 1 << 20, &size, &ignored);
    json_auto_t *file = text ? json_loadb(text, size, 0, NULL) : NULL;
    const json_t *written = json_at(file, "roof");
    g_autofree char *seal = seal_of(facts, written);
    bool sound = g_str_equal(seal, get_string(file, "seal")) && !is_outdated(facts, written);
    return sound ? RECORD_READ(arena, roof, written) : NULL;
}

bool store_write(const char *path, const struct device_facts *facts, const struct roof *roof,
                 clroof_error *error)
{
    json_t *written = RECORD_WRITE(roof, roof);
    g_autofree char *seal = seal_of(facts, written);
    json_auto_t *file = json_pack("{si ss so}", "format", 1, "seal", seal, "roof", written);
    g_autofree char *text = json_dumps(file, JSON_INDENT(1));
    return text ? file_replace(path, text, strlen(text), error) : fail_memory(error);
}

int store_lock(const char *path)
{
    g_autofree char *name = g_strconcat(path, ".lock", NULL);
    int lock = open(name, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0)
        return lock;
    int cause = errno;
    close(lock);
    errno = cause;
    return -1;
}

static bool are_ceilings(const json_t *group)
{
    const char *key;
    const json_t *value;
    json_object_foreach ((json_t *)group, key, value)
        if (!json_is_null(value) && !(json_number_value(value) > 0))
            return false;
    return true;
}

static bool check_import(const char *path, const struct roof *roof, clroof_error *error)
{
    static const char *const groups[] = { "flops", "int_ops", "bandwidth" };
    if (!roof || (isnan(roof->flops.fp32) && isnan(roof->bandwidth.dram)))
        return fail(error, CLROOF_INPUT,
                    "%s holds no roof; save one with `clroof roof -o FILE.json`", path);

    /* A figure of the wrong type reads as unknown, and shows only as it is written. */
    json_auto_t *written = RECORD_WRITE(roof, roof);
    for (size_t i = 0; i < COUNT(groups); i++)
        if (!are_ceilings(json_at(written, groups[i])))
            return fail(error, CLROOF_INPUT,
                        "%s: each figure in roof.%s must be a positive number or null", path,
                        groups[i]);
    LIST_EACH (cache, &roof->caches)
        if (!(cache->bytes > 0 && cache->bandwidth > 0))
            return fail(error, CLROOF_INPUT,
                        "%s: each of roof.caches needs positive `bytes` and `bandwidth`", path);
    return true;
}

struct roof *store_import(const char *path, const struct device_facts *facts, struct arena *arena,
                          clroof_error *error)
{
    clroof_result *result = clroof_result_load(path, error);
    if (!result)
        return NULL;
    struct roof *roof = RECORD_COPY(arena, roof, result->roof);
    struct device_facts *device = RECORD_COPY(arena, device_facts, result->device);
    clroof_result_free(result);
    if (!check_import(path, roof, error))
        return NULL;

    /* Early releases did not save the board. */
    if (device && !device->board)
        device->board = facts->board;

    /* A result that was itself projected holds a third device's roof. */
    roof->projected = roof->projected || !device || hash_device(device) != hash_device(facts);
    if (!*or_empty(roof->device))
        roof->device = or_empty(device ? device->name : NULL);
    return roof;
}
