#include "report/view/findings.h"

#include <string.h>

#include "report/view/terms.h"

static const char *gain_words(struct page *page, const struct finding *finding)
{
    if (finding->speedup >= LEAST_GAIN)
        return phrase(page, "%s faster if fixed", as_ratio(page, finding->speedup));
    return finding->severity == SEVERITY_NOTE ? "costs nothing here" : "";
}

struct diagnostic diagnostic_of(struct page *page, const struct kernel_result *kernel,
                                const struct finding *finding)
{
    const struct kernel_result *analysis = analysis_of(kernel);
    struct place place = finding->place;
    const char *code = source_from_line(&analysis->sources, place.file, place.line);
    /* A lone model is named with the totals, which a short report has close by. */
    bool name_models = page->detailed || (analysis->access && analysis->access->models.count);
    return (struct diagnostic){
        .harmless = finding->severity == SEVERITY_NOTE,
        .file = place.file,
        .line = MAX(place.line, 0),
        .column = MAX(place.column, 0),
        .code = compose(page, "%.*s", (int)strcspn(code, "\n"), code),
        .rule = finding->rule,
        .message = finding->message,
        .models = name_models ? list_words(page, ", ", &finding->models) : "",
        .help = finding->help,
        .notes = finding->notes,
        .gain = gain_words(page, finding),
    };
}

void add_findings(struct page *page, const struct kernel_result *kernel)
{
    page_text(page, TEXT_HEADING, kernel->findings.count ? "Findings" : "");
    LIST_EACH (finding, &kernel->findings) {
        struct diagnostic diagnostic = diagnostic_of(page, kernel, finding);
        page_diagnostic(page, &diagnostic);
    }
}
