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
static clroof_result *overlay(const struct words *words, const clroof_result *const *results,
                              clroof_error *error)
{
    size_t count = words->operand_count, skipped = shared_folders(words->operands);
    g_auto(GStrv) labels = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        labels[i] = g_strdup(words->operands[i] + skipped);
        char *dot = strrchr(labels[i], '.');
        if (dot && dot != labels[i] && strcmp(dot, ".json") == 0)
            *dot = '\0';
    }
    return clroof_overlay(results, (const char *const *)labels, count, error);
}

static int run(const struct words *words, G_GNUC_UNUSED const clroof_options *options)
{
    clroof_error error;
    g_autoptr(GPtrArray) results =
        g_ptr_array_new_with_free_func((GDestroyNotify)clroof_result_free);
    bool shards = true;
    for (char **path = words->operands; *path; path++) {
        clroof_result *result = clroof_result_load(*path, &error);
        if (!result)
            return report_failure(&error);
        g_ptr_array_add(results, result);
        shards = shards && is_shard(result);
    }
    const clroof_result *const *inputs = (const clroof_result *const *)results->pdata;
    if (results->len == 1)
        return report_result(words, inputs[0], &error);
    g_autoptr(clroof_result) joined =
        shards ? clroof_merge(inputs, results->len, &error) : overlay(words, inputs, &error);
    return report_result(words, joined, &error);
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
