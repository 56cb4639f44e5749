/* The hash is 64-bit FNV-1a, which does not resist forgery and need not. */
#include "command/sweep/identity.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"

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
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member) {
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
    const struct settings *settings = &sweep->settings;
    json_auto_t *summary = RECORD_WRITE(sweep_summary, sweep->result->sweep);
    json_auto_t *launch = json_copy((json_t *)sweep->space.contents);
    json_object_del(launch, "source");
    json_object_del(launch, "include");
    json_object_del(launch, "sweep");
    if (settings->given.reference)
        put_string(launch, "file", settings->given.reference);
    const uint64_t choices[] = { settings->strategy, settings->given.seed, sweep->options.cold,
                                 sweep->options.no_timing };
    uint64_t digest = fnv_start;
    add_json(&digest, launch);
    add_json(&digest, settings->expect);
    for (size_t i = 0; i < program->file_count; i++)
        add_string(&digest, program->files[i].text);
    add_json(&digest, json_at(summary, "problem"));
    add_string(&digest, or_empty(sweep->result->sweep->reference));
    add_string(&digest, sweep->options.model);
    add_bytes(&digest, choices, sizeof choices);
    add_bytes(&digest, &settings->tolerance, sizeof settings->tolerance);
    return arena_printf(sweep->arena, "%016" PRIx64, digest);
}

uint64_t journal_identity(const struct sweep *sweep)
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
