/* The command: each known kernel is run, analysed and judged. */
#include "clroof/selftest.h"

#include "base/clock.h"
#include "base/progress.h"
#include "base/text.h"
#include "command/analyze/analyze.h"
#include "command/selftest/anonymous.h"
#include "command/selftest/judge.h"
#include "config.h"
#include "device/roof/roof.h"

/* Nothing is begun after this, so that all ends in about two minutes. */
static const double last_start_s = 105;

struct selftest {
    struct device *device;
    clroof_result *result;
    double start;
};

static bool has_time(const struct selftest *test)
{
    return clock_now() - test->start < last_start_s;
}

static void analyse(struct selftest *test, struct hearing *hearing, struct kernel_result *entry)
{
    struct device *device = test->device;
    struct arena *arena = &test->result->arena;
    const struct known *known = hearing->known;
    clroof_error error;
    g_autoptr(clroof_launch) launch = known_launch(known, hearing->size, device, &error);
    struct analysis_request request = { launch, hearing->roof, .no_what_if = !known->lesson,
                                        .no_check = true,
                                        .budget_s = device_is(device, DEVICE_CPU) ? 2 : 1 };
    if (launch && (device_alive(device) || device_restart(device, &error)) &&
        witness_take(&hearing->witness, known, launch, device, arena, &error)) {
        hearing->busy |= host_is_busy(device);
        hearing->kernel = analyze_launch(device, &request, arena, &error);
    }
    *entry = hearing->kernel ? *hearing->kernel : *kernel_new(arena, "");
    entry->name = known->name;
    if (!hearing->kernel) {
        kernel_set_failure(arena, entry, &error);
        hearing->obstacle = entry->error;
        hearing->excused =
            error.status == CLROOF_SYSTEM || (error.status == CLROOF_TIMEOUT && hearing->busy);
    }
}

/* Adds the kernel's analysis to the result, and returns its checks. */
static self_check_list try_kernel(struct selftest *test, const struct known *known)
{
    clroof_result *result = test->result;
    struct hearing hearing = { known,
                               known_size(known, test->device, result->roof),
                               result->roof,
                               .obstacle = "no time was left",
                               .excused = true,
                               .rewrites = HAVE_REWRITER,
                               .busy = host_is_busy(test->device) };
    if (has_time(test)) {
        progress(device_options(test->device), "trying `%s`", known->name);
        analyse(test, &hearing, LIST_ADD(&result->arena, &result->kernels, { 0 }));
        hearing.busy |= host_is_busy(test->device);
    }
    return judge_hearing(&hearing, &result->arena);
}

/* A passing disturbance must not fail a device. */
static void try_again(struct selftest *test, const struct known *known)
{
    self_check_list *checks = &test->result->selftest->checks;
    bool in_doubt = false, wrong = false;
    LIST_EACH (check, checks) {
        if (check->kernel == known->name) {
            in_doubt |= is_timed(check) && check->outcome != RULING_PASSED &&
                        aspect_ruling(checks, check->aspect) != RULING_PASSED;
            wrong |= !is_timed(check) && check->outcome != RULING_PASSED;
        }
    }
    if (!in_doubt || wrong || !has_time(test) || host_is_busy(test->device))
        return;
    const struct self_check *second = try_kernel(test, known).items;
    LIST_EACH (check, checks)
        if (check->kernel == known->name)
            *check = judge_twice(*check, *second++);
}

static bool names_are_known(const char *const *names, clroof_error *error)
{
    g_autoptr(GString) all = g_string_new("");
    for (const struct known *known = known_kernels; known->name; known++)
        g_string_append_printf(all, " %s", known->name);
    for (; names && *names; names++)
        if (!has_word(all->str, *names))
            return fail(error, CLROOF_INPUT, "the self-test has no kernel `%s`; it has:%s", *names,
                        all->str);
    return true;
}

static void try_all(struct selftest *test, const char *const *names)
{
    clroof_result *result = test->result;
    struct selftest_summary *summary = result->selftest;
    bool cpu = device_is(test->device, DEVICE_CPU);
    for (const struct known *known = known_kernels; known->name; known++) {
        if (names && *names ? !g_strv_contains(names, known->name) : cpu && known->gpu_only)
            continue;
        self_check_list checks = try_kernel(test, known);
        LIST_EACH (check, &checks)
            LIST_ADD(&result->arena, &summary->checks, *check);
    }
    for (const struct known *known = known_kernels; known->name; known++)
        try_again(test, known);
    summary->outcome = selftest_ruling(&summary->checks);
    summary->seconds = clock_now() - test->start;
}

clroof_result *clroof_selftest(const char *const *kernels, const clroof_options *options,
                               clroof_error *error)
{
    clroof_options own = options ? *options : (clroof_options){ 0 };
    own.no_timing = own.cold = false;
    own.model = own.roof_file = own.emit_dir = NULL;
    own.targets = NULL;
    struct selftest test = { .start = clock_now() };
    if (!names_are_known(kernels, error) || !(test.device = device_open(&own, error)))
        return NULL;
    clroof_result *result = test.result = result_new(MADE_BY_SELFTEST);
    struct arena *arena = &result->arena;
    result->device = RECORD_COPY(arena, device_facts, device_facts(test.device));
    result->selftest = RECORD_NEW(arena, selftest_summary);
    if (!(result->roof = roof_obtain(test.device, arena, error)))
        list_printf(arena, &result->notes, "The ceilings could not be measured: %s.",
                    error->message);
    try_all(&test, kernels);
    device_close(test.device);
    clroof_result *anonymous =
        result_anonymous(result, (const char *[]){ g_get_host_name(), g_get_user_name(), NULL });
    clroof_result_free(result);
    return result_unless_cancelled(anonymous, options, error);
}
