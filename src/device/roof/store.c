#include "device/roof/store.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/random.h"
#include "base/text.h"
#include "result/result.h"

/* Raise this when the host's side of a probe changes what it measures. */
enum { METHOD = 1 };

static uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; text && *text; text++)
        hash = random_at(hash, (unsigned char)*text);
    return random_at(hash, 0);
}

static uint64_t hash_device(const json_t *facts)
{
    static const char *const keys[] = { "platform", "name", "driver" };
    uint64_t hash = (uint64_t)get_integer(facts, "compute_units");
    for (size_t i = 0; i < COUNT(keys); i++)
        hash = hash_text(hash, get_string(facts, keys[i]));
    return hash;
}

/* Ties a roof's figures to the device and to the probes that gave them. */
static void make_seal(char seal[17], const json_t *facts, const json_t *roof)
{
    uint64_t hash = random_at(hash_device(facts), METHOD);
    for (const struct embedded_file *file = embedded_files; file->name; file++)
        if (starts_with(file->name, "probes/"))
            hash = hash_text(hash, file->text);
    char *text = json_dumps(roof, JSON_COMPACT | JSON_SORT_KEYS);
    snprintf(seal, 17, "%016" PRIx64, hash_text(hash, text));
    free(text);
}

char *store_path(const json_t *facts, clroof_error *error)
{
    char *folder = path_of_cache(error);
    if (!folder)
        return NULL;
    char *path = string_printf("%s/roof-%016" PRIx64 ".json", folder, hash_device(facts));
    free(folder);
    if (!path)
        fail_memory(error);
    return path;
}

json_t *store_read(const char *path, const json_t *facts)
{
    clroof_error ignored;
    size_t size;
    char seal[17], *text = file_read(path, 1 << 20, &size, &ignored);
    json_t *file = text ? json_loadb(text, size, 0, NULL) : NULL, *roof = get(file, "roof");
    free(text);
    make_seal(seal, facts, roof);
    roof = json_is_object(roof) && same(seal, get_string(file, "seal")) ? json_incref(roof) : NULL;
    json_decref(file);
    return roof;
}

bool store_write(const char *path, const json_t *facts, const json_t *roof, clroof_error *error)
{
    char seal[17];
    make_seal(seal, facts, roof);
    json_t *file = json_pack("{si ss sO}", "format", 1, "seal", seal, "roof", roof);
    char *text = json_dumps(file, JSON_INDENT(1));
    bool done = text ? file_replace(path, text, strlen(text), error) : fail_memory(error);
    free(text);
    json_decref(file);
    return done;
}

int store_lock(const char *path, bool wait)
{
    char *name = string_printf("%s.lock", path);
    int lock = name ? open(name, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    free(name);
    if (lock < 0 || flock(lock, wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0)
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

static bool check_import(const char *path, const json_t *roof, clroof_error *error)
{
    static const char *const groups[] = { "flops", "int_ops", "bandwidth" };
    if (isnan(get_number(roof, "flops.fp32")) && isnan(get_number(roof, "bandwidth.dram")))
        return fail(error, CLROOF_INPUT,
                    "%s holds no roof; save one with `clroof roof -o FILE.json`", path);
    for (size_t i = 0; i < COUNT(groups); i++)
        if (!are_ceilings(get(roof, groups[i])))
            return fail(error, CLROOF_INPUT,
                        "%s: each figure in roof.%s must be a positive number or null", path,
                        groups[i]);
    size_t i;
    const json_t *cache;
    json_array_foreach (get(roof, "caches"), i, cache)
        if (!(get_number(cache, "bytes") > 0 && get_number(cache, "bandwidth") > 0))
            return fail(error, CLROOF_INPUT,
                        "%s: each of roof.caches needs positive `bytes` and `bandwidth`", path);
    return true;
}

json_t *store_import(const char *path, const json_t *facts, clroof_error *error)
{
    clroof_result *result = clroof_result_load(path, error);
    json_t *roof = result ? get(result_json(result), "roof") : NULL;
    if (!result || !check_import(path, roof, error)) {
        clroof_result_free(result);
        return NULL;
    }

    /* A result that was itself projected holds a third device's roof. */
    const json_t *device = get(result_json(result), "device");
    put_flag(roof, "projected",
             get_flag(roof, "projected") || hash_device(device) != hash_device(facts));
    if (!*get_string(roof, "device"))
        put_string(roof, "device", get_string(device, "name"));
    json_incref(roof);
    clroof_result_free(result);
    return roof;
}
