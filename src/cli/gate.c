#include "gate.h"

#include "output.h"

const struct flag gate_flags[] = {
    { "fail-on", 0, "RULE", "exit 1 on such a finding, or on all; may be repeated" },
    { NULL },
};

/* The string under `key` in an item of a list; "" if there is none. */
static const char *string_in(const clroof_result *result, const char *list, size_t index,
                             const char *key)
{
    g_autofree char *path = g_strdup_printf("%s.%zu.%s", list, index, key);
    const char *string = clroof_result_string(result, path);
    return string ? string : "";
}

static bool is_all(const char *rule)
{
    return g_str_equal(rule, "all");
}

/* An analysis finds these only by chance, so a gate on one would pass a wrong kernel. */
static const char *const rules_of_check[] = {
    "race",
    "divergent-barrier",
    "uninitialised",
    "out-of-bounds",
    "misaligned-pointer",
    "unawaited-copy",
    "read-only-write",
    "bad-operand",
    NULL,
};

static const char *const rules_of_profile[] = {
    "repeated-upload", "small-transfers", "slow-transfers", "short-kernels",
    "frequent-waits",  "repeated-build",  "slow-builds",    NULL,
};

bool gate_open(struct task *task)
{
    g_autofree const char **rules = flag_values(task, "fail-on");
    for (const char **rule = rules; *rule; rule++) {
        if (g_strv_contains(rules_of_check, *rule))
            return complain("--fail-on %s: only `clroof check` looks for that", *rule);
        if (!task->program && g_strv_contains(rules_of_profile, *rule))
            return complain("--fail-on %s: only `clroof profile` looks for that", *rule);
        if (!is_all(*rule) && !clroof_rule_exists(*rule, &task->error))
            return complain("%s", task->error.message);
    }
    return true;
}

/* `all` passes over notes, and over an application's findings, which have no severity: they follow
 * the machine's load, and no comment can accept them. */
static bool findings_pass(const clroof_result *result, const char *list, const char *owner,
                          const char *rule)
{
    for (size_t i = 0; i < clroof_result_count(result, list); i++) {
        const char *found = string_in(result, list, i, "rule");
        const char *severity = string_in(result, list, i, "severity");
        bool meant =
            is_all(rule) ? *severity && !g_str_equal(severity, "note") : g_str_equal(found, rule);
        if (meant && !*string_in(result, list, i, "accepted"))
            return complain("--fail-on %s: %s has such a finding [%s]", rule, owner, found);
    }
    return true;
}

/* A kernel that could not be examined must not pass. One that `profile` did not choose may. */
static bool kernel_passes(const clroof_result *result, size_t index, const char *rule)
{
    g_autofree char *owner = g_strdup_printf("`%s`", string_in(result, "kernels", index, "name"));
    g_autofree char *findings = g_strdup_printf("kernels.%zu.findings", index);
    g_autofree char *analysed = g_strdup_printf("kernels.%zu.profile.analysed", index);
    double chosen = 1;
    if (!*string_in(result, "kernels", index, "profile.reason"))
        clroof_result_number(result, analysed, &chosen);
    if (chosen != 0 && !*string_in(result, "kernels", index, "access.model"))
        return complain("--fail-on %s: the accesses of %s could not be analysed", rule, owner);
    return findings_pass(result, findings, owner, rule);
}

static bool passes(const clroof_result *result, const char *rule)
{
    size_t count = clroof_result_count(result, "kernels");
    bool passed = count ? findings_pass(result, "application.findings", "the program", rule)
                        : complain("--fail-on %s: no kernel was seen", rule);
    for (size_t i = 0; i < count; i++)
        passed &= kernel_passes(result, i, rule);
    return passed;
}

int gate_status(const struct task *task)
{
    g_autofree const char **rules = flag_values(task, "fail-on");
    for (const char **rule = rules; *rule; rule++)
        if (!passes(task->result, *rule))
            return EXIT_CHECK_FAILED;
    return failure_status(task->result);
}

bool errors_stand(const clroof_result *result, size_t kernel)
{
    g_autofree char *list = g_strdup_printf("kernels.%zu.findings", kernel);
    for (size_t i = 0; i < clroof_result_count(result, list); i++)
        if (g_str_equal(string_in(result, list, i, "severity"), "error") &&
            !*string_in(result, list, i, "accepted"))
            return true;
    return false;
}

int failure_status(const clroof_result *result)
{
    int status = 0;
    for (size_t i = 0; i < clroof_result_count(result, "kernels"); i++) {
        const char *word = string_in(result, "kernels", i, "status");
        if (g_str_equal(word, "input") || g_str_equal(word, "compile"))
            return EXIT_BAD_INPUT;
        if (!g_str_equal(word, "ok"))
            status = EXIT_DEVICE_FAILED;
    }
    return status;
}
