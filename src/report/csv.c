/* A result as one table for a spreadsheet: a row for each kernel, device or figure of a roof.
 * Columns are named by their paths in the JSON, and hold its base units. */
#include "report/describe.h"
#include "report/escape.h"
#include "report/overlay.h"

/* Sets a key of `row` for each scalar under `value`. Lists of scalars become one field, as do
 * findings; other lists are details that no row has room for, unless `deep`. */
static void flatten(struct page *page, json_t *row, const char *path, json_t *value, bool deep)
{
    const char *key;
    json_t *item;
    size_t i;
    if (json_is_object(value)) {
        json_object_foreach (value, key, item)
            if (!same(key, "samples_s"))
                flatten(page, row, joined(page, path, ".", key), item, deep);
    } else if (!json_is_array(value)) {
        page->out->failed |= json_object_set(row, path, value) != 0;
    } else if (!json_is_object(json_array_get(value, 0))) {
        put_string(row, path, list_words(page, value, " "));
    } else if (deep || same(path, "roofline.levels")) {
        json_array_foreach (value, i, item)
            flatten(page, row, say(page, "%s.%zu", path, i), item, deep);
    } else if (same(path, "findings")) {
        const char *rules = "";
        json_array_foreach (value, i, item)
            rules = joined(page, rules, " ", get_string(item, "rule"));
        put_string(row, path, rules);
    }
}

static void add_kernel_rows(struct page *page, json_t *rows, const json_t *root)
{
    size_t i;
    json_t *kernel;
    json_array_foreach (get(root, "kernels"), i, kernel) {
        const json_t *source = overlay_source(root, kernel);
        json_t *row = append_object(rows);
        /* Keys keep the place where they were first set, so these lead. */
        put_string(row, "name", "");
        put_string(row, "device", get_string(source ? source : root, "device.name"));
        if (json_is_object(get(kernel, "params")))
            flatten(page, row, "params", get(kernel, "params"), false);
        if (json_is_object(kernel))
            flatten(page, row, "", kernel, false);
        if (source)
            put_string(row, "result", get_string(source, "label"));
    }
}

static void add_roof_rows(struct page *page, json_t *rows, const json_t *result)
{
    json_t *figures = json_object(), *value;
    if (json_is_object(get(result, "roof")))
        flatten(page, figures, "", get(result, "roof"), true);
    const char *path;
    json_object_foreach (figures, path, value) {
        json_t *row = append_object(rows);
        put_string(row, "device", get_string(result, "device.name"));
        put_string(row, "figure", path);
        put(row, "value", json_incref(value));
        if (get(result, "label"))
            put_string(row, "result", get_string(result, "label"));
    }
    json_decref(figures);
}

static void add_rows(struct page *page, json_t *rows, const json_t *root)
{
    add_kernel_rows(page, rows, root);
    if (json_array_size(rows))
        return;
    size_t i;
    json_t *item;
    json_array_foreach (get(root, get(root, "labs") ? "labs" : "devices"), i, item)
        flatten(page, append_object(rows), "", item, false);
    add_roof_rows(page, rows, root);
    json_array_foreach (get(root, "results"), i, item)
        add_roof_rows(page, rows, item);
}

/* A NULL `row` is that of the headings. */
static void write_row(struct page *page, json_t *columns, const json_t *row)
{
    const char *heading, *gap = "";
    const json_t *ignored;
    json_object_foreach (columns, heading, ignored) {
        const json_t *value = json_object_get(row, heading);
        text_add(page->out, gap);
        gap = ",";
        if (!row || json_is_string(value))
            escape_csv(page->out, row ? json_string_value(value) : heading);
        else
            text_add(page->out, value_words(page, value));
    }
    text_add(page->out, "\n");
}

void render_csv(struct text *out, const json_t *root, const clroof_style *style)
{
    (void)style;
    struct page page = { out, CLROOF_CSV };
    json_t *rows = json_array(), *columns = json_object(), *row;
    out->failed |= !rows || !columns;
    add_rows(&page, rows, root);
    size_t i;
    json_array_foreach (rows, i, row)
        json_object_update_missing(columns, row);
    if (!json_object_size(columns))
        put_string(columns, "name", "");
    write_row(&page, columns, NULL);
    json_array_foreach (rows, i, row)
        write_row(&page, columns, row);
    json_decref(columns);
    json_decref(rows);
    arena_free(&page.arena);
}
