/* The totals of the access analysis. Only what the kernel does is shown. */
#include <math.h>

#include "base/units.h"
#include "report/terminal.h"

static double both(const json_t *access, const char *loads, const char *stores)
{
    return get_number(access, loads) + get_number(access, stores);
}

static void add_conflicts(struct text *line, const char *kind, double requests, double conflicts)
{
    if (!(requests > 0))
        return;
    if (isnan(conflicts))
        text_printf(line, ", %s conflicts unknown", kind);
    else if (conflicts == 0)
        text_printf(line, ", no %s conflicts", kind);
    else
        text_printf(line, ", ~%s %s conflicts", show_count(conflicts).s, kind);
}

static void show_totals(struct text *out, const json_t *access)
{
    struct text line = { 0 };
    double sectors = both(access, "global_load_sectors", "global_store_sectors");
    text_printf(&line, "%s model: ~%.3g of %s lanes active", get_string(access, "model"),
                get_number(access, "active_lanes"), show_count(get_number(access, "lanes")).s);
    if (sectors > 0)
        text_printf(&line, ", ~%s sectors", show_count(sectors).s);
    /* Where a request of floats cannot fill a sector, a low share would be no fault. */
    if (sectors > 0 && 4 * get_number(access, "lanes") >= get_number(access, "granule_bytes"))
        text_printf(&line, ", %s used", show_percent(get_number(access, "global_efficiency")).s);
    if (get_number(access, "banks") != 0)
        add_conflicts(&line, "bank", both(access, "local_load_requests", "local_store_requests"),
                      both(access, "local_load_conflicts", "local_store_conflicts"));
    if (get_number(access, "constant_conflicts") > 0)
        add_conflicts(&line, "constant", 1, get_number(access, "constant_conflicts"));
    add_conflicts(&line, "atomic", get_number(access, "atomic_requests"),
                  get_number(access, "atomic_conflicts"));
    if (get_number(access, "uncertainty") >= 0.001)
        text_printf(&line, " (+-%s)", show_percent(get_number(access, "uncertainty")).s);
    size_t i;
    const json_t *doubt;
    json_array_foreach (get(access, "unconfirmed"), i, doubt)
        text_printf(&line, "%s%s",
                    i ? ", " : "; unconfirmed in this model: ", get_string(doubt, ""));
    terminal_paragraph(out, "  access        ", text_view(&line));
    text_free(&line);
}

static void show_models(struct text *out, const json_t *models, const clroof_style *style)
{
    text_add(out, "\n");
    terminal_strong(out, "  model        lanes active  granule   ~sectors  used  ~bank conflicts",
                    style);
    text_add(out, "\n");
    bool doubts = false;
    size_t i;
    const json_t *model;
    json_array_foreach (models, i, model) {
        bool doubtful = json_array_size(get(model, "unconfirmed")) > 0;
        double conflicts = both(model, "local_load_conflicts", "local_store_conflicts");
        double used = get_number(model, "global_efficiency");
        struct text row = { 0 };
        text_printf(&row, "  %-11s%c %5.3g of %-3s %8s %10s %5s %16s", get_string(model, "model"),
                    doubtful ? '?' : ' ', get_number(model, "active_lanes"),
                    show_count(get_number(model, "lanes")).s,
                    show_scaled(get_number(model, "granule_bytes"), "B").s,
                    show_count(both(model, "global_load_sectors", "global_store_sectors")).s,
                    isnan(used) ? "" : show_percent(used).s,
                    get_number(model, "banks") == 0 ? "no banks" : show_count(conflicts).s);
        terminal_plain(out, text_view(&row));
        text_add(out, "\n");
        text_free(&row);
        doubts |= doubtful;
    }
    if (doubts)
        text_add(out, "  ? some of this model's figures are unconfirmed\n");
}

void text_access(struct text *out, const json_t *kernel, const clroof_style *style)
{
    const json_t *access = get(kernel, "access");
    if (!*get_string(access, "model") || isnan(get_number(access, "active_lanes")))
        return;
    show_totals(out, access);
    if (json_array_size(get(access, "models")))
        show_models(out, get(access, "models"), style);
}
