#include "report/view/selftest.h"

#include "base/text.h"
#include "report/page/table.h"
#include "report/page/words.h"

static const struct {
    const char *label, *claim; /* the claim stands for checks that all say the same */
} aspects[ASPECT_END] = {
    [ASPECT_OUTPUT] = { "output", "the untouched kernels give the known values" },
    [ASPECT_CLOCK] = { "clock" },
    [ASPECT_CEILINGS] = { "ceilings" },
    [ASPECT_CONTROL_OUTPUT] = { "control's output", "the kernel's, bit for bit" },
    [ASPECT_CONTROL_TIME] = { "control's time" },
    [ASPECT_COUNTS] = { "counts", "operations, bytes and barriers are exact" },
    [ASPECT_VERDICTS] = { "verdicts" },
    [ASPECT_GAINS] = { "gains" },
};

static const struct {
    const char *word;
    enum tone tone;
} rulings[] = {
    [RULING_NONE] = { "", TONE_PLAIN },
    [RULING_PASSED] = { "passed", TONE_GOOD },
    [RULING_UNDECIDED] = { "cannot tell", TONE_WARN },
    [RULING_FAILED] = { "FAILED", TONE_BAD },
};

static const char *aspects_ruled(struct page *page, const self_check_list *checks,
                                 enum ruling ruling)
{
    string_list labels = { 0 };
    for (int aspect = 0; aspect < ASPECT_END; aspect++)
        if (aspect_ruling(checks, aspect) == ruling)
            LIST_ADD(&page->arena, &labels, aspects[aspect].label);
    return list_words(page, ", ", &labels);
}

static void add_outcome(struct page *page, const struct selftest_summary *summary)
{
    size_t passed = 0;
    LIST_EACH (check, &summary->checks)
        passed += check->outcome == RULING_PASSED;
    const char *which = summary->outcome == RULING_PASSED
                            ? ""
                            : aspects_ruled(page, &summary->checks, summary->outcome);
    page_banner(page,
                (struct banner){
                    rulings[summary->outcome].tone, as_time(page, summary->seconds),
                    join(page, ": ", rulings[summary->outcome].word, which),
                    compose(page, "%zu of %zu checks passed", passed, summary->checks.count) });
}

static void add_aspect(struct table *table, const self_check_list *checks, enum aspect aspect)
{
    struct page *page = table->page;
    enum ruling ruling = aspect_ruling(checks, aspect);
    if (ruling == RULING_NONE)
        return;
    size_t count = 0;
    string_list passed = { 0 };
    LIST_EACH (check, checks) {
        count += check->aspect == aspect;
        if (check->aspect == aspect && check->outcome == RULING_PASSED)
            LIST_ADD(&page->arena, &passed,
                     join(page, " ", aspect == ASPECT_CLOCK ? "" : check->kernel, check->found));
    }
    table_row(table, ROW_PLAIN);
    table_label(table, "", aspects[aspect].label);
    table_badge(table, "", rulings[ruling].word, rulings[ruling].tone);
    table_figure(table, "", compose(page, "%zu/%zu", passed.count, count));
    table_words(table, "",
                !aspects[aspect].claim  ? list_words(page, "; ", &passed)
                : passed.count == count ? aspects[aspect].claim
                                        : "");
}

/* One obstacle stops many checks, and is told once. */
static void add_doubts(struct page *page, const self_check_list *checks, enum ruling ruling)
{
    string_list told = { 0 };
    LIST_EACH (check, checks) {
        const char *words = join(page, "; ", check->found, check->reason);
        if (check->outcome != ruling || list_holds(&told, words))
            continue;
        LIST_ADD(&page->arena, &told, words);
        const char *subject =
            phrase(page, "%s of `%s`", aspects[check->aspect].label, check->kernel);
        page_note(page, ruling == RULING_FAILED ? "failed" : "unsure",
                  join(page, ": ", subject, words));
    }
}

static void show_selftest(struct page *page, const clroof_result *result)
{
    const struct selftest_summary *summary = result->selftest;
    page_title(page, (struct title){
                         "selftest", result_device_name(result),
                         result->device ? phrase(page, "driver %s", result->device->driver) : "" });
    if (!summary)
        return;
    add_outcome(page, summary);
    struct table table = { page };
    for (int aspect = 0; aspect < ASPECT_END; aspect++)
        add_aspect(&table, &summary->checks, aspect);
    table_end(&table);
    add_doubts(page, &summary->checks, RULING_FAILED);
    add_doubts(page, &summary->checks, RULING_UNDECIDED);
    if (summary->outcome == RULING_FAILED)
        page_note(page, "help",
                  "do not rely on what failed. Please report it, with the file that "
                  "`clroof selftest -o selftest.json` saves");
    else if (summary->outcome == RULING_UNDECIDED)
        page_note(page, "help", "run it again while nothing else uses the machine");
}

const struct view selftest_view = { show_selftest };
