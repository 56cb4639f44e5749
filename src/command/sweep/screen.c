#include "command/sweep/screen.h"

#include <inttypes.h>

#include "base/cancel.h"
#include "base/clock.h"
#include "base/headroom.h"
#include "base/progress.h"
#include "command/sweep/journal.h"
#include "command/sweep/reference.h"
#include "command/sweep/rows.h"

enum { DEFAULT_RUNNERS = 8, MAX_RUNNERS = 64, RUNNER_BYTES = 512 << 20, KEPT_REFERENCES = 64 };

enum stage { STAGE_NEW, STAGE_LOADED, STAGE_CHECKED, STAGE_FAILED };

/* One configuration in one runner. While jobs overlap, each changes only what it points to here. */
struct job {
    const struct screen *screen;
    struct runner *runner;
    struct kernel_result *kernel;
    clroof_launch *launch;
    const struct outputs *expected;
    enum stage stage;
    bool crowded;  /* its arguments are too large for every runner to hold their like at once */
    double busy_s; /* in its first launch, if that overlapped others */
    struct arena arena;
};

struct screen {
    struct sweep *sweep;
    struct references references;
    struct runner *runners[MAX_RUNNERS]; /* the first is the sweep's own */
    size_t runner_count;
    struct job jobs[MAX_RUNNERS]; /* of this round */
    size_t job_count;
};

/* The first job runs on the calling thread, and so does any that cannot have its own. */
static void run_jobs(struct job *jobs, size_t count, GThreadFunc work)
{
    GThread *threads[MAX_RUNNERS] = { NULL };
    for (size_t i = 1; i < count; i++)
        threads[i] = g_thread_try_new(NULL, work, &jobs[i], NULL);
    for (size_t i = 0; i < count; i++)
        if (threads[i])
            g_thread_join(threads[i]);
        else
            work(&jobs[i]);
}

static void *open_runner(void *context)
{
    const struct job *job = context;
    clroof_options silent = job->screen->sweep->options;
    silent.progress = NULL;
    job->runner->device = device_open(&silent, &job->runner->error);
    return NULL;
}

static size_t runners_wanted(const struct sweep *sweep)
{
    double wanted = sweep->tuning.given.jobs;
    if (wanted == 0)
        wanted = fmin(host_cores(), fmin(DEFAULT_RUNNERS, host_headroom("") / RUNNER_BYTES));
    double left = ceil(sweep->result->sweep->configurations / sweep->search.shard_count) -
                  (double)sweep->result->kernels.count;
    return (size_t)fmax(1, fmin(fmin(wanted, left), MAX_RUNNERS));
}

/* A device that allows only one process leaves the sweep with its own runner. */
static void open_runners(struct screen *screen, struct runner *others, size_t count)
{
    for (size_t i = 0; i < count; i++)
        screen->jobs[i] = (struct job){ screen, &others[i] };
    run_jobs(screen->jobs, count, open_runner);
    screen->runners[screen->runner_count++] = &screen->sweep->runner;
    for (size_t i = 0; i < count; i++)
        if (others[i].device)
            screen->runners[screen->runner_count++] = &others[i];
}

static void add_cost(double *cost_s, double since)
{
    *cost_s = fmax(0, *cost_s) + clock_now() - since;
}

static void load(struct job *job)
{
    double start = clock_now();
    bool loaded = runner_load(job->runner, job->launch, job->expected);
    job->stage = loaded ? STAGE_LOADED : STAGE_FAILED;
    add_cost(&job->kernel->row.cost.build_s, start);
}

static void check(struct job *job)
{
    struct runner *runner = job->runner;
    struct sweep_row *row = &job->kernel->row;
    double start = clock_now();
    bool ran = runner_launch(runner);
    if (ran && job->expected) {
        row->check = outputs_compare(job->expected, &runner->run->arguments,
                                     &job->screen->sweep->tuning.given.tolerance, &job->arena,
                                     &runner->error);
        ran = row->check != NULL;
        if (ran && row->check->identical)
            row->check->buffers.count = 0;
    }
    job->stage = ran ? STAGE_CHECKED : STAGE_FAILED;
    add_cost(&row->cost.check_s, start);
}

