#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "clroof/merge.h"
#include "clroof/overlay.h"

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
    char **labels = calloc(count, sizeof *labels);
    for (size_t i = 0; labels && i < count; i++) {
        const char *name = words->operands[i] + skipped, *dot = strrchr(name, '.');
        bool json = dot && dot != name && strcmp(dot, ".json") == 0;
        labels[i] = strndup(name, json ? (size_t)(dot - name) : strlen(name));
    }
    clroof_result *joined = clroof_overlay(results, (const char *const *)labels, count, error);
    for (size_t i = 0; labels && i < count; i++)
        free(labels[i]);
    free(labels);
    return joined;
}

static int report(const struct words *words, clroof_result **results)
{
    clroof_error error;
    size_t count = words->operand_count;
    bool shards = true;
    for (size_t i = 0; i < count; i++) {
        results[i] = clroof_result_load(words->operands[i], &error);
        if (!results[i])
            return report_failure(&error);
        shards = shards && is_shard(results[i]);
    }
    if (count == 1)
        return report_result(words, results[0], &error);
    const clroof_result *const *inputs = (const clroof_result *const *)results;
    clroof_result *joined =
        shards ? clroof_merge(inputs, count, &error) : overlay(words, inputs, &error);
    int status = report_result(words, joined, &error);
    clroof_result_free(joined);
    return status;
}

static int run(const struct words *words)
{
    clroof_result **results = calloc(words->operand_count, sizeof(clroof_result *));
    if (!results) {
        complain("out of memory");
        return EXIT_BAD_INPUT;
    }
    int status = report(words, results);
    for (size_t i = 0; i < words->operand_count; i++)
        clroof_result_free(results[i]);
    free(results);
    return status;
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
