#include <string.h>

#include "commands.h"

static bool is_shard(const clroof_result *result)
{
    double count = 0;
    return clroof_result_number(result, "sweep.shard_count", &count) &&
           (double)clroof_result_count(result, "sweep.shards") < count;
}

/* The length of the folders that every path starts with. */
static size_t shared_folders(char *const *paths)
{
    size_t length = 0;
    for (size_t at = 0; paths[0][at]; at++) {
        for (char *const *path = paths + 1; *path; path++)
            if ((*path)[at] != paths[0][at])
                return length;
        length = paths[0][at] == '/' ? at + 1 : length;
    }
    return length;
}

/* Each result goes by the part of its path that tells it from the others. */
static clroof_result *overlay(struct task *task, const clroof_result *const *results)
{
    size_t count = task->operand_count, skipped = shared_folders(task->operands);
    g_auto(GStrv) labels = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        labels[i] = g_strdup(task->operands[i] + skipped);
        char *dot = strrchr(labels[i], '.');
        if (dot && dot != labels[i] && strcmp(dot, ".json") == 0)
            *dot = '\0';
    }
    return clroof_overlay(results, (const char *const *)labels, count, &task->error);
}

static int run(struct task *task)
{
    g_autoptr(GPtrArray) results =
        g_ptr_array_new_with_free_func((GDestroyNotify)clroof_result_free);
    bool shards = true;
    for (char **path = task->operands; *path; path++) {
        clroof_result *result = clroof_result_load(*path, &task->error);
        if (!result)
            return report_failure(&task->error);
        g_ptr_array_add(results, result);
        shards = shards && is_shard(result);
    }
    if (results->len == 1)
        return report_result(task, g_ptr_array_steal_index(results, 0));
    const clroof_result *const *inputs = (const clroof_result *const *)results->pdata;
    return report_result(task, shards ? clroof_merge(inputs, results->len, &task->error)
                                      : overlay(task, inputs));
}

static const struct flag report_flags[] = {
    { "source", 0, NULL, "print the kernel annotated line by line" },
    { NULL },
};

const struct command report_command = {
    .name = "report",
    .operands = "RESULT.json...",
    .summary = "Show saved results, overlay several, or merge a sweep's shards.",
    .flags = { report_flags, output_flags },
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};