/* A CPU driver compiles at the first launch, so there the launches overlap too. A GPU's would only
 * queue behind each other, and one that hangs would stall them all. */
static void *prepare(void *context)
{
    struct job *job = context;
    struct runner *runner = job->runner;
    double runners = (double)job->screen->runner_count;
    load(job);
    if (job->stage != STAGE_LOADED || runners == 1)
        return NULL;
    double room = fmin(device_facts(runner->device)->global_bytes, host_headroom(""));
    job->crowded = arguments_bytes(&runner->run->plan, NULL) * runners > room / 3;
    if (job->crowded)
        return NULL;
    bool overlap = device_is(runner->device, DEVICE_CPU);
    double start = clock_now();
    if (!run_fill(runner->run, &runner->error))
        job->stage = STAGE_FAILED;
    else if (overlap)
        check(job);
    job->busy_s = overlap ? clock_now() - start : 0;
    return NULL;
}

static bool take_time(struct job *job, struct timer_policy policy, enum row_timed how)
{
    struct runner *runner = job->runner;
    struct timed timed;
    policy.launched = true;
    if (!runs_time(runner->run, &timed, 1, policy, &runner->error))
        return false;
    row_set_time(job->kernel, timer_result(runner->device, &timed, &job->arena), how);
    return true;
}

static bool time_briefly(struct job *job)
{
    const struct runner *runner = job->runner;
    struct timer_policy once = { .min_samples = 1,
                                 .max_samples = 1,
                                 .warm = device_is(runner->device, DEVICE_CPU) };
    if (!take_time(job, once, ROW_TIMED_ONCE))
        return false;
    /* On a busy host a short sample can be far out, and a few more of those cost little. */
    double seconds = job->kernel->time.median_s;
    double fastest = search_fastest(&job->screen->sweep->search, job->kernel->row.index);
    if (!isnan(fastest) && seconds > fmax(2 * fastest, fmin(4 * fastest, 0.1)) + 0.001)
        return true;
    struct timer_policy briefly = { .budget_s = seconds > 1.3 * fastest ? 1e-9 : 0.03,
                                    .precision = 0.02,
                                    .max_samples = 15,
                                    .warm = true };
    /* A driver that gives out even in a fresh process leaves the sample that it did finish. */
    return take_time(job, briefly, ROW_TIMED_BRIEFLY) ||
           (runner->error.status == CLROOF_DRIVER && !runner_may_be_spoilt(runner));
}

static bool is_wrong(const struct job *job)
{
    const struct check *check = job->kernel->row.check;
    return job->stage == STAGE_CHECKED && check && !check->matches;
}

/* Takes a job on from wherever it stands. */
static void complete(struct job *job)
{
    if (job->stage == STAGE_NEW)
        load(job);
    if (job->stage == STAGE_LOADED)
        check(job);
    if (job->stage == STAGE_FAILED)
        return;
    const struct run *run = job->runner->run;
    job->kernel->launch = run_summary(run, &job->arena);
    job->kernel->row.given = (struct given_work){ run->plan.flops, run->plan.bytes };
    double start = clock_now();
    if (!is_wrong(job) && !job->screen->sweep->options.no_timing && !time_briefly(job))
        job->stage = STAGE_FAILED;
    add_cost(&job->kernel->row.cost.timing_s, start);
}

static void label_wrong(struct kernel_result *kernel, struct arena *arena)
{
    const struct buffer_check *buffer = check_first_wrong(kernel->row.check);
    kernel->status = STATUS_WRONG_OUTPUT;
    kernel->error =
        buffer->missing
            ? arena_printf(arena, "the reference writes `%s`, which this kernel lacks",
                           buffer->name)
            : arena_printf(arena,
                           "%" PRIu64 " of %" PRIu64 " values of `%s` differ from the reference",
                           buffer->differing, buffer->values, buffer->name);
}

