#include "report/export/cases.h"

#include "report/view/terms.h"

static struct test_case kernel_case(struct page *page, const clroof_result *source,
                                    const struct kernel_result *kernel)
{
    const struct launch_summary *launch = analysis_of(kernel)->launch;
    struct test_case made = {
        .name = join(page, " on ", kernel_label(page, kernel),
                     either(kernel->target, kernel->device), source->label),
        .file = either(kernel->path, launch ? or_empty(launch->source) : ""),
        .kernel = kernel,
        .fails_on_warnings = source->command == MADE_BY_ANALYZE || kernel->profile,
    };
    if (kernel->status == STATUS_WRONG_OUTPUT)
        made.wrong = either(kernel->error, outcome_of(kernel)->headline);
    else if (kernel->comparison)
        made.wrong = kernel->comparison->regression
                         ? either(kernel->comparison->reason, "a regression")
                         : NULL;
    else if (has_failed(kernel))
        LIST_ADD(&page->arena, &made.obstacles,
                 either(kernel->error, outcome_of(kernel)->headline));
    else if (!kernel->access && made.fails_on_warnings)
        made.skipped =
            either(kernel->profile ? kernel->profile->reason : "", "it was not analysed");
    LIST_EACH (reason, &kernel->unchecked)
        LIST_ADD(&page->arena, &made.obstacles, *reason);
    return made;
}

static void add_program(struct page *page, case_list *cases, const clroof_result *result)
{
    struct kernel_result *program = kernel_new(&page->arena, "");
    struct test_case made = { .kernel = program };
    string_list command = { 0 };
    if (result->application) {
        command = result->application->command;
        program->findings = result->application->findings;
        if (result->application->exit_status > 0)
            list_printf(&page->arena, &made.obstacles, "the program failed with status %.0f",
                        result->application->exit_status);
    } else if (result->check) {
        command = result->check->command;
        made.obstacles = result->check->unchecked;
    }
    if (!command.count)
        return;
    made.name = list_words(page, " ", &command);
    made.file = command.items[0];
    LIST_ADD(&page->arena, cases, made);
}

static struct test_case self_check_case(struct page *page, const struct self_check *check)
{
    const char *words = either(join(page, "; ", check->found, check->reason), "no reason is given");
    return (struct test_case){
        .name = join(page, " of ", WORD(aspect, check->aspect), check->kernel),
        .file = "",
        .kernel = kernel_new(&page->arena, ""),
        .wrong = check->outcome == RULING_FAILED ? words : NULL,
        .skipped = check->outcome == RULING_UNDECIDED ? words : NULL,
    };
}

case_list cases_of(struct page *page, const clroof_result *result)
{
    case_list cases = { 0 };
    /* Its kernels have their faults on purpose. */
    if (result->selftest) {
        LIST_EACH (check, &result->selftest->checks)
            LIST_ADD(&page->arena, &cases, self_check_case(page, check));
        return cases;
    }
    LIST_EACH (kernel, &result->kernels)
        LIST_ADD(&page->arena, &cases, kernel_case(page, overlay_source(result, kernel), kernel));
    add_program(page, &cases, result);
    LIST_EACH (inner, &result->results)
        add_program(page, &cases, inner);
    return cases;
}
