#include "model/roofline.h"

#include <math.h>

#include "base/text.h"
#include "model/ceilings.h"

static const struct kind {
    const char *name, *peak;
    enum operation type;
} kinds[] = {
    { "fp32", "flops.fp32", OP_FP32 },
    { "fp64", "flops.fp64", OP_FP64 },
    { "fp16", "flops.fp16", OP_FP16 },
};

/* The floating-point type that would take longest at its peak, or else the integers. */
static void put_kind(json_t *roofline, const struct load *load, const json_t *roof)
{
    struct kind chosen = { "int32", "int_ops.int32", OP_INT32 };
    double operations = load->work ? (double)work_integer(load->work) : NAN, longest = 0;
    for (size_t i = 0; load->work && i < COUNT(kinds); i++) {
        double count = (double)work_flops(load->work, kinds[i].type);
        double seconds = count / fmax(get_number(roof, kinds[i].peak), 1);
        if (seconds > longest) {
            longest = seconds;
            operations = count;
            chosen = kinds[i];
        }
    }
    if (!isnan(load->user_flops)) {
        operations = load->user_flops;
        chosen = longest > 0 ? chosen : kinds[0];
    }
    put_string(roofline, "kind", isnan(operations) ? NULL : chosen.name);
    put_number(roofline, "operations", operations);
    put_number(roofline, "rate", operations / load->seconds);
    put_number(roofline, "peak", isnan(operations) ? NAN : get_number(roof, chosen.peak));
}

static double mix_peak(const json_t *roofline, const struct load *load, const json_t *roof)
{
    double operations[OPERATION_COUNT], peak = get_number(roofline, "peak");
    if (!load->work || !isnan(load->user_flops))
        return peak;
    for (size_t i = 0; i < OPERATION_COUNT; i++)
        operations[i] = (double)load->work->operations[i];
    return fmin(peak,
                get_number(roofline, "operations") / ceilings_arithmetic_seconds(roof, operations));
}

/* Near the processor, one read of a word serves all the work-items that ask for it, so a rate can
 * pass the ceiling. The ceiling then says nothing. */
static void add_level(json_t *roofline, const struct load *load, const char *name, double bytes,
                      double peak)
{
    json_t *level = append_object(put_list(roofline, "levels"));
    double rate = bytes / load->seconds;
    bool shared = has_word("requested local", name) && rate > 1.05 * peak;
    put_string(level, "name", name);
    put_number(level, "bytes", bytes);
    put_number(level, "intensity", get_number(roofline, "operations") / bytes);
    put_number(level, "rate", rate);
    put_number(level, "peak", shared ? NAN : peak);
    put_number(level, "share", shared || get_flag(roofline, "projected") ? NAN : rate / peak);
}

/* The smallest cache that holds the footprint, else DRAM. A footprint a few times a cache's size
 * is still served partly from it, which shows when the kernel outruns the level below. */
static void add_home_level(json_t *roofline, const struct load *load, const json_t *roof)
{
    const json_t *caches = get(roof, "caches"), *home = NULL;
    double peak = get_number(roof, "bandwidth.dram");
    bool measured_here = !get_flag(roofline, "projected");
    for (size_t i = load->cold ? 0 : json_array_size(caches); i-- > 0;) {
        const json_t *cache = json_array_get(caches, i);
        double size = get_number(cache, "bytes");
        bool outruns = measured_here && load->moved_bytes / load->seconds > peak;
        if (load->resident_bytes <= size || (outruns && load->resident_bytes <= 8 * size)) {
            home = cache;
            peak = get_number(cache, "bandwidth");
        }
    }
    add_level(roofline, load, home ? "cache" : "dram", load->moved_bytes, peak);
    if (home)
        put(get(roofline, "levels.0"), "cache", json_incref(get(home, "name")));
}

json_t *roofline_place(const struct load *load, const json_t *roof)
{
    json_t *roofline = json_object();
    const struct counts *work = load->work;
    put_flag(roofline, "projected", get_flag(roof, "projected"));
    put_kind(roofline, load, roof);
    double ceiling = mix_peak(roofline, load, roof);
    put_number(roofline, "mix_peak", ceiling);

    add_home_level(roofline, load, roof);
    uint64_t requested = 0,
             local = work ? work->loaded[SPACE_LOCAL] + work->stored[SPACE_LOCAL] : 0;
    for (enum space space = SPACE_GLOBAL; work && space <= SPACE_IMAGE; space++)
        requested += space == SPACE_LOCAL ? 0 : work->loaded[space] + work->stored[space];
    if (requested)
        add_level(roofline, load, "requested", (double)requested,
                  get_number(roof, "caches.0.bandwidth"));
    if (local)
        add_level(roofline, load, "local", (double)local, get_number(roof, "bandwidth.local"));

    double operations = get_number(roofline, "operations");
    double intensity = get_number(roofline, "levels.0.intensity");
    double moving_s = load->moved_bytes / get_number(roofline, "levels.0.peak");
    double least_s = isnan(moving_s) ? NAN : fmax(moving_s, operations / ceiling);
    put_number(roofline, "intensity", intensity);
    put_number(roofline, "attainable", operations / least_s);
    put_number(roofline, "least_s", least_s);
    put_number(roofline, "share", get_flag(roof, "projected") ? NAN : least_s / load->seconds);
    return roofline;
}

const json_t *roofline_level(const json_t *roofline, const char *name)
{
    size_t i;
    const json_t *level;
    json_array_foreach (get(roofline, "levels"), i, level)
        if (same(get_string(level, "name"), name))
            return level;
    return NULL;
}
