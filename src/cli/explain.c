#include "clroof/explain.h"

#include <stdio.h>
#include <stdlib.h>

#include "cli.h"

static int run(const struct words *words)
{
    clroof_error error;
    char *lesson = clroof_explain(words->operands[0], &error);
    if (!lesson)
        return report_failure(&error);
    bool written = (fputs(lesson, stdout) >= 0 && fflush(stdout) == 0) ||
                   complain("cannot write to standard output");
    free(lesson);
    return written ? 0 : EXIT_BAD_INPUT;
}

const struct command explain_command = {
    .name = "explain",
    .operands = "[RULE]",
    .summary = "Teach a finding's rule, or list the rules.",
    .max_operands = 1,
    .run = run,
};
