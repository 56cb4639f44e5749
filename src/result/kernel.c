#include "result/kernel.h"

#include "result/table.h"

ENUM_SCHEMA(
    status, [STATUS_OK] = "ok", [STATUS_COMPILE] = "compile", [STATUS_RUNTIME] = "runtime",
    [STATUS_TIMEOUT] = "timeout", [STATUS_WRONG_OUTPUT] = "wrong-output", [STATUS_INPUT] = "input");

static const struct member launch_arg_members[] = {
    MEMBER(struct launch_arg, name),
    MEMBER(struct launch_arg, bytes, WHOLE),
    MEMBER(struct launch_arg, inferred),
};
RECORD_SCHEMA(launch_arg);

static const struct member launch_summary_members[] = {
    MEMBER(struct launch_summary, source),
    MEMBER(struct launch_summary, options),
    MEMBER(struct launch_summary, global),
    MEMBER(struct launch_summary, local, OMITTED_WITH(struct launch_summary, local_given)),
    MEMBER(struct launch_summary, local_given, OMITTED),
    LIST_MEMBER(struct launch_summary, args, launch_arg,
                OMITTED_WITH(struct launch_summary, local_given)),
};
RECORD_SCHEMA(launch_summary);

static const struct member source_line_members[] = {
    MEMBER(struct source_line, file),
    MEMBER(struct source_line, line),
    RECORD_MEMBER(struct source_line, work, work, FLAT, OMITTED),
    RECORD_MEMBER(struct source_line, access, access_counts, FLAT),
    RECORD_MEMBER(struct source_line, traffic, cache_traffic, OMITTED),
};
RECORD_SCHEMA(source_line);

static const struct member kernel_transfer_members[] = {
    MEMBER(struct kernel_transfer, to_device_bytes, WHOLE),
    MEMBER(struct kernel_transfer, from_device_bytes, WHOLE),
    MEMBER(struct kernel_transfer, seconds),
};
RECORD_SCHEMA(kernel_transfer);

/* The keys that "access" has even where there was no access analysis. */
static const char no_access[] =
    "{\"model\": null, \"global_load_sectors\": null, \"global_store_sectors\": null, "
    "\"local_load_conflicts\": null, \"local_store_conflicts\": null, \"active_lanes\": null}";

/* A comparison keeps only some of a kernel's keys. */
static bool is_whole(const void *record)
{
    return !((const struct kernel_result *)record)->comparison;
}

static bool was_counted(const void *record)
{
    return is_whole(record) && !isnan(((const struct kernel_result *)record)->work.fp32);
}

static const struct member kernel_result_members[] = {
    MEMBER(struct kernel_result, name),
    MAP_MEMBER(struct kernel_result, params, BLANK_AS("null"),
               OMITTED_WITH(struct kernel_result, comparison)),
    ENUM_MEMBER(struct kernel_result, status, status),
    MEMBER(struct kernel_result, error, OMITTED),
    MEMBER(struct kernel_result, path, OMITTED),
    RECORD_MEMBER(struct kernel_result, time, timing),
    RECORD_MEMBER(struct kernel_result, work, work),
    RECORD_MEMBER(struct kernel_result, variants, variant_times, OMITTED_UNLESS(is_whole)),
    RECORD_MEMBER(struct kernel_result, verdict, verdict),
    LIST_MEMBER(struct kernel_result, findings, finding, OMITTED_UNLESS(is_whole)),
    RECORD_MEMBER(struct kernel_result, next_step, next_step, OMITTED),
    LIST_MEMBER(struct kernel_result, lines, source_line, OMITTED_UNLESS(is_whole)),
    RECORD_MEMBER(struct kernel_result, access, access_summary, BLANK_AS(no_access)),
    RECORD_MEMBER(struct kernel_result, traffic, cache_traffic, OMITTED),
    RECORD_MEMBER(struct kernel_result, resources, resources, OMITTED),
    RECORD_MEMBER(struct kernel_result, instructions, instructions, OMITTED),
    LIST_MEMBER(struct kernel_result, units, unit, OMITTED),
    MEMBER(struct kernel_result, target, OMITTED),
    MEMBER(struct kernel_result, predicted_s, OMITTED),
    MEMBER(struct kernel_result, notes, OMITTED_UNLESS(is_whole)),
    RECORD_MEMBER(struct kernel_result, launch, launch_summary, OMITTED),
    LIST_MEMBER(struct kernel_result, sources, source_text, OMITTED),
    RECORD_MEMBER(struct kernel_result, roofline, roofline_point,
                  OMITTED_WITH(struct kernel_result, sources)),
    RECORD_MEMBER(struct kernel_result, transfer, kernel_transfer, OMITTED),
    MEMBER(struct kernel_result, depends_on_data, OMITTED_UNLESS(was_counted)),
    MEMBER(struct kernel_result, launches, WHOLE, OMITTED_WITH(struct kernel_result, step)),
    RECORD_MEMBER(struct kernel_result, profile, kernel_profile, OMITTED),
    RECORD_MEMBER(struct kernel_result, step, lab_step, OMITTED),
    RECORD_MEMBER(struct kernel_result, row, sweep_row, FLAT, OMITTED),
    LIST_MEMBER(struct kernel_result, fixes, fix, OMITTED_WITH(struct kernel_result, searched_s)),
    LIST_MEMBER(struct kernel_result, rejected, rejection,
                OMITTED_WITH(struct kernel_result, searched_s)),
    MEMBER(struct kernel_result, searched_s, OMITTED),
    MEMBER(struct kernel_result, passed, OMITTED),
    MEMBER(struct kernel_result, unchecked, OMITTED_WITH(struct kernel_result, passed)),
    MEMBER(struct kernel_result, checked_launches, OMITTED),
    MEMBER(struct kernel_result, device, OMITTED),
    RECORD_MEMBER(struct kernel_result, main, kernel_result, OMITTED),
    RECORD_MEMBER(struct kernel_result, comparison, kernel_change, OMITTED),
    MEMBER(struct kernel_result, result, WHOLE, OMITTED),
};
OPEN_SCHEMA(kernel_result);

struct kernel_result *kernel_new(struct arena *arena, const char *name)
{
    struct kernel_result *kernel = RECORD_NEW(arena, kernel_result);
    kernel->name = arena_string(arena, name);
    kernel->status = STATUS_OK;
    return kernel;
}

void kernel_set_failure(struct arena *arena, struct kernel_result *kernel,
                        const clroof_error *error)
{
    kernel->status = error->status == CLROOF_COMPILE   ? STATUS_COMPILE
                     : error->status == CLROOF_TIMEOUT ? STATUS_TIMEOUT
                                                       : STATUS_RUNTIME;
    kernel->error = arena_string(arena, error->message);
}

const struct unit *limiting_unit(const struct kernel_result *kernel)
{
    LIST_EACH (unit, &kernel->units)
        if (unit->name == kernel->verdict.limiter)
            return unit;
    return NULL;
}

size_t kernel_errors(const struct kernel_result *kernel)
{
    size_t errors = 0;
    LIST_EACH (finding, &kernel->findings)
        errors += finding_stands(finding, SEVERITY_ERROR);
    return errors;
}
