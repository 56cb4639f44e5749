#include <stdio.h>

#include "commands.h"

static int run(const struct words *words, G_GNUC_UNUSED const clroof_options *options)
{
    clroof_error error;
    g_autofree char *lesson = clroof_explain(words->operands[0], &error);
    if (!lesson)
        return report_failure(&error);
    fputs(lesson, stdout);
    return finish_output(0);
}

const struct command explain_command = {
    .name = "explain",
    .operands = "[RULE]",
    .summary = "Teach a finding's rule, or list the rules.",
    .max_operands = 1,
    .run = run,
};
