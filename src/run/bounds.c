#include "run/bounds.h"

#include <math.h>

#include "run/counting.h"
#include "run/variant.h"

struct plan_arg *owner_of(const struct run *run, const struct object *object)
{
    struct plan_arg *arg = object->param >= 0 ? &run->plan.args[object->param] : NULL;
    return arg && arg->same_as >= 0 ? &run->plan.args[arg->same_as] : arg;
}

static bool can_lengthen(const struct plan_arg *arg)
{
    return arg && arg->sized && owns_memory(arg);
}

static void add_advice(GString *text, const struct run *run, const struct object *object,
                       double needed)
{
    const struct param *param = object->param >= 0 ? run->plan.args[object->param].param : NULL;
    g_autofree char *layout = param ? layout_show(&param->layout, param->type) : NULL;
    if (layout && needed > 0)
        g_string_append_printf(text, "\n%s.", layout);
    if (param && needed > 0)
        g_string_append_printf(
            text,
            "\nIf the kernel is right, `%s` needs at least %.0f elements; leave its "
            "size out to have it inferred.",
            object->name, needed);
    if (needed > 0 && can_lengthen(owner_of(run, object)) && !run->margin_bytes)
        g_string_append(text, "\nWith --margin BYTES, `analyze` lengthens the buffer and goes on.");
    for (size_t i = 0; i < run->outline.objects.count; i++) {
        const struct object *other = &run->outline.objects.items[i];
        if (other->steers && other->param >= 0 && run->plan.args[other->param].random)
            g_string_append_printf(
                text,
                "\n`%s` steers the kernel and holds generated data; give it real data "
                "or a fill.",
                other->name);
    }
}

static const char *const verbs[] = {
    [ACCESS_LOAD] = "reads", [ACCESS_STORE] = "writes", [ACCESS_ATOMIC] = "updates"
};

static const struct site *site_of(const struct run *run, const struct count_miss *miss)
{
    return &run->outline.sites.items[miss->site - 1];
}

static int64_t offset_of(const struct count_miss *miss)
{
    return (int64_t)((uint64_t)miss->offset_high << 32 | miss->offset_low);
}

/* Who did what, for g_free(). */
static char *describe_miss(const struct run *run, const struct object *object,
                           const struct count_miss *miss)
{
    int64_t offset = offset_of(miss), element = (int64_t)MAX(object->element_bytes, 1);
    int64_t held = (int64_t)object->bytes / element;
    /* A wide access may start inside and end outside. */
    int64_t index = offset < 0 ? -((-(offset + 1)) / element) - 1 : MAX(offset / element, held);
    GString *text = g_string_new("work-item ");
    for (unsigned i = 0; i < run->plan.range.dimensions; i++)
        g_string_append_printf(text, "%s%u", i ? ", " : "(", miss->item[i]);
    g_string_append_printf(text, ") %s %s `%s` at index %lld", verbs[site_of(run, miss)->kind],
                           object->param >= 0 ? "argument" : "array", object->name,
                           (long long)index);
    if (offset >= 0)
        g_string_append_printf(text, ", but it has %lld elements", (long long)held);
    return g_string_free(text, FALSE);
}

static bool report_miss(const struct run *run, size_t number, const struct count_miss *miss,
                        clroof_error *error)
{
    const struct site *site = site_of(run, miss);
    g_autofree char *place = place_show(site->place);
    if (number == run->outline.objects.count)
        return fail(error, CLROOF_BOUNDS,
                    "%s: out-of-bounds access: the kernel %s through a pointer that comes from no "
                    "argument or array. The kernel itself was not run.%s",
                    place, verbs[site->kind],
                    run->program.spirv ? "\nA pointer inside a struct needs a buffer of its own: "
                                         "--arg arg0+8=COUNT gives one to that at byte 8 of `arg0`."
                                       : "");
    const struct object *object = &run->outline.objects.items[number];
    g_autofree char *what = describe_miss(run, object, miss);
    g_autoptr(GString) advice = g_string_new(NULL);
    double needed =
        ceil((double)miss->reach * object->granule / fmax((double)object->element_bytes, 1));
    add_advice(advice, run, object, offset_of(miss) >= 0 && miss->reach < UINT32_MAX ? needed : 0);
    return fail(error, CLROOF_BOUNDS,
                "%s: out-of-bounds access: %s. The kernel itself was not run.%s", place, what,
                advice->str);
}

static const struct overrun *overrun_of(const struct run *run, const struct plan_arg *arg)
{
    LIST_EACH (overrun, &run->overruns)
        if (overrun->arg == arg)
            return overrun;
    return NULL;
}

bool bounds_lengthen(struct run *run, const struct count_state *seen)
{
    bool any = false;
    for (size_t i = 0; i < run->outline.objects.count; i++) {
        const struct object *object = &run->outline.objects.items[i];
        const struct count_miss *miss = &seen->misses[i][0];
        struct plan_arg *arg = owner_of(run, object);
        if (!miss->site || !can_lengthen(arg))
            continue;
        const struct overrun *earlier = overrun_of(run, arg);
        uint64_t needed = (uint64_t)miss->reach * object->granule;
        if (needed - (earlier ? earlier->given_bytes : arg->bytes) > run->margin_bytes)
            continue;
        if (!earlier) {
            struct place place = site_of(run, miss)->place;
            place.file = arena_string(&run->arena, place.file);
            LIST_ADD(&run->arena, &run->overruns,
                     { arg, arg->bytes, place,
                       arena_keep(&run->arena, describe_miss(run, object, miss)) });
        }
        arg->bytes = MAX(arg->bytes, whole_elements(arg, needed));
        any = true;
    }
    return any;
}

static bool is_possible(const struct run *run, size_t number, const struct count_miss *miss)
{
    const struct outline *outline = &run->outline;
    if (miss->site > outline->sites.count)
        return false;
    if (!miss->site)
        return !miss->reach;
    if (number == outline->objects.count)
        return true;
    /* A pointer that strays may be put down to the first object. */
    const struct site *site = site_of(run, miss);
    return site->object < 0 || ((size_t)site->object == number &&
                                (offset_of(miss) < 0 || (uint64_t)offset_of(miss) + site->bytes >
                                                            outline->objects.items[number].bytes));
}

bool bounds_believe(const struct run *run, const struct count_state *seen, clroof_error *error)
{
    const struct range *range = &run->plan.range;
    bool possible = true;
    for (unsigned i = 0; i < 3; i++)
        possible &= seen->local[i] <= (i < range->dimensions ? range->global[i] : 1) ||
                    seen->local[i] == run->local[i];
    for (size_t i = 0; i <= run->outline.objects.count; i++)
        possible &=
            is_possible(run, i, &seen->misses[i][0]) && is_possible(run, i, &seen->misses[i][1]);
    return possible || fail_corrupt(error, "count");
}

bool bounds_check(const struct run *run, const struct count_state *seen, clroof_error *error)
{
    for (size_t i = 0; i <= run->outline.objects.count; i++)
        for (size_t side = 0; side < 2; side++)
            if (seen->misses[i][side].site)
                return report_miss(run, i, &seen->misses[i][side], error);
    return true;
}