/* `jostled` says that other launches took a good part of this one's time-out. */
static bool finish(struct sweep *sweep, struct job *job, bool jostled, clroof_error *error)
{
    struct runner *runner = job->runner;
    bool late = job->stage == STAGE_FAILED && runner->error.status == CLROOF_TIMEOUT && jostled;
    complete(job);
    if (is_wrong(job) ? runner->loads > 1
                      : job->stage == STAGE_FAILED && (late || runner_may_be_spoilt(runner))) {
        job->stage = runner_refresh(runner) ? STAGE_NEW : STAGE_FAILED;
        complete(job);
    }
    if (job->stage == STAGE_FAILED && runner->error.status == CLROOF_SYSTEM)
        return fail(error, CLROOF_SYSTEM, "%s", runner->error.message);
    if (job->stage == STAGE_FAILED)
        row_set_failure(job->kernel, &runner->error, &job->arena);
    else if (is_wrong(job))
        label_wrong(job->kernel, &job->arena);
    journal_add(sweep, RECORD_COPY(sweep->arena, kernel_result, job->kernel));
    /* A kernel that went wrong may have written over the inputs. */
    if (job->crowded || is_wrong(job))
        runner_clear(runner);
    return true;
}

/* Makes a job of what the search proposes for each runner; none are left when it makes none. */
static bool choose_jobs(struct screen *screen, clroof_error *error)
{
    struct sweep *sweep = screen->sweep;
    if (cancelled(sweep->options.cancel, error))
        return false;
    if (sweep_is_overdue(sweep) && sweep->result->kernels.count)
        return true;
    references_trim(&screen->references, KEPT_REFERENCES);
    uint64_t index;
    while (screen->job_count < screen->runner_count && search_next(&sweep->search, &index)) {
        struct job job = { screen, screen->runners[screen->job_count] };
        if (!reference_for(&screen->references, sweep, index, &job.expected, error))
            return false;
        struct kernel_result *failure = references_failure(&screen->references, index);
        if (failure) {
            journal_add(sweep, failure);
            continue;
        }
        job.kernel = row_new(sweep, index, &job.arena);
        job.launch = space_launch(&sweep->space, index);
        screen->jobs[screen->job_count++] = job;
    }
    return true;
}

static bool run_round(struct screen *screen, clroof_error *error)
{
    struct sweep *sweep = screen->sweep;
    struct job *end = screen->jobs + screen->job_count;
    g_autofree char *label = row_label(screen->jobs[0].kernel);
    progress(&sweep->options, "configuration %zu: %s", sweep->result->kernels.count + 1, label);
    run_jobs(screen->jobs, screen->job_count, prepare);
    double busy_s = 0, timeout_s = device_timeout(sweep->runner.device);
    for (const struct job *job = screen->jobs; job < end; job++)
        busy_s += job->busy_s;
    for (struct job *job = screen->jobs; job < end; job++)
        if (!finish(sweep, job, busy_s - job->busy_s > timeout_s / 4, error))
            return false;
    return true;
}

static void drop_jobs(struct screen *screen)
{
    while (screen->job_count > 0) {
        struct job *job = &screen->jobs[--screen->job_count];
        clroof_launch_free(job->launch);
        arena_free(&job->arena);
    }
}

bool sweep_screen(struct sweep *sweep, clroof_error *error)
{
    struct screen screen = { sweep };
    size_t other_count = runners_wanted(sweep) - 1;
    g_autofree struct runner *others = g_new0(struct runner, other_count);
    open_runners(&screen, others, other_count);
    bool going;
    while ((going = choose_jobs(&screen, error)) && screen.job_count &&
           (going = run_round(&screen, error)))
        drop_jobs(&screen);
    drop_jobs(&screen);
    for (size_t i = 0; i < other_count; i++)
        runner_close(&others[i]);
    references_trim(&screen.references, 0);
    return going;
}
