#include "flags.h"

#include <stdio.h>
#include <string.h>

#include "output.h"
#include "overwrite.h"
#include "signals.h"

const struct flag output_flags[] = {
    { "json", 0, NULL, "print the result as JSON" },
    { "output", 'o', "FILE", "save as .json .html .svg .csv .md .txt .sarif .xml" },
    { NULL },
};

const struct flag device_flags[] = {
    { "device", 0, "DEVICE", "an index or part of a name (or CLROOF_DEVICE)" },
    { "timeout", 0, "SECONDS", "the longest that one launch may take (20)", ABOVE_ZERO },
    { "quiet", 'q', NULL, "show no progress" },
    { NULL },
};

const struct flag timing_flags[] = {
    { "budget", 0, "SECONDS", "how long to sample while times are not steady", ABOVE_ZERO },
    { "cold", 0, NULL, "empty the caches before each timed launch" },
    { NULL },
};

const struct flag analysis_flags[] = {
    { "no-timing", 0, NULL, "counts and access analysis only" },
    { "model", 0, "MODEL", "an architecture's name, a model file, or all" },
    { "roof", 0, "FILE", "project onto a roof saved on another device" },
    { NULL },
};

const struct flag margin_flags[] = {
    { "margin", 0, "BYTES", "go on if a buffer is overrun by at most this", WHOLE, 1, G_MAXINT32 },
    { NULL },
};

const struct flag target_flags[] = {
    { "target", 0, "NAME", "GPUs to model: names, data files or saved roofs" },
    { NULL },
};

const struct flag launch_flags[] = {
    { "kernel", 'k', "NAME", "the kernel, if the source has several" },
    { "global", 0, "X,Y,Z", "the global size" },
    { "local", 0, "X,Y,Z", "the work-group size (default: the driver's choice)" },
    { "offset", 0, "X,Y,Z", "the global offset" },
    { "arg", 0, "NAME=VALUE", "a scalar's value, or a buffer's size or data" },
    { "define", 'D', "NAME=VALUE", "a macro" },
    { "constant", 0, "ID=VALUE", "a specialisation constant of SPIR-V" },
    { "include", 'I', "FOLDER", "a folder of headers" },
    { "options", 0, "TEXT", "options for the device's compiler" },
    { "flops", 0, "COUNT", "operations, for a kernel that cannot be counted" },
    { "bytes", 0, "COUNT", "bytes moved, likewise" },
    { NULL },
};

const struct flag tolerance_flags[] = {
    { "atol", 0, "X", "accept this absolute difference", ABOVE_ZERO },
    { "rtol", 0, "X", "accept this relative difference", ABOVE_ZERO },
    { "ulps", 0, "N", "accept this many units in the last place", ABOVE_ZERO },
    { "exact", 0, NULL, "accept no difference" },
    { NULL },
};

static bool sets_launch(const struct flag *given)
{
    for (const struct flag *flag = launch_flags; flag->name; flag++)
        if (flag == given)
            return true;
    return strcmp(given->name, "param") == 0 || strcmp(given->name, "where") == 0;
}

static clroof_launch *open_launch(struct task *task, const char *path)
{
    clroof_launch *launch = clroof_launch_open(path, &task->error);
    for (size_t i = 0; launch && i < task->flag_count; i++) {
        const struct given *given = &task->flags[i];
        if (sets_launch(given->flag) &&
            !clroof_launch_set(launch, given->flag->name, given->value, &task->error))
            g_clear_pointer(&launch, clroof_launch_free);
    }
    return launch;
}

/* A program would otherwise be told to save itself as UTF-8, or fail to build. */
static bool is_program(const char *path)
{
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    char start[5] = "";
    bool read = file && fgets(start, sizeof start, file);
    if (file)
        fclose(file);
    return g_str_has_suffix(path, ".py") ||
           (read && (g_str_has_prefix(start, "#!") || g_str_has_prefix(start, "\177ELF")));
}

/* Fails only if none can be opened. */
static bool open_launches(struct task *task)
{
    bool any = false;
    task->launches = g_new(const clroof_launch *, task->operand_count);
    for (char **path = task->operands; *path; path++) {
        const clroof_launch *launch = open_launch(task, *path);
        any |= launch != NULL;
        task->launches[task->launch_count++] =
            launch ? launch : clroof_launch_stand_in(*path, &task->error);
    }
    return any;
}

/* Commas part names, unless they are within that of a file. The list is for g_strfreev(). */
static const char *const *read_targets(const struct task *task)
{
    g_autoptr(GStrvBuilder) targets = g_strv_builder_new();
    g_autofree const char **values = flag_values(task, "target");
    for (const char **value = values; *value; value++) {
        if (strchr(*value, ',') && !g_file_test(*value, G_FILE_TEST_EXISTS)) {
            g_auto(GStrv) names = g_strsplit(*value, ",", 0);
            g_strv_builder_addv(targets, (const char **)names);
        } else {
            g_strv_builder_add(targets, *value);
        }
    }
    return (const char *const *)g_strv_builder_end(targets);
}

int read_shared_flags(struct task *task, const struct command *command)
{
    task->options = (clroof_options){ .device = flag_value(task, "device"),
                                      .timeout_s = flag_number(task, "timeout"),
                                      .budget_s = flag_number(task, "budget"),
                                      .no_timing = flag_value(task, "no-timing") != NULL,
                                      .cold = flag_value(task, "cold") != NULL,
                                      .model = flag_value(task, "model"),
                                      .roof_file = flag_value(task, "roof"),
                                      .emit_dir = flag_value(task, "emit"),
                                      .margin_bytes = (size_t)flag_number(task, "margin"),
                                      .progress = flag_value(task, "quiet") ? NULL : show_progress,
                                      .targets = read_targets(task),
                                      .cancel = task->program ? signals_catch() : NULL };
    clroof_tolerance tolerance = { .absolute = flag_number(task, "atol"),
                                   .relative = flag_number(task, "rtol"),
                                   .ulps = flag_number(task, "ulps"),
                                   .exact = flag_value(task, "exact") != NULL };
    if (tolerance.exact && tolerance.absolute + tolerance.relative + tolerance.ulps > 0)
        return refuse("--exact contradicts --atol, --rtol and --ulps; give one or the other");
    task->tolerance = tolerance;
    g_autofree const char **paths = flag_values(task, "output");
    for (const char **path = paths; *path; path++)
        if (!clroof_can_save(*path, &task->error))
            return refuse("%s", task->error.message);
    bool opens = command->takes_launch && !task->program;
    if (opens && is_program(task->operands[0]))
        return refuse("%s is a program, not a kernel or a launch; try `clroof %s -- PROGRAM`",
                      task->operands[0], command->runs_program ? command->name : "profile");
    if (opens && !open_launches(task))
        return report_failure(&task->error);
    return outputs_spare_inputs(task) ? 0 : EXIT_BAD_INPUT;
}
