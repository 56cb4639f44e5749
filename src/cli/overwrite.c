#include "overwrite.h"

#include <string.h>

#include "output.h"

static bool saves_file(const struct flag *flag)
{
    return g_strv_contains((const char *[]){ "output", "t4", "trace", NULL }, flag->name);
}

/* A word names a file as a whole, after a `=`, or between commas. */
static bool word_names(const char *word, const char *path)
{
    g_auto(GStrv) parts = g_strsplit_set(word, "=,", -1);
    const char *value = strchr(word, '=');
    bool named = clroof_same_file(word, path) || (value && clroof_same_file(value + 1, path));
    for (char **part = parts; !named && *part; part++)
        named = clroof_same_file(*part, path);
    return named;
}

/* Whether `file` is a launch file that is, or reads, the file at `path`. */
static bool launch_file_reads(const char *file, const char *path)
{
    bool may_be = g_str_has_suffix(file, ".json") && g_file_test(file, G_FILE_TEST_IS_REGULAR);
    clroof_launch *launch = may_be ? clroof_launch_open(file, &(clroof_error){ 0 }) : NULL;
    bool reads = launch && clroof_launch_reads(launch, path);
    clroof_launch_free(launch);
    return reads;
}

/* Every word is taken for a path, so that no flag can be forgotten, and a program's inputs are safe
 * too. Returns what else the file is, for g_free(); or NULL. */
static char *other_use(const struct task *task, const struct given *output)
{
    const char *path = output->value;
    for (size_t i = 0; i < task->operand_count; i++)
        if (word_names(task->operands[i], path))
            return g_strdup(task->program ? "a file that the program is given" : "an input");
    for (const struct given *given = task->flags; given < task->flags + task->flag_count; given++)
        if (given->flag != output->flag && word_names(given->value, path))
            return g_strdup_printf("the file of --%s", given->flag->name);
    for (size_t i = 0; i < task->launch_count; i++)
        if (clroof_launch_reads(task->launches[i], path))
            return g_strdup_printf("a file that %s reads", task->operands[i]);
    const char *reference = flag_value(task, "reference");
    if (reference && launch_file_reads(reference, path))
        return g_strdup_printf("a file that %s reads", reference);
    /* A kernel's launch file tends to have the very name that one would give its result. */
    return launch_file_reads(path, path) ? g_strdup("a launch file") : NULL;
}

bool outputs_spare_inputs(const struct task *task)
{
    for (const struct given *given = task->flags; given < task->flags + task->flag_count; given++) {
        g_autofree char *use = saves_file(given->flag) ? other_use(task, given) : NULL;
        if (use)
            return complain("--%s %s would overwrite %s; give another name", given->flag->name,
                            given->value, use);
    }
    return true;
}
