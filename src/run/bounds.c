/* Telling the user of an access outside a buffer or array. */
#include "command/analyze/study.h"
#include "rewrite/count_layout.h"

static void add_advice(struct text *text, const struct study *study, const struct object *object,
                       double needed)
{
    if (object->param >= 0 && needed > 0)
        text_printf(text,
                    "\nIf the kernel is right, `%s` needs at least %.0f elements; leave its "
                    "size out to have it inferred.",
                    object->name, needed);
    for (size_t i = 0; i < study->outline.object_count; i++) {
        const struct object *other = &study->outline.objects[i];
        if (other->steers && other->param >= 0 && study->plan.args[other->param].random)
            text_printf(text,
                        "\n`%s` steers the kernel and holds generated data; give it real data "
                        "or a fill.",
                        other->name);
    }
}

bool report_out_of_bounds(const struct study *study, size_t number, const struct count_miss *miss,
                          clroof_error *error)
{
    static const char *const verbs[] = { "reads", "writes", "updates" };
    const struct site *site = &study->outline.sites[(miss->site - 1) % study->outline.site_count];
    if (number == study->outline.object_count)
        return fail(error, CLROOF_BOUNDS,
                    "%s:%d:%d: out-of-bounds access: the kernel %s through a pointer that comes "
                    "from no argument or array. The kernel itself was not run.",
                    site->place.file, site->place.line, site->place.column, verbs[site->kind]);
    const struct object *object = &study->outline.objects[number];
    int64_t offset = (int64_t)((uint64_t)miss->offset_high << 32 | miss->offset_low);
    int64_t element = object->element_bytes ? (int64_t)object->element_bytes : 1;
    int64_t held = (int64_t)object->bytes / element;
    /* A wide access may start inside and end outside. */
    int64_t index = offset < 0 ? -((-(offset + 1)) / element) - 1 : offset / element;
    index = offset >= 0 && index < held ? held : index;

    struct text text = { 0 };
    text_printf(&text, "%s:%d:%d: out-of-bounds access: work-item (%u", site->place.file,
                site->place.line, site->place.column, miss->item[0]);
    for (unsigned i = 1; i < study->plan.range.dimensions; i++)
        text_printf(&text, ", %u", miss->item[i]);
    text_printf(&text, ") %s %s `%s` at index %lld", verbs[site->kind],
                object->param >= 0 ? "argument" : "array", object->name, (long long)index);
    if (offset >= 0)
        text_printf(&text, ", but it has %lld elements", (long long)held);
    text_add(&text, ". The kernel itself was not run.");
    uint64_t reach = (uint64_t)miss->reach * object->granule;
    uint64_t needed = (reach + (uint64_t)element - 1) / (uint64_t)element;
    add_advice(&text, study, object, offset >= 0 && miss->reach < UINT32_MAX ? (double)needed : 0);
    error_set(error, CLROOF_BOUNDS, "%s", text_view(&text));
    text_free(&text);
    return false;
}
