#include "command/verify/hazards.h"

#include <stdio.h>
#include <string.h>

#include "base/units.h"
#include "launch/mention.h"
#include "run/arguments.h"

struct survey {
    json_t *hazards;
    const json_t *facts, *other;
};

/* Takes over `message`. */
static void add(const struct survey *survey, const char *kind, json_t *message)
{
    json_t *hazard = json_pack("{ss ss so}", "kind", kind, "device",
                               get_string(survey->facts, "name"), "message", message);
    bool known = false;
    for (size_t i = 0; i < json_array_size(survey->hazards); i++)
        known = known || json_equal(json_array_get(survey->hazards, i), hazard);
    if (!known)
        json_array_append(survey->hazards, hazard);
    json_decref(hazard);
}

static void check_group(const struct survey *survey, const struct range *range)
{
    double items = (double)range_product(range, range->local);
    double most = get_number(survey->facts, "max_group");
    if (items > most) {
        add(survey, "group-size",
            json_sprintf("work-groups have %.0f items, and it allows %.0f", items, most));
        return;
    }
    for (unsigned i = 0; i < range->dimensions; i++) {
        most = get_number(json_array_get(get(survey->facts, "max_local"), i), "");
        if ((double)range->local[i] > most)
            add(survey, "group-size",
                json_sprintf("the local size in dimension %u is %.0f, and it allows %.0f", i,
                             (double)range->local[i], most));
    }
}

static void check_memory(const struct survey *survey, const struct demands *demands)
{
    double most = get_number(survey->facts, "local_bytes");
    if (demands->local_bytes > most)
        add(survey, "local-memory",
            json_sprintf("the kernel needs %.0f bytes of local memory, and it has %.0f",
                         demands->local_bytes, most));
    for (size_t i = 0; i < demands->plan->arg_count; i++) {
        const struct plan_arg *arg = &demands->plan->args[i];
        enum param_kind kind = arg->param->kind;
        most = get_number(survey->facts,
                          kind == PARAM_CONSTANT ? "constant_bytes" : "max_buffer_bytes");
        if (owns_memory(arg) && (double)arg->bytes > most)
            add(survey, "buffer-size",
                json_sprintf("`%s` takes %s, and it allows %s", arg->param->name,
                             show_scaled((double)arg->bytes, "B").s, show_scaled(most, "B").s));
        if (kind == PARAM_IMAGE && !get_flag(survey->facts, "images"))
            add(survey, "images", json_string("the kernel takes an image, and it has none"));
    }
}

static bool offers(const json_t *facts, const char *name)
{
    return has_word(get_string(facts, "extensions"), name) ||
           has_word(get_string(facts, "features"), name);
}

static bool is_type(const char *name, const char *scalar)
{
    const char *lanes = starts_with(name, scalar) ? name + strlen(scalar) : NULL;
    return lanes && (!*lanes || has_word("2 3 4 8 16", lanes));
}

static void check_name(const struct survey *survey, const char *name)
{
    bool wide = is_type(name, "double"), narrow = is_type(name, "half");
    if (wide || narrow) {
        const char *key = wide ? "fp64" : "fp16";
        if (!get_flag(survey->facts, key) && get_flag(survey->other, key))
            add(survey, "precision",
                json_sprintf("the source uses `%s`, and it has no %s arithmetic",
                             wide ? "double" : "half", key));
    } else if (starts_with(name, "sub_group_") || starts_with(name, "get_sub_group_")) {
        if (!strstr(get_string(survey->facts, "extensions"), "_subgroups") &&
            !offers(survey->facts, "__opencl_c_subgroups"))
            add(survey, "extension", json_string("the source uses sub-groups, and it has none"));
    } else if (!offers(survey->facts, name) && offers(survey->other, name)) {
        add(survey, "extension", json_sprintf("the source names %s, which it lacks", name));
    }
}

static void check_names(const struct survey *survey, const char *text)
{
    size_t length;
    for (const char *found; (found = next_name(&text, &length));) {
        char name[80];
        snprintf(name, sizeof name, "%.*s", (int)length, found);
        check_name(survey, name);
    }
}

void hazards_find(json_t *hazards, const struct demands *demands, const json_t *facts,
                  const json_t *other)
{
    const struct survey survey = { hazards, facts, other };
    check_group(&survey, &demands->plan->range);
    check_memory(&survey, demands);
    check_names(&survey, demands->source);
    check_names(&survey, demands->options);
}
