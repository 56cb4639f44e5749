#include "report/view/access.h"

#include "report/plot/lanes.h"
#include "report/view/terms.h"

static double sectors_of(const struct access_counts *counts)
{
    return plus(counts->global_load_sectors, counts->global_store_sectors);
}

static double bank_conflicts_of(const struct access_counts *counts)
{
    return plus(counts->local_load_conflicts, counts->local_store_conflicts);
}

/* A mean of counts, to one decimal if it needs one. */
static const char *mean_words(struct page *page, double mean)
{
    return isfinite(mean) ? compose(page, "%g", round(10 * mean) / 10) : "";
}

static const char *lanes_words(struct page *page, const struct access_totals *totals)
{
    return phrase(page, "%s of %s", mean_words(page, totals->counts.active_lanes),
                  as_integer(page, totals->lanes));
}

static const char *conflict_words(struct page *page, const char *kind, double requests,
                                  double conflicts)
{
    return !(requests > 0)    ? ""
           : isnan(conflicts) ? phrase(page, "%s conflicts unknown", kind)
           : conflicts == 0   ? phrase(page, "no %s conflicts", kind)
                              : phrase(page, "~%s %s conflicts", as_count(page, conflicts), kind);
}

const char *access_words(struct page *page, const struct access_summary *access)
{
    const struct access_totals *totals = &access->totals;
    const struct access_counts *counts = &totals->counts;
    double sectors = sectors_of(counts) > 0 ? sectors_of(counts) : NAN;
    /* Where a request of floats cannot fill a sector, a low share would be no fault. */
    bool can_fill = sectors > 0 && 4 * totals->lanes >= totals->granule_bytes;
    double banked =
        totals->banks == 0 ? 0 : plus(counts->local_load_requests, counts->local_store_requests);
    const char *figures = join(
        page, ", ", phrase(page, "~%s lanes active", lanes_words(page, totals)),
        phrase(page, "~%s sectors", as_count(page, sectors)),
        phrase(page, "%s used", as_percent(page, can_fill ? counts->global_efficiency : NAN)),
        conflict_words(page, "bank", banked, bank_conflicts_of(counts)),
        conflict_words(page, "constant", counts->constant_conflicts, counts->constant_conflicts),
        conflict_words(page, "atomic", counts->atomic_requests, counts->atomic_conflicts));
    const char *doubt = as_percent(page, access->uncertainty >= 0.001 ? access->uncertainty : NAN);
    return !*figures ? ""
                     : join(page, "", phrase(page, "%s model: ", totals->model), figures,
                            phrase(page, " (±%s)", doubt),
                            phrase(page, "; unconfirmed in this model: %s",
                                   list_words(page, ", ", &totals->unconfirmed)));
}

static void add_models(struct page *page, const struct access_summary *access)
{
    struct table table = { page, "Under each model" };
    bool doubts = false;
    LIST_EACH (model, &access->models) {
        const struct access_counts *counts = &model->counts;
        table_row(&table, ROW_PLAIN);
        table_name(&table, "model",
                   join(page, " ", model->model, model->unconfirmed.count ? "?" : ""));
        table_figure(&table, "lanes active", lanes_words(page, model));
        table_figure(&table, "granule", as_scaled(page, model->granule_bytes, "B"));
        table_figure(&table, "~sectors", as_count(page, sectors_of(counts)));
        table_figure(&table, "used", as_percent(page, counts->global_efficiency));
        table_figure(&table, "~bank conflicts",
                     model->banks == 0
                         ? "no banks"
                         : either(as_count(page, bank_conflicts_of(counts)), "unknown"));
        doubts |= model->unconfirmed.count > 0;
    }
    table_end(&table);
    page_text(page, TEXT_CAPTION,
              doubts ? "? marks a model with figures that are unconfirmed" : "");
}

static bool counts_sectors(const struct access_site *site)
{
    return site->space == SPACE_GLOBAL && site->kind != ACCESS_ATOMIC;
}

static bool is_wasteful(const struct access_site *site)
{
    return site->cost > 1.1 * site->ideal;
}

static const char *site_words(struct page *page, const struct access_site *site)
{
    struct place place = site->place;
    return join(page, " ",
                phrase(page, "%s:", as_place(page, place.file, place.line, place.column)),
                WORD(space, site->space), WORD(access_kind, site->kind),
                phrase(page, "of %s", site->object));
}

static const char *cost_words(struct page *page, const struct access_site *site)
{
    bool one = round(10 * site->cost) == 10;
    const char *unit = counts_sectors(site) ? one ? "sector" : "sectors" : one ? "pass" : "passes";
    return join(page, ", ", phrase(page, "%s %s a request", mean_words(page, site->cost), unit),
                is_wasteful(site) ? phrase(page, "where %s would do", mean_words(page, site->ideal))
                                  : "");
}

static bool draw_site(struct page *page, const struct access_totals *model,
                      const struct access_site *site, bool open)
{
    struct wiring wiring = { site->offsets, site->bytes,       model->granule_bytes,
                             model->banks,  model->bank_bytes, is_wasteful(site) };
    return page_figure(page,
                       (struct figure){ .heading = site_words(page, site),
                                        .paint = counts_sectors(site)         ? paint_sectors
                                                 : site->space == SPACE_LOCAL ? paint_banks
                                                                              : NULL,
                                        .subject = &wiring,
                                        .caption = "the worst request that was seen",
                                        .fold = &(struct fold){ site_words(page, site),
                                                                cost_words(page, site), open } });
}

void add_accesses(struct page *page, const struct access_summary *access, size_t most_pictures)
{
    add_models(page, access);
    if (!page->detailed || !access->sites.count)
        return;
    page_text(page, TEXT_HEADING, "Memory accesses");
    page_text(page, TEXT_CAPTION,
              phrase(page, "from a trace under the %s model, not from hardware counters",
                     access->totals.model));
    struct table table = { page };
    size_t pictures = 0;
    LIST_EACH (site, &access->sites) {
        if (pictures < most_pictures && draw_site(page, &access->totals, site, !pictures))
            pictures++;
        else if (is_wasteful(site))
            table_entry(&table, site_words(page, site), cost_words(page, site));
    }
    table_end(&table);
}
