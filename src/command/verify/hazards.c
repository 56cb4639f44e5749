#include "command/verify/hazards.h"

#include "base/text.h"
#include "base/units.h"
#include "launch/mention.h"

struct survey {
    const struct device_facts *facts, *other;
    hazard_list *hazards;
    struct arena *arena;
};

PRINTF_LIKE(3, 4)
static void add(const struct survey *survey, enum hazard_kind kind, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    g_autofree char *message = g_strdup_vprintf(format, list);
    va_end(list);
    LIST_EACH (known, survey->hazards)
        if (text_equal(known->device, survey->facts->name) && text_equal(known->message, message))
            return;
    LIST_ADD(survey->arena, survey->hazards,
             { kind, survey->facts->name, arena_string(survey->arena, message) });
}

static void check_group(const struct survey *survey, const struct run *run)
{
    const struct range *range = &run->plan.range;
    double items = (double)range_product(range, range->local), limit = survey->facts->max_group;
    if (run->signature.required_local[0] || strstr(run->program.text, "flat_work_group_size"))
        limit = fmax(limit, survey->facts->max_required_group);
    if (items > limit) {
        add(survey, HAZARD_GROUP_SIZE, "work-groups have %.0f items, and it allows %.0f", items,
            limit);
        return;
    }
    for (unsigned i = 0; i < range->dimensions; i++) {
        double most = device_max_local(survey->facts, i);
        if ((double)range->local[i] > most)
            add(survey, HAZARD_GROUP_SIZE,
                "the local size in dimension %u is %.0f, and it allows %.0f", i,
                (double)range->local[i], most);
    }
}

static void check_memory(const struct survey *survey, const struct plan *plan, double local_bytes)
{
    const struct device_facts *facts = survey->facts;
    if (local_bytes > facts->local_bytes)
        add(survey, HAZARD_LOCAL_MEMORY,
            "the kernel needs %.0f bytes of local memory, and it has %.0f", local_bytes,
            facts->local_bytes);
    for (size_t i = 0; i < plan->arg_count; i++) {
        const struct plan_arg *arg = &plan->args[i];
        enum param_kind kind = arg->param->kind;
        double most = kind == PARAM_CONSTANT ? facts->constant_bytes : facts->max_buffer_bytes;
        if (owns_memory(arg) && (double)arg->bytes > most)
            add(survey, HAZARD_BUFFER_SIZE, "`%s` takes %s, and it allows %s", arg->param->name,
                show_scaled((double)arg->bytes, "B").s, show_scaled(most, "B").s);
        if (kind == PARAM_IMAGE && !facts->images.yes)
            add(survey, HAZARD_IMAGES, "the kernel takes an image, and it has none");
    }
}

static bool offers(const struct device_facts *facts, const char *name)
{
    return has_word(or_empty(facts->extensions), name) || has_word(or_empty(facts->features), name);
}

static void check_name(const struct survey *survey, const char *name)
{
    const struct device_facts *facts = survey->facts, *other = survey->other;
    struct field type = { 0 };
    builtin_type(name, &type);
    if (type.scalar == SCALAR_DOUBLE && !facts->fp64 && other->fp64)
        add(survey, HAZARD_PRECISION, "the source uses `double`, and it has no fp64 arithmetic");
    if (type.scalar == SCALAR_HALF && !facts->fp16 && other->fp16)
        add(survey, HAZARD_PRECISION, "the source uses `half`, and it has no fp16 arithmetic");
    if ((g_str_has_prefix(name, "sub_group_") || g_str_has_prefix(name, "get_sub_group_")) &&
        !strstr(or_empty(facts->extensions), "_subgroups") &&
        !offers(facts, "__opencl_c_subgroups"))
        add(survey, HAZARD_EXTENSION, "the source uses sub-groups, and it has none");
    if (!offers(facts, name) && offers(other, name))
        add(survey, HAZARD_EXTENSION, "the source names %s, which it lacks", name);
}

static void check_names(const struct survey *survey, const char *text)
{
    size_t length;
    for (const char *found; (found = next_name(&text, &length));) {
        g_autofree char *name = g_strndup(found, length);
        check_name(survey, name);
    }
}

void hazards_find(struct verify_summary *summary, const struct run *run, double local_bytes,
                  struct arena *arena)
{
    const struct device_facts *devices = summary->devices.items;
    for (size_t i = 0; i < 2; i++) {
        const struct survey survey = { &devices[i], &devices[1 - i], &summary->hazards, arena };
        check_group(&survey, run);
        check_memory(&survey, &run->plan, local_bytes);
        check_names(&survey, run->program.spirv ? "" : run->program.text);
        check_names(&survey, run->program.options);
    }
}
