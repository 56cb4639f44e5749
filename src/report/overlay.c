#include "clroof/overlay.h"

#include "base/error.h"
#include "base/text.h"
#include "report/overlay.h"
#include "result/result.h"

const json_t *overlay_source(const json_t *root, const json_t *kernel)
{
    const json_t *index = get(kernel, "result");
    return json_is_integer(index)
               ? json_array_get(get(root, "results"), (size_t)json_integer_value(index))
               : NULL;
}

static bool append_copy(json_t *list, const json_t *object, const char *key, json_t *value)
{
    json_t *copy = json_is_object(object) ? json_deep_copy(object) : json_object();
    bool set = json_object_set_new(copy, key, value) == 0;
    return json_array_append_new(list, copy) == 0 && set;
}

/* An overlay among the inputs gives its own results, so that overlays never nest. */
static bool add_result(json_t *overlay, const json_t *root, const char *label)
{
    json_t *results = put_list(overlay, "results"), *kernels = put_list(overlay, "kernels");
    json_int_t first = (json_int_t)json_array_size(results);
    bool nested = same(get_string(root, "command"), "report"), ok = true;
    size_t i;
    const json_t *item;
    if (nested) {
        json_array_foreach (get(root, "results"), i, item)
            ok = ok && append_copy(results, item, "label", json_text(get_string(item, "label")));
    } else {
        json_t *head = json_copy((json_t *)root);
        json_object_del(head, "kernels");
        ok = head && append_copy(results, head, "label", json_text(label));
        json_decref(head);
    }
    json_array_foreach (get(root, "kernels"), i, item) {
        json_int_t inner = nested && overlay_source(root, item) ? get_integer(item, "result") : 0;
        ok = ok && append_copy(kernels, item, "result", json_integer(first + inner));
    }
    return ok;
}

clroof_result *clroof_overlay(const clroof_result *const *results, const char *const *labels,
                              size_t count, clroof_error *error)
{
    if (!count) {
        error_set(error, CLROOF_INPUT, "an overlay needs at least one result");
        return NULL;
    }
    json_t *overlay = result_start("report", NULL);
    bool ok = overlay != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        struct text number = { 0 };
        text_printf(&number, "result %zu", i + 1);
        ok = add_result(overlay, result_json(results[i]),
                        labels && labels[i] ? labels[i] : text_view(&number));
        text_free(&number);
    }
    if (ok)
        return result_wrap(overlay, error);
    json_decref(overlay);
    fail_memory(error);
    return NULL;
}
