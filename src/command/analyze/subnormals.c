#include "command/analyze/subnormals.h"

#include "base/progress.h"
#include "base/text.h"

enum { SHARDS = 64 };

/* Fewer operations than this are over in a moment, whatever their operands. */
static const double least_operations = 1e6;

typedef LIST(struct place) place_list;

static uint64_t products_in(const struct tally *tally)
{
    const uint64_t *each = tally->operations;
    return each[OP_FP32] + each[OP_FP32_FMA] + each[OP_FP32_DIVIDE] + each[OP_FP64] +
           each[OP_FP64_FMA] + each[OP_FP64_DIVIDE];
}

static bool holds(const place_list *lines, struct place place)
{
    LIST_EACH (line, lines)
        if (on_one_line(*line, place))
            return true;
    return false;
}

/* Empty if there is too little arithmetic on them. */
static place_list lines_to_watch(const struct outline *outline, struct arena *arena)
{
    place_list lines = { 0 };
    double operations = 0;
    LIST_EACH (tally, &outline->tallies) {
        double count = (double)(products_in(tally) * outline->blocks.items[tally->block].count);
        operations += count;
        if (count > 0 && !holds(&lines, tally->place))
            LIST_ADD(arena, &lines, tally->place);
    }
    return operations >= least_operations ? lines : (place_list){ 0 };
}

static bool could_matter(const struct analysis *analysis)
{
    const struct kernel_result *kernel = analysis->kernel;
    const char *options = or_empty(analysis->run.program.options);
    bool at_full_speed = kernel->units.count && kernel->units.items->share >= 0.5;
    return analysis->run.rewriter && analysis->run.outline.met_subnormal &&
           analysis->target->present && analysis->traffic.count &&
           analysis->traffic.items->model->native && device_is(analysis->run.device, DEVICE_CPU) &&
           !has_word(options, "-cl-denorms-are-zero") && !at_full_speed &&
           kernel->verdict.limiter != LIMITER_LAUNCH;
}

static bool count_on(struct run *run, const place_list *lines, uint32_t *counts,
                     clroof_error *error)
{
    json_t *request = json_pack("{si}", "shards", SHARDS);
    LIST_EACH (line, lines) {
        json_t *entry = append_object(put_list(request, "lines"));
        put_string(entry, "file", line->file);
        put_integer(entry, "line", line->line);
    }
    return variant_count(run, variant_build(run, "subnormal", NULL, request, error), counts,
                         SHARDS * lines->count * sizeof *counts, error);
}

struct subnormals find_subnormals(struct analysis *analysis)
{
    struct subnormals found = { 0 };
    place_list lines = lines_to_watch(&analysis->run.outline, &analysis->arena);
    if (!lines.count || !could_matter(analysis))
        return found;
    progress(analysis->options, "looking for subnormal numbers");
    g_autofree uint32_t *counts = g_new(uint32_t, SHARDS * lines.count);
    clroof_error ignored;
    if (!count_on(&analysis->run, &lines, counts, &ignored))
        return found;
    double most = 0;
    for (size_t i = 0; i < lines.count; i++) {
        double on_line = 0;
        for (size_t shard = 0; shard < SHARDS; shard++)
            on_line += counts[shard * lines.count + i];
        found.operations += on_line;
        found.place = on_line > most ? lines.items[i] : found.place;
        most = fmax(most, on_line);
    }
    return found;
}
