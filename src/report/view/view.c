#include "report/view/view.h"

#include "report/plot/canvas.h"
#include "report/view/analyze.h"
#include "report/view/check.h"
#include "report/view/compare.h"
#include "report/view/devices.h"
#include "report/view/fix.h"
#include "report/view/kernel.h"
#include "report/view/lab.h"
#include "report/view/overlay.h"
#include "report/view/pictures.h"
#include "report/view/profile.h"
#include "report/view/roof.h"
#include "report/view/selftest.h"
#include "report/view/sweep.h"
#include "report/view/targets.h"
#include "report/view/terms.h"
#include "report/view/verify.h"

static const struct view *const views[] = {
    [MADE_BY_UNKNOWN] = &analyze_view, [MADE_BY_ANALYZE] = &analyze_view,
    [MADE_BY_CHECK] = &check_view,     [MADE_BY_COMPARE] = &compare_view,
    [MADE_BY_DEVICES] = &devices_view, [MADE_BY_LAB] = &lab_view,
    [MADE_BY_PROFILE] = &profile_view, [MADE_BY_REPORT] = &overlay_view,
    [MADE_BY_ROOF] = &roof_view,       [MADE_BY_SWEEP] = &sweep_view,
    [MADE_BY_VERIFY] = &verify_view,   [MADE_BY_FIX] = &fix_view,
    [MADE_BY_TARGETS] = &targets_view, [MADE_BY_SELFTEST] = &selftest_view,
};

/* Whether there is more to show than a table's row holds. */
static bool is_analysed(const struct kernel_result *kernel)
{
    const struct kernel_result *analysis = analysis_of(kernel);
    return analysis->lines.count || analysis->roofline || kernel->findings.count ||
           kernel->notes.count || has_text(kernel->error);
}

/* Winners come first and failures last, so that the right ones are left out of a long sweep. */
static void choose_sections(struct page *page, const clroof_result *result)
{
    for (int pass = 0; pass < 3; pass++) {
        LIST_EACH (kernel, &result->kernels) {
            int turn = kernel->row.rank == RANK_BEST ? 0 : has_failed(kernel) ? 2 : 1;
            if (turn == pass && is_analysed(kernel) &&
                page->sections.count < page->layout->most_sections)
                LIST_ADD(&page->arena, &page->sections, kernel);
        }
    }
}

/* Kernels of several targets share no roof, so each is drawn in its section. NULL for the rest. */
static const clroof_result *under_own_roof(struct page *page, const clroof_result *result,
                                           const struct kernel_result *kernel)
{
    const struct target *target = target_named(&result->targets, kernel->target);
    if (!target || (result->roof && result->roof->projected))
        return NULL;
    clroof_result *part = RECORD_NEW(&page->arena, clroof_result);
    part->roof = target->roof;
    LIST_ADD(&page->arena, &part->targets, *target);
    LIST_ADD(&page->arena, &part->kernels, *kernel);
    return part;
}

static void add_section(struct page *page, const clroof_result *result,
                        const struct kernel_result *kernel)
{
    const clroof_result *source = overlay_source(result, kernel);
    const char *label = kernel_label(page, kernel);
    const char *remark = join(page, " · ", kernel->target, time_words(page, kernel),
                              outcome_of(kernel)->brief, kernel->device, source->label);
    size_t section = page_section(page, kernel);
    page_fold(page, (struct fold){ label, remark, section == 1, section });
    page_title(page, (struct title){ label, device_words(page, source, kernel),
                                     shape_words(page, analysis_of(kernel)->launch) });
    add_kernel(page, under_own_roof(page, source, kernel), kernel);
    page_unfold(page);
}

void show_summary(struct page *page, const clroof_result *result)
{
    const struct view *view = views[result->command];
    view->show(page, result);
    /* The notes of a roof and of a lab say so already. */
    if (result->roof && result->roof->busy && view != &roof_view && view != &lab_view)
        page_note(page, "note",
                  "The roof was measured beside other programs, so shares of it may be too high.");
    add_notes(page, "note", &result->notes);
    if (result->device)
        page_note(page, "note",
                  phrase(page, "No GPU was found, and %s.",
                         list_words(page, "; ", &result->device->instead_of)));
}

void show_result(struct page *page, const clroof_result *result)
{
    const struct view *view = views[result->command];
    bool alone = view == &analyze_view && result->kernels.count == 1;
    bool side_by_side = view == &analyze_view && result->targets.count > 1;
    if (side_by_side ? page->detailed || page->source
                     : !alone && (view->sections == SECTIONS_ALWAYS ||
                                  (view->sections == SECTIONS_IN_DETAIL && page->detailed)))
        choose_sections(page, result);
    show_summary(page, result);
    page_text(page, TEXT_HEADING, page->sections.count ? "Kernels in detail" : "");
    LIST_EACH (kernel, &result->kernels)
        if (page_section(page, kernel))
            add_section(page, result, kernel);
    if (view->close && !page->detailed)
        view->close(page, result);
}

static void paint_apology(struct canvas *canvas, const void *subject)
{
    draw_text(canvas, 0, 10, ANCHOR_START, "", subject);
    canvas->height = 20;
}

void draw_result(struct page *page, const clroof_result *result, bool prefer_roofline)
{
    const struct view *view = views[result->command];
    if (!(prefer_roofline && draw_roofline(page, result)) &&
        !(view->draw && view->draw(page, result)) && !draw_roofline(page, result) &&
        !draw_times(page, result))
        page_figure(page, (struct figure){ "Nothing to plot", paint_apology,
                                           "This result has no times or ceilings to plot." });
}
