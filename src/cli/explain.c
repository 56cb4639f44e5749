#include <stdio.h>

#include "commands.h"

static int run(struct task *task)
{
    g_autofree char *lesson = clroof_explain(task->operands[0], &task->error);
    if (!lesson)
        return report_failure(&task->error);
    fputs(lesson, stdout);
    return 0;
}

const struct command explain_command = {
    .name = "explain",
    .operands = "[RULE | VERDICT]",
    .summary = "Teach a verdict, or a name that a report gives in brackets.",
    .max_operands = 1,
    .run = run,
};
