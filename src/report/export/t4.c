/* A sweep in T4, the result format that Kernel Tuner and KTT share. Times are in milliseconds. */
#include <string.h>

#include "base/file.h"
#include "clroof/sweep.h"
#include "result/result.h"
#include "result/table.h"

struct t4_measurement {
    const char *name;
    double value;
    const char *unit;
};

struct t4_entry {
    param_map configuration;
    struct {
        double compilation, benchmark, validation, framework, search_algorithm;
        figure_list runtimes;
    } times;
    const char *invalidity;
    int correctness;
    LIST(struct t4_measurement) measurements;
    string_list objectives;
};

struct t4 {
    const char *schema_version;
    const char *timeunit, *device;
    LIST(struct t4_entry) results;
};

static const struct member t4_measurement_members[] = {
    MEMBER(struct t4_measurement, name),
    MEMBER(struct t4_measurement, value),
    MEMBER(struct t4_measurement, unit),
};
static RECORD_SCHEMA(t4_measurement);

static const struct member t4_entry_members[] = {
    MAP_MEMBER(struct t4_entry, configuration),
    /* Kernel Tuner reads the first name, and T4's own schema has the second. */
    MEMBER(struct t4_entry, times.compilation),
    MEMBER(struct t4_entry, times.compilation, .key = "times.compilation_time"),
    MEMBER(struct t4_entry, times.benchmark),
    MEMBER(struct t4_entry, times.validation),
    MEMBER(struct t4_entry, times.framework),
    MEMBER(struct t4_entry, times.search_algorithm),
    MEMBER(struct t4_entry, times.runtimes),
    MEMBER(struct t4_entry, invalidity),
    MEMBER(struct t4_entry, correctness),
    LIST_MEMBER(struct t4_entry, measurements, t4_measurement),
    MEMBER(struct t4_entry, objectives),
};
static RECORD_SCHEMA(t4_entry);

static const struct member t4_members[] = {
    MEMBER(struct t4, schema_version),
    MEMBER(struct t4, timeunit, .key = "metadata.timeunit"),
    MEMBER(struct t4, device, .key = "metadata.device"),
    LIST_MEMBER(struct t4, results, t4_entry),
};
static RECORD_SCHEMA(t4);

static double milliseconds(double seconds)
{
    return 1e3 * fmax(0, seconds);
}

static struct t4_entry entry_of(struct arena *arena, const struct kernel_result *kernel)
{
    const struct sweep_row *row = &kernel->row;
    const struct t4_measurement figures[] = {
        { "time", 1e3 * kernel->time.median_s, "ms" },
        { "GFLOP/s", 1e-9 * row->rates.flops, "GFLOP/s" },
        { "GB/s", 1e-9 * row->rates.bytes, "GB/s" },
        { "roof_share", row->rates.share, "" },
        { "sectors_per_request", row->rates.sectors_per_request, "" },
        { "bank_conflicts", row->rates.conflicts, "" },
    };
    bool counts = kernel->status == STATUS_OK;
    struct t4_entry entry = {
        .configuration = kernel->params,
        .times = { milliseconds(row->cost.build_s), milliseconds(row->cost.timing_s),
                   milliseconds(row->cost.check_s) },
        .invalidity = counts                                  ? "correct"
                      : kernel->status == STATUS_WRONG_OUTPUT ? "correctness"
                                                              : WORD(status, kernel->status),
        .correctness = counts,
    };
    LIST_EACH (sample, &kernel->time.samples_s)
        LIST_ADD(arena, &entry.times.runtimes, milliseconds(*sample));
    for (size_t i = 0; counts && i < COUNT(figures); i++)
        if (isfinite(figures[i].value))
            LIST_ADD(arena, &entry.measurements, figures[i]);
    LIST_ADD(arena, &entry.objectives, figures[0].name);
    return entry;
}

bool clroof_save_t4(const clroof_result *result, const char *path, clroof_error *error)
{
    if (result->command != MADE_BY_SWEEP)
        return fail(error, CLROOF_INPUT, "only a sweep can be written as T4");
    struct arena arena = { 0 };
    struct t4 t4 = { "1.0.0", "milliseconds", result_device_name(result) };
    LIST_EACH (kernel, &result->kernels)
        LIST_ADD(&arena, &t4.results, entry_of(&arena, kernel));
    g_autofree char *text = RECORD_TEXT(t4, &t4);
    arena_free(&arena);
    return file_replace(path, text, strlen(text), error);
}
