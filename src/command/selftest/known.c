#include "command/selftest/known.h"

#include "base/embedded.h"
#include "command/analyze/analyze.h"

enum { STEPS = 512, HOPS = 20000, SIDE = 384, TILES = SIDE / 8 };

/* clang-format off */
const struct known known_kernels[] = {
    { "tiny", "out", "3 * i + 1", { .store_bytes = 4 }, .size = 8, .limiter = LIMITER_LAUNCH },
    { "arithmetic", "out", "8 * (i % 61 + steps) + 36", { 16 * STEPS + 15, 4, 4 },
      .limiter = LIMITER_COMPUTE, .fills_roof = true },
    { "stream", "out", "(i & 1023) + 3", { 1, 8, 4 }, .limiter = LIMITER_DRAM, .fills_roof = true },
    { "chase", "out", "steps * 1000003 % 4M", { 0, 4 * HOPS, 4 }, .size = 1,
      .limiter = LIMITER_LATENCY },
    { "product", "c", "(i % n % 7 + 1) * (i / n % 5 * 3 * n / 2 + n)",
      { 2 * SIDE, 8 * TILES, 4, 8 * SIDE, 8 * TILES, 2 * TILES }, .size = SIDE * SIDE },
    { "integer-division", "out", "i * 43046721 % modulus", { .store_bytes = 4 }, .effort = 1000,
      .lesson = true },
    { "aliasing", "sums", "5 + n * (n - 1) / 2 + n * (i % 7)", { 32, 132, 128 }, .lesson = true },
    { "bank-conflict", "out", "i % 32 * 32 + i / 32 % 32", { 0, 128, 128, 128, 128, 1 },
      .lesson = true, .gpu_only = true },
    { "uncoalesced", "sums", "n * (i % 7) + n * (n - 1) / 2", { 64, 256, 4 }, .lesson = true,
      .gpu_only = true },
    { NULL },
};
/* clang-format on */

/* A launch lasts far longer than starting it takes, and far less than a watchdog allows. */
double known_size(const struct known *known, const struct device *device, const struct roof *roof)
{
    static const double wanted_s = 4e-3, least = 4096;
    if (known->size > 0)
        return known->size;
    double bytes = known->each.load_bytes + known->each.store_bytes;
    double room = fmin(1 << 30, device_facts(device)->global_bytes / 4);
    /* The roof's caches are on trial too, so the data outgrow a large one whatever it says. */
    double size = fmin(fmax(256 << 20, (double)eviction_bytes(device, roof)), room) / bytes;
    if (known->limiter != LIMITER_DRAM) {
        double seconds = roof ? fmax((known->each.fp32 + known->effort) / roof->flops.fp32,
                                     bytes / roof->bandwidth.dram)
                              : NAN;
        size = isnan(seconds) ? least : fmin(size, wanted_s / seconds);
    }
    /* An odd multiple, so that rows do not all fall into the same sets of a cache. */
    return least * (2 * floor(size / least / 2) + 1);
}

clroof_launch *known_launch(const struct known *known, double size, const struct device *device,
                            clroof_error *error)
{
    double width = device_is(device, DEVICE_CPU) ? device_facts(device)->float_width : 1;
    bool vectors = width == 4 || width == 8 || width == 16;
    g_autofree char *path = g_strdup_printf("selftest/%s.json", known->name);
    g_autofree char *macros =
        vectors ? g_strdup_printf("N=%.0f WIDTH=%.0f LANES=float%.0f", size, width, width)
                : g_strdup_printf("N=%.0f WIDTH=1", size);
    g_auto(GStrv) words = g_strsplit(macros, " ", 0);
    json_auto_t *contents = json_loads(embedded_text(path), 0, NULL);
    clroof_launch *launch = launch_from_json(contents, NULL, error);
    for (char **word = words; launch && *word; word++)
        if (!clroof_launch_set(launch, "define", *word, error))
            g_clear_pointer(&launch, clroof_launch_free);
    return launch;
}
