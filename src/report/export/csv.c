#include "report/export/csv.h"

#include <string.h>

#include "report/page/escape.h"
#include "result/flat.h"
#include "result/overlay.h"

struct sheet {
    struct arena arena;
    string_list columns; /* in the order in which they were first set */
    GHashTable *known;   /* the same, as a set */
    GPtrArray *rows;     /* of tables from a column to its field, ready to write */
};

static void add_row(struct sheet *sheet)
{
    g_ptr_array_add(sheet->rows, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free));
}

static void set_leaf(struct sheet *sheet, struct leaf leaf)
{
    if (g_hash_table_add(sheet->known, (char *)leaf.path))
        LIST_ADD(&sheet->arena, &sheet->columns, leaf.path);
    GString *field = g_string_new(leaf.is_words ? NULL : leaf.text);
    if (leaf.is_words)
        escape_csv(field, or_empty(leaf.text));
    g_hash_table_insert(sheet->rows->pdata[sheet->rows->len - 1], (char *)leaf.path,
                        g_string_free(field, FALSE));
}

static void set_words(struct sheet *sheet, const char *column, const char *words)
{
    set_leaf(sheet, (struct leaf){ column, words, true });
}

/* Other lists, the samples and the verdict's facts are details that no row has room for. */
static void set_record(struct sheet *sheet, const struct schema *schema, const void *record)
{
    leaf_list leaves = flatten(&sheet->arena, schema, record, "roofline.levels");
    LIST_EACH (leaf, &leaves)
        if (!g_str_has_suffix(leaf->path, ".samples_s") && !strstr(leaf->path, "verdict.facts"))
            set_leaf(sheet, *leaf);
}

static void add_kernel(struct sheet *sheet, const clroof_result *result,
                       const struct kernel_result *kernel)
{
    const clroof_result *source = overlay_source(result, kernel);
    add_row(sheet);
    set_words(sheet, "name", kernel->name);
    set_words(sheet, "device", source->device ? source->device->name : "");
    set_record(sheet, &kernel_result_schema, kernel);
    g_autoptr(GString) rules = g_string_new(NULL);
    LIST_EACH (finding, &kernel->findings)
        g_string_append_printf(rules, "%s%s", rules->len ? " " : "", or_empty(finding->rule));
    if (kernel->findings.count)
        set_words(sheet, "findings", rules->str);
    if (source != result)
        set_words(sheet, "result", source->label);
}

static void add_roof(struct sheet *sheet, const clroof_result *result)
{
    if (!result->roof)
        return;
    leaf_list figures = flatten(&sheet->arena, &roof_schema, result->roof, NULL);
    LIST_EACH (figure, &figures) {
        add_row(sheet);
        set_words(sheet, "device", result->device ? result->device->name : "");
        set_words(sheet, "figure", figure->path);
        set_leaf(sheet, (struct leaf){ "value", figure->text, figure->is_words });
        if (result->label)
            set_words(sheet, "result", result->label);
    }
}

static void add_rows(struct sheet *sheet, const clroof_result *result)
{
    LIST_EACH (kernel, &result->kernels)
        add_kernel(sheet, result, kernel);
    if (result->kernels.count)
        return;
    LIST_EACH (lab, &result->lab.labs) {
        add_row(sheet);
        set_record(sheet, &lab_title_schema, lab);
    }
    for (size_t i = 0; result->list && i < result->list->devices.count; i++) {
        add_row(sheet);
        set_record(sheet, &listed_device_schema, &result->list->devices.items[i]);
    }
    add_roof(sheet, result);
    LIST_EACH (inner, &result->results)
        add_roof(sheet, inner);
}

/* A NULL `row` is that of the headings. */
static void write_row(GString *out, const string_list *columns, GHashTable *row)
{
    LIST_EACH (column, columns) {
        g_string_append(out, column == columns->items ? "" : ",");
        if (row)
            g_string_append(out, or_empty(g_hash_table_lookup(row, *column)));
        else
            escape_csv(out, *column);
    }
    g_string_append_c(out, '\n');
}

char *csv_of(const clroof_result *result)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    struct sheet sheet = { .known = known, .rows = rows };
    add_rows(&sheet, result);
    GString *out = g_string_new(sheet.columns.count ? "" : "name");
    write_row(out, &sheet.columns, NULL);
    for (size_t i = 0; i < rows->len; i++)
        write_row(out, &sheet.columns, rows->pdata[i]);
    arena_free(&sheet.arena);
    return g_string_free(out, FALSE);
}
