#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "device/roof/store.h"
#include "unit.h"

struct cache {
    char folder[32], *path;
    struct device_facts facts;
    struct roof roof;
    struct arena arena;
};

static struct cache cache_open(void)
{
    clroof_error error;
    struct cache cache = {
        .folder = "/tmp/clroof-store-XXXXXX",
        .facts = { .name = "card", .driver = "1.0", .compute_units = 4 },
        .roof = BLANK(roof),
    };
    cache.roof.flops.fp32 = 1234.5;
    ck_assert(mkdtemp(cache.folder));
    setenv("CLROOF_CACHE", cache.folder, 1);
    cache.path = store_path(&cache.facts, &error);
    ck_assert(cache.path && store_write(cache.path, &cache.facts, &cache.roof, &error));
    return cache;
}

static void cache_close(struct cache *cache)
{
    char *lock = g_strdup_printf("%s.lock", cache->path);
    unlink(lock);
    free(lock);
    unlink(cache->path);
    ck_assert_msg(rmdir(cache->folder) == 0, "a stray file was left in the cache");
    free(cache->path);
    arena_free(&cache->arena);
}

static bool holds_roof(struct cache *cache)
{
    const struct roof *roof = store_read(cache->path, &cache->facts, &cache->arena);
    ck_assert(!roof || roof->flops.fp32 == cache->roof.flops.fp32);
    return roof != NULL;
}

START_TEST(a_cut_or_altered_file_is_not_used)
{
    clroof_error error;
    struct cache cache = cache_open();
    ck_assert(holds_roof(&cache));
    size_t size;
    char *text = file_read(cache.path, 4096, &size, &error);
    for (size_t cut = 0; cut < size; cut += 16) {
        ck_assert(file_replace(cache.path, text, cut, &error));
        ck_assert(!holds_roof(&cache));
    }
    char *figure = strstr(text, "1234.5");
    ck_assert(figure);
    *figure = '9';
    ck_assert(file_replace(cache.path, text, size, &error));
    ck_assert(!holds_roof(&cache));
    free(text);
    cache_close(&cache);
}
END_TEST

START_TEST(another_device_driver_or_size_has_its_own_roof)
{
    clroof_error error;
    struct cache cache = cache_open();
    const char **names[] = { &cache.facts.name, &cache.facts.driver, &cache.facts.platform,
                             &cache.facts.board };
    if (_i == COUNT(names))
        cache.facts.compute_units = 2;
    else
        *names[_i] = "other";
    char *path = store_path(&cache.facts, &error);
    ck_assert_str_ne(path, cache.path);
    ck_assert(!holds_roof(&cache));
    free(path);
    cache_close(&cache);
}
END_TEST

static const struct {
    const char *name, *refusal;
    double units;
    bool sound;
} earlier[] = {
    { "NVIDIA H100", NULL, 132, true },
    { "Mali-G610", NULL, 4, true },
    { "Mali-G610", "a work-group of 256 items is above this kernel's limit of 128", 4 },
    { "gfx1100", NULL, 48 },
    { "Intel(R) Arc(TM) A770 Graphics", NULL, 512 },
    { "FD630", NULL, 9999 },
    { "Apple M1", NULL, 1 },
};

START_TEST(a_gpus_roof_from_earlier_probes_is_kept_unless_they_were_wrong_there)
{
    clroof_error error;
    struct cache cache = cache_open();
    cache.facts.type = DEVICE_GPU;
    cache.facts.name = earlier[_i].name;
    cache.facts.compute_units = earlier[_i].units;
    if (earlier[_i].refusal)
        LIST_ADD(&cache.arena, &cache.roof.skipped, { "bandwidth.dram", earlier[_i].refusal });
    ck_assert(store_write(cache.path, &cache.facts, &cache.roof, &error));
    ck_assert(holds_roof(&cache) == earlier[_i].sound);
    cache.roof.operations.fp32.accumulate = 1;
    ck_assert(store_write(cache.path, &cache.facts, &cache.roof, &error));
    ck_assert(holds_roof(&cache));
    cache_close(&cache);
}
END_TEST

