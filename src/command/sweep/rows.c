/* A sweep's rows and notes. */
#include <math.h>

#include "base/clock.h"
#include "command/sweep/rank.h"
#include "command/sweep/sweep.h"
#include "result/result.h"

json_t *row_new(const struct sweep *sweep, uint64_t index)
{
    json_t *row = result_kernel(sweep->kernel);
    put_integer(row, "index", (int64_t)index);
    put(row, "params", space_params(&sweep->space, index));
    put(row, "timed", NULL);
    put_flag(row, "analysed", false);
    put(row, "check", NULL);
    put(row, "cost", json_pack("{sn sn sn}", "build_s", "check_s", "timing_s"));
    row_set_rates(row);
    return row;
}

void row_set_failure(json_t *row, const clroof_error *error)
{
    result_set_failure(row, error);
    if (error->status == CLROOF_INPUT || error->status == CLROOF_COMPILE ||
        error->status == CLROOF_UNSUPPORTED)
        put_flag(row, "refused", true);
}

/* Of two figures; NAN only if both are. */
static double sum_of(const json_t *row, const char *a, const char *b)
{
    double x = get_number(row, a), y = get_number(row, b);
    return isnan(x) ? y : isnan(y) ? x : x + y;
}

void row_set_rates(json_t *row)
{
    double seconds = get_number(row, "time.median_s");
    double flops = sum_of(row, "work.fp32", "work.fp64") + fmax(0, get_number(row, "work.fp16"));
    double bytes = get_number(row, "work.footprint_bytes");
    json_t *rates = put_object(row, "rates");
    put_number(rates, "flops", (isnan(flops) ? get_number(row, "given.flops") : flops) / seconds);
    put_number(rates, "bytes", (isnan(bytes) ? get_number(row, "given.bytes") : bytes) / seconds);
    put_number(rates, "share", get_number(row, "roofline.share"));
    double sectors = sum_of(row, "access.global_load_sectors", "access.global_store_sectors");
    put_number(rates, "sectors", sectors);
    put_number(rates, "sectors_per_request",
               sectors /
                   sum_of(row, "access.global_load_requests", "access.global_store_requests"));
    put_number(rates, "conflicts",
               sum_of(row, "access.local_load_conflicts", "access.local_store_conflicts"));
}

static void scale_rates(json_t *object, double factor)
{
    put_number(object, "rate", get_number(object, "rate") * factor);
    put_number(object, "share", get_number(object, "share") * factor);
}

void row_set_time(json_t *row, json_t *time, const char *how)
{
    double factor = get_number(row, "time.median_s") / get_number(time, "median_s");
    if (json_is_object(get(row, "roofline")) && isfinite(factor)) {
        scale_rates(get(row, "roofline"), factor);
        for (size_t i = 0; i < json_array_size(get(row, "roofline.levels")); i++)
            scale_rates(json_array_get(get(row, "roofline.levels"), i), factor);
    }
    put(row, "time", time);
    put_string(row, "timed", how);
    row_set_rates(row);
}

void row_keep(struct sweep *sweep, json_t *row)
{
    uint64_t index = (uint64_t)get_integer(row, "index");
    json_t *kept = json_object_get(sweep->rows, index_key(index).s);
    if (!kept) {
        json_object_set(sweep->rows, index_key(index).s, row);
        json_array_append(get(sweep->root, "kernels"), row);
    } else if (kept != row) {
        json_object_update(kept, row);
    }
    double seconds = row_counts(row) ? get_number(row, "time.min_s") : NAN;
    struct index_key problem = index_key(space_problem(&sweep->space, index));
    put_number(sweep->fastest, problem.s, fmin(seconds, get_number(sweep->fastest, problem.s)));
    search_report(&sweep->search, index, seconds);
}

void row_save(struct sweep *sweep, json_t *row)
{
    clroof_error error;
    put_number(row, "elapsed_s", clock_now() - sweep->started);
    row_keep(sweep, row);
    if (!journal_add(&sweep->journal, row, &error))
        sweep_note(sweep, "This run could not have been resumed: %s.", error.message);
}

void sweep_note(struct sweep *sweep, const char *format, ...)
{
    struct text note = { 0 };
    va_list list;
    va_start(list, format);
    text_vprintf(&note, format, list);
    va_end(list);
    json_array_append_new(put_list(sweep->root, "notes"), json_text(text_view(&note)));
    text_free(&note);
}
