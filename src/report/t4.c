/* A sweep in T4, the result format that Kernel Tuner and KTT share. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "clroof/sweep.h"
#include "result/result.h"

static double milliseconds(const json_t *value, const char *path)
{
    return 1e3 * fmax(0, get_number(value, path));
}

static json_t *times_of(const json_t *row)
{
    json_t *times = json_object(), *sample;
    /* Kernel Tuner reads the first name, and the schema has the second. */
    put_number(times, "compilation", milliseconds(row, "cost.build_s"));
    put_number(times, "compilation_time", milliseconds(row, "cost.build_s"));
    put_number(times, "benchmark", milliseconds(row, "cost.timing_s"));
    put_number(times, "validation", milliseconds(row, "cost.check_s"));
    put_number(times, "framework", 0);
    put_number(times, "search_algorithm", 0);
    json_t *runtimes = put_list(times, "runtimes");
    size_t i;
    json_array_foreach (get(row, "time.samples_s"), i, sample)
        json_array_append_new(runtimes, json_real(milliseconds(sample, "")));
    return times;
}

static json_t *measurements_of(const json_t *row)
{
    static const struct {
        const char *name, *path, *unit;
        double scale;
    } figures[] = {
        { "time", "time.median_s", "ms", 1e3 },
        { "GFLOP/s", "rates.flops", "GFLOP/s", 1e-9 },
        { "GB/s", "rates.bytes", "GB/s", 1e-9 },
        { "roof_share", "rates.share", "", 1 },
        { "sectors_per_request", "rates.sectors_per_request", "", 1 },
        { "bank_conflicts", "rates.conflicts", "", 1 },
    };
    json_t *list = json_array();
    for (size_t i = 0; i < COUNT(figures); i++) {
        double value = get_number(row, figures[i].path) * figures[i].scale;
        if (isfinite(value))
            json_array_append_new(list, json_pack("{ss sf ss}", "name", figures[i].name, "value",
                                                  value, "unit", figures[i].unit));
    }
    return list;
}

static json_t *entry_of(const json_t *row)
{
    const char *status = get_string(row, "status");
    bool counts = same(status, "ok");
    const char *invalidity = counts                         ? "correct"
                             : same(status, "wrong-output") ? "correctness"
                                                            : status;
    return json_pack("{sO? so ss si so s[s]}", "configuration", get(row, "params"), "times",
                     times_of(row), "invalidity", invalidity, "correctness", counts, "measurements",
                     counts ? measurements_of(row) : json_array(), "objectives", "time");
}

bool clroof_save_t4(const clroof_result *result, const char *path, clroof_error *error)
{
    if (!same(get_string(result_json(result), "command"), "sweep"))
        return fail(error, CLROOF_INPUT, "only a sweep can be written as T4");
    json_t *root =
        json_pack("{ss s{ss ss} s[]}", "schema_version", "1.0.0", "metadata", "timeunit",
                  "milliseconds", "device", get_string(result_json(result), "device.name"), "results");
    size_t i;
    json_t *row;
    json_array_foreach (get(result_json(result), "kernels"), i, row)
        json_array_append_new(get(root, "results"), entry_of(row));
    char *text = json_dumps(root, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    bool saved = text ? file_replace(path, text, strlen(text), error) : fail_memory(error);
    free(text);
    json_decref(root);
    return saved;
}