static void *write_often(void *context)
{
    const struct cache *cache = context;
    clroof_error error;
    bool written = true;
    for (int i = 0; i < 20; i++)
        written = store_write(cache->path, &cache->facts, &cache->roof, &error) && written;
    return written ? context : NULL;
}

START_TEST(writers_at_once_leave_a_whole_file)
{
    struct cache cache = cache_open();
    pthread_t writers[2];
    for (size_t i = 0; i < COUNT(writers); i++)
        ck_assert_int_eq(pthread_create(&writers[i], NULL, write_often, &cache), 0);
    for (int i = 0; i < 200; i++)
        ck_assert(holds_roof(&cache));
    for (size_t i = 0; i < COUNT(writers); i++) {
        void *written;
        pthread_join(writers[i], &written);
        ck_assert(written);
    }
    cache_close(&cache);
}
END_TEST

START_TEST(one_run_at_a_time_may_measure)
{
    struct cache cache = cache_open();
    int first = store_lock(cache.path);
    ck_assert_int_ge(first, 0);
    ck_assert_int_eq(store_lock(cache.path), -1);
    close(first);
    int second = store_lock(cache.path);
    ck_assert_int_ge(second, 0);
    close(second);
    cache_close(&cache);
}
END_TEST

static struct roof *import(struct cache *cache, const char *name, const char *roof,
                           clroof_error *error)
{
    char *text = g_strdup_printf("{\"format\": 1, \"kernels\": [], \"roof\": %s, \"device\": "
                                 "{\"name\": \"%s\", \"driver\": \"1.0\", \"compute_units\": 4}}",
                                 roof, name);
    ck_assert(file_replace(cache->path, text, strlen(text), error));
    free(text);
    return store_import(cache->path, &cache->facts, &cache->arena, error);
}

START_TEST(only_another_devices_file_is_a_projection)
{
    clroof_error error;
    struct cache cache = cache_open();
    const char *name = _i ? "other" : "card";
    const struct roof *roof =
        import(&cache, name, "{\"flops\": {\"fp32\": 5, \"fp64\": null}}", &error);
    ck_assert(roof);
    ck_assert_int_eq(roof->projected, _i);
    ck_assert_str_eq(roof->device, name);
    cache_close(&cache);
}
END_TEST

static const char *const bad_roofs[][2] = {
    { "null", "holds no roof" },
    { "{\"flops\": {\"fp32\": 0}}", "roof.flops" },
    { "{\"flops\": {\"fp32\": 1}, \"bandwidth\": {\"dram\": \"fast\"}}", "roof.bandwidth" },
    { "{\"flops\": {\"fp32\": 1}, \"caches\": [{\"bytes\": 1}]}", "roof.caches" },
};

START_TEST(a_bad_roof_file_is_refused)
{
    clroof_error error;
    struct cache cache = cache_open();
    ck_assert(!import(&cache, "card", bad_roofs[_i][0], &error));
    ck_assert_int_eq(error.status, CLROOF_INPUT);
    ck_assert_msg(strstr(error.message, bad_roofs[_i][1]), "%s", error.message);
    cache_close(&cache);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_cut_or_altered_file_is_not_used);
    tcase_add_loop_test(tests, another_device_driver_or_size_has_its_own_roof, 0, 5);
    tcase_add_loop_test(tests, a_gpus_roof_from_earlier_probes_is_kept_unless_they_were_wrong_there,
                        0, COUNT(earlier));
    tcase_add_test(tests, writers_at_once_leave_a_whole_file);
    tcase_add_test(tests, one_run_at_a_time_may_measure);
    tcase_add_loop_test(tests, only_another_devices_file_is_a_projection, 0, 2);
    tcase_add_loop_test(tests, a_bad_roof_file_is_refused, 0, COUNT(bad_roofs));
}
