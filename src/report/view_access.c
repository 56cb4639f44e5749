/* What a kernel's accesses cost under an architecture's model. */
#include <math.h>

#include "report/views.h"

static bool counts_sectors(const json_t *site)
{
    return same(get_string(site, "space"), "global") && !same(get_string(site, "kind"), "atomic");
}

static bool is_wasteful(const json_t *site)
{
    return get_number(site, "cost") > 1.1 * get_number(site, "ideal");
}

static const char *site_words(struct page *page, const json_t *site)
{
    return say(page, "%s %s%s", get_string(site, "space"), get_string(site, "kind"),
               around(page, " of ", get_string(site, "object"), ""));
}

static const char *cost_words(struct page *page, const json_t *site)
{
    double cost = round(10 * get_number(site, "cost")) / 10;
    double ideal = round(10 * get_number(site, "ideal")) / 10;
    if (!isfinite(cost))
        return "";
    const char *unit = counts_sectors(site) ? cost == 1 ? "sector" : "sectors"
                       : cost == 1          ? "pass"
                                            : "passes";
    return say(page, "%g %s a request%s", cost, unit,
               is_wasteful(site) ? say(page, ", where %g would do", ideal) : "");
}

static void add_totals(struct table *table, const json_t *access)
{
    double requests = sum_of(access, "global_load_requests global_store_requests");
    table_row(table, NULL);
    table_name(table, "Model", get_string(access, "model"));
    table_figure(table, "Load sectors", show_count(get_number(access, "global_load_sectors")));
    table_figure(table, "Store sectors", show_count(get_number(access, "global_store_sectors")));
    table_figure(
        table, "Sectors a request",
        show_number(sum_of(access, "global_load_sectors global_store_sectors") / requests));
    table_figure(table, "Bytes used", show_percent(get_number(access, "global_efficiency")));
    table_figure(table, "Bank conflicts",
                 show_count(sum_of(access, "local_load_conflicts local_store_conflicts")));
    table_figure(table, "Active lanes",
                 show_percent(get_number(access, "active_lanes") / get_number(access, "lanes")));
}

static void show_totals(struct page *page, const json_t *access)
{
    struct table table = { page };
    size_t i;
    const json_t *model;
    json_array_foreach (get(access, "models"), i, model)
        add_totals(&table, model);
    if (!table.first)
        add_totals(&table, access);
    if (!table_end(&table, "Memory accesses"))
        return;
    double doubt = get_number(access, "uncertainty");
    page_caption(page, say(page, "Modelled from a trace, not read from hardware counters%s.%s",
                           doubt > 0 ? say(page, "; sampling adds ±%s", show_percent(doubt).s) : "",
                           around(page, " Unconfirmed in this model: ",
                                  list_words(page, get(access, "unconfirmed"), ", "), ".")));
}

static void show_picture(struct page *page, const json_t *access, const json_t *site, bool open)
{
    struct request request = { get(site, "offsets"),
                               get_integer(site, "bytes"),
                               get_integer(access, "granule_bytes"),
                               get_integer(access, "banks"),
                               get_integer(access, "bank_bytes"),
                               is_wasteful(site) };
    page_fold(page, joined(page, place_words(page, site), ": ", site_words(page, site)),
              cost_words(page, site), open, 0);
    if (page_figure(page, "", counts_sectors(site) ? paint_sectors : paint_banks, &request))
        page_caption(page,
                     say(page, "The worst request that was seen%s.",
                         around(page, ", under the ", get_string(access, "model"), " model")));
    page_unfold(page);
}

void show_accesses(struct page *page, const json_t *kernel, size_t most_pictures)
{
    const json_t *access = get(kernel, "access"), *site;
    show_totals(page, access);
    struct table table = { page };
    size_t i, pictures = 0;
    json_array_foreach (get(access, "sites"), i, site) {
        bool banked = same(get_string(site, "space"), "local") && get_integer(access, "banks") > 0;
        if (page->format == CLROOF_HTML && pictures < most_pictures &&
            json_array_size(get(site, "offsets")) && (banked || counts_sectors(site))) {
            show_picture(page, access, site, pictures++ == 0);
        } else if (is_wasteful(site)) {
            table_row(&table, NULL);
            table_name(&table, "Place", place_words(page, site));
            table_words(&table, "Access", site_words(page, site));
            table_words(&table, "Cost", cost_words(page, site));
        }
    }
    table_end(&table, "");
}
