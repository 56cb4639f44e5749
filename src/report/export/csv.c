#include "report/export/csv.h"

#include <string.h>

#include "report/page/escape.h"
#include "result/flat.h"
#include "result/result.h"

/* Scripts may read columns by position, so those of format 1 keep this order, and any other comes
 * after them all. A name that ends in a dot stands for all the paths under it. */
static const char kernel_order[] =
    "name device params params. status time. work.fp16 work.fp32 work.fp64 work.int work.special "
    "work.global_load_bytes work.global_store_bytes work.local_load_bytes work.local_store_bytes "
    "work.footprint_bytes work.constant_load_bytes work.image_load_bytes work.image_store_bytes "
    "work.atomics work.barriers variants.control.matches variants.control.median_s "
    "variants.control.identical variants.control.spread variants.control.set_aside "
    "variants.memory. variants.global. variants.math. variants.empty. access.model "
    "access.global_load_sectors access.global_store_sectors access.local_load_conflicts "
    "access.local_store_conflicts access.active_lanes access.lanes access.granule_bytes "
    "access.banks access.bank_bytes access.unconfirmed access.global_load_requests "
    "access.global_store_requests access.local_load_requests access.local_load_passes "
    "access.local_store_requests access.local_store_passes access.constant_requests "
    "access.constant_conflicts access.atomic_requests access.atomic_conflicts "
    "access.global_efficiency access.branches access.divergent_branches access.groups "
    "access.sampled_groups access.uncertainty access.sites verdict.bound verdict.level "
    "verdict.reason verdict.gain lines findings notes profile. %s index timed analysed check "
    "check. cost. rates. given. launch. error refused elapsed_s roofline roofline. transfer. "
    "depends_on_data main. launches step. rank slowdown comparison. result";

static const char device_order[] =
    "name vendor driver version c_version extensions features compute_units clock_mhz address_bits "
    "max_group max_local global_bytes max_buffer_bytes local_bytes constant_bytes cache_bytes "
    "cache_line_bytes float_width unified_memory images max_image_width max_image_height svm "
    "timer_resolution_ns type dedicated_local fp16 fp64 platform place icd index";

struct column {
    const char *path;
    double row, place; /* where it was first set, and in that row's order; infinite if in none */
};

struct sheet {
    struct arena arena;
    GArray *columns;
    GHashTable *known; /* their paths */
    GPtrArray *rows;   /* of tables from a path to its field, ready to write */
    const char *order; /* of the last row */
};

static double place_in(const char *order, const char *path)
{
    g_auto(GStrv) names = g_strsplit(order, " ", -1);
    for (int i = 0; names[i]; i++) {
        bool holds = g_str_has_suffix(names[i], ".") && g_str_has_prefix(path, names[i]);
        if (holds && g_str_equal(names[i], "main."))
            return i + place_in(order, path + strlen("main.")) / g_strv_length(names);
        if (holds || g_str_equal(names[i], path))
            return i;
    }
    return INFINITY;
}

static int by_place(const void *a, const void *b)
{
    const struct column *left = a, *right = b;
    double gap = left->row != right->row ? left->row - right->row : left->place - right->place;
    return (gap > 0) - (gap < 0);
}

static void add_row(struct sheet *sheet, const char *order)
{
    g_ptr_array_add(sheet->rows, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free));
    sheet->order = order;
}

static void set_leaf(struct sheet *sheet, struct leaf leaf)
{
    size_t row = sheet->rows->len - 1;
    if (g_hash_table_add(sheet->known, (char *)leaf.path)) {
        double place = place_in(sheet->order, leaf.path);
        struct column column = { leaf.path, isinf(place) ? place : (double)row, place };
        g_array_append_val(sheet->columns, column);
    }
    GString *field = g_string_new(leaf.is_words ? NULL : leaf.text);
    if (leaf.is_words)
        escape_csv(field, or_empty(leaf.text));
    g_hash_table_insert(sheet->rows->pdata[row], (char *)leaf.path, g_string_free(field, FALSE));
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

/* By kind and not by position, so that a column means the same in every row. */
static void set_memory(struct sheet *sheet, const memory_list *memory)
{
    LIST_EACH (total, memory) {
        leaf_list leaves = flatten(&sheet->arena, &memory_total_schema, total, NULL);
        LIST_EACH (leaf, &leaves) {
            leaf->path = arena_printf(&sheet->arena, "memory.%s.%s",
                                      or_empty(WORD(memory_kind, total->kind)), leaf->path);
            if (!leaf->is_words)
                set_leaf(sheet, *leaf);
        }
    }
}

static void add_kernel(struct sheet *sheet, const clroof_result *result,
                       const struct kernel_result *kernel)
{
    const clroof_result *source = overlay_source(result, kernel);
    /* A profile has `launches` earlier than a lab. */
    add_row(sheet, arena_printf(&sheet->arena, kernel_order, kernel->profile ? "launches" : ""));
    set_words(sheet, "name", kernel->name);
    set_words(sheet, "device", result_device_name(source));
    set_record(sheet, &kernel_result_schema, kernel);
    if (kernel->profile)
        set_memory(sheet, &kernel->profile->memory);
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
        add_row(sheet, "");
        set_words(sheet, "device", result_device_name(result));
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
        add_row(sheet, "");
        set_record(sheet, &lab_title_schema, lab);
    }
    for (size_t i = 0; result->list && i < result->list->devices.count; i++) {
        add_row(sheet, device_order);
        set_record(sheet, &listed_device_schema, &result->list->devices.items[i]);
    }
    add_roof(sheet, result);
    LIST_EACH (inner, &result->results)
        add_roof(sheet, inner);
}

/* A NULL `row` is that of the headings. */
static void write_row(GString *out, const GArray *columns, GHashTable *row)
{
    for (size_t i = 0; i < columns->len; i++) {
        const char *path = g_array_index(columns, struct column, i).path;
        g_string_append(out, i ? "," : "");
        if (row)
            g_string_append(out, or_empty(g_hash_table_lookup(row, path)));
        else
            escape_csv(out, path);
    }
    g_string_append_c(out, '\n');
}

char *csv_of(const clroof_result *result)
{
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(struct column));
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    struct sheet sheet = { .columns = columns, .known = known, .rows = rows };
    add_rows(&sheet, result);
    g_array_sort(columns, by_place); /* which is stable */
    GString *out = g_string_new(columns->len ? "" : "name");
    write_row(out, columns, NULL);
    for (size_t i = 0; i < rows->len; i++)
        write_row(out, columns, rows->pdata[i]);
    arena_free(&sheet.arena);
    return g_string_free(out, FALSE);
}
