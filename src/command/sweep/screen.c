/* Trying configurations in rounds. In each, every runner builds and checks one at the same time as
 * the others; then, with nothing else running, each is timed in turn. */
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/headroom.h"
#include "base/progress.h"
#include "command/sweep/rank.h"
#include "command/sweep/sweep.h"

enum { DEFAULT_RUNNERS = 8, RUNNER_BYTES = 512 << 20 };

enum stage { STAGE_NEW, STAGE_LOADED, STAGE_CHECKED, STAGE_FAILED };

struct job {
    const struct sweep *sweep;
    struct runner *runner;
    json_t *row;
    const struct outputs *expected;
    enum stage stage;
    bool crowded;  /* its arguments are too large for every runner to hold their like at once */
    double busy_s; /* in its first launch, if that overlapped others */
};

/* The first job runs on the calling thread, and so does any that cannot have its own. */
static void run_all(void *(*work)(void *), struct job *jobs, size_t count)
{
    pthread_t threads[MAX_RUNNERS];
    bool started[MAX_RUNNERS] = { false };
    for (size_t i = 1; i < count; i++)
        started[i] = pthread_create(&threads[i], NULL, work, &jobs[i]) == 0;
    for (size_t i = 0; i < count; i++)
        if (started[i])
            pthread_join(threads[i], NULL);
        else
            work(&jobs[i]);
}

static void *open_runner(void *context)
{
    const struct job *job = context;
    clroof_options silent = job->sweep->options;
    silent.progress = NULL;
    job->runner->device = device_open(&silent, &job->runner->error);
    return NULL;
}

/* A device that allows only one process leaves the sweep with one runner. */
static void open_runners(struct sweep *sweep)
{
    cpu_set_t cores;
    double wanted = sweep->settings.given.jobs;
    if (wanted == 0)
        wanted = fmin(sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1,
                      fmin(DEFAULT_RUNNERS, host_headroom("") / RUNNER_BYTES));
    double left =
        ceil(get_number(sweep->root, "sweep.configurations") / sweep->search.shard_count) -
        (double)json_object_size(sweep->rows);
    size_t extra = (size_t)fmax(0, fmin(fmin(wanted, left), MAX_RUNNERS) - 1);
    struct job jobs[MAX_RUNNERS];
    for (size_t i = 0; i < extra; i++)
        jobs[i] = (struct job){ .sweep = sweep, .runner = &sweep->runners[i + 1] };
    run_all(open_runner, jobs, extra);
    for (size_t i = 0; i < extra; i++)
        if (jobs[i].runner->device)
            sweep->runners[sweep->runner_count++].device = jobs[i].runner->device;
}

static void add_cost(const struct job *job, const char *key, double since)
{
    json_t *cost = get(job->row, "cost");
    put_number(cost, key, fmax(0, get_number(cost, key)) + clock_now() - since);
}

static void load(struct job *job)
{
    double start = clock_now();
    bool loaded =
        runner_load(job->runner, job->sweep->launch, get(job->row, "params"), job->expected);
    job->stage = loaded ? STAGE_LOADED : STAGE_FAILED;
    add_cost(job, "build_s", start);
}

static void check(struct job *job)
{
    struct runner *runner = job->runner;
    double start = clock_now();
    job->stage = runner_launch(runner) ? STAGE_CHECKED : STAGE_FAILED;
    if (job->stage == STAGE_CHECKED && job->expected) {
        json_t *comparison =
            RECORD_WRITE(check, outputs_compare(job->expected, &runner->run->arguments,
                                                &job->sweep->settings.tolerance,
                                                &runner->run->arena, &runner->error));
        if (get_flag(comparison, "identical"))
            json_object_del(comparison, "buffers");
        put(job->row, "check", comparison);
        job->stage = json_is_object(comparison) ? STAGE_CHECKED : STAGE_FAILED;
    }
    add_cost(job, "check_s", start);
}

/* A CPU driver compiles at the first launch, so there the launches overlap too. A GPU's would only
 * queue behind each other, and one that hangs would stall them all. */
static void *prepare(void *context)
{
    struct job *job = context;
    const struct device *device = job->runner->device;
    load(job);
    if (job->stage != STAGE_LOADED || job->sweep->runner_count == 1)
        return NULL;
    double room = fmin(get_number(device_facts_json(device), "global_bytes"), host_headroom(""));
    job->crowded =
        arguments_bytes(&job->runner->run->plan, NULL) * (double)job->sweep->runner_count >
        room / 3;
    if (job->crowded)
        return NULL;
    double start = clock_now();
    if (!run_fill(job->runner->run, &job->runner->error))
        job->stage = STAGE_FAILED;
    else if (device_is(device, DEVICE_CPU))
        check(job);
    job->busy_s = device_is(device, DEVICE_CPU) ? clock_now() - start : 0;
    return NULL;
}

static bool time_briefly(const struct job *job)
{
    const struct sweep *sweep = job->sweep;
    struct runner *runner = job->runner;
    uint64_t problem = space_problem(&sweep->space, (uint64_t)get_integer(job->row, "index"));
    double fastest = get_number(sweep->fastest, index_key(problem).s);
    struct timed timed;
    struct timer_policy policy = { .min_samples = 1,
                                   .max_samples = 1,
                                   .launched = true,
                                   .warm = device_is(runner->device, DEVICE_CPU) };
    if (!runs_time(runner->run, &timed, 1, policy, &runner->error))
        return false;
    row_set_time(job->row, timer_json(runner->device, &timed), "once");
    /* On a busy host a short sample can be far out, and a few more of those cost little. */
    bool hopeless =
        timed.time.median > fmax(2 * fastest, fmin(4 * fastest, 0.1)) + 0.001 && !isnan(fastest);
    policy = (struct timer_policy){ .budget_s = timed.time.median > 1.3 * fastest ? 1e-9 : 0.03,
                                    .precision = 0.02,
                                    .max_samples = 15,
                                    .launched = true,
                                    .warm = true };
    if (hopeless)
        return true;
    /* A driver that gives out even in a fresh process leaves the sample that it did finish. */
    if (!runs_time(runner->run, &timed, 1, policy, &runner->error))
        return runner->error.status == CLROOF_DRIVER && !runner_may_be_spoilt(runner);
    row_set_time(job->row, timer_json(runner->device, &timed), "briefly");
    return true;
}

static void describe_launch(json_t *row, const struct run *run)
{
    const struct plan *plan = &run->plan;
    json_t *launch = put_object(row, "launch");
    put_string(launch, "source", run->program.files[0].path);
    put_string(launch, "options", run->program.options);
    for (unsigned i = 0; i < plan->range.dimensions; i++) {
        json_array_append_new(put_list(launch, "global"),
                              json_integer((json_int_t)plan->range.global[i]));
        if (plan->range.local[0])
            json_array_append_new(put_list(launch, "local"),
                                  json_integer((json_int_t)plan->range.local[i]));
    }
    if (!isnan(plan->flops) || !isnan(plan->bytes))
        put(row, "given",
            json_pack("{so so}", "flops", json_figure(plan->flops), "bytes",
                      json_figure(plan->bytes)));
}

static bool is_wrong(const struct job *job)
{
    const json_t *matches = get(job->row, "check.matches");
    return job->stage == STAGE_CHECKED && json_is_false(matches);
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
    json_object_del(job->row, "launch");
    describe_launch(job->row, job->runner->run);
    double start = clock_now();
    if (!is_wrong(job) && !job->sweep->options.no_timing && !time_briefly(job))
        job->stage = STAGE_FAILED;
    add_cost(job, "timing_s", start);
}

static void label_wrong(json_t *row)
{
    const json_t *buffer = NULL;
    for (size_t i = json_array_size(get(row, "check.buffers")); i-- > 0;) {
        const json_t *candidate = json_array_get(get(row, "check.buffers"), i);
        if (get_flag(candidate, "missing") || get_integer(candidate, "differing"))
            buffer = candidate;
    }
    const char *name = get_string(buffer, "name");
    put_string(row, "status", "wrong-output");
    put(row, "error",
        get_flag(buffer, "missing")
            ? json_sprintf("the reference writes `%s`, which this kernel lacks", name)
            : json_sprintf("%lld of %lld values of `%s` differ from the reference",
                           (long long)get_integer(buffer, "differing"),
                           (long long)get_integer(buffer, "values"), name));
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
        row_set_failure(job->row, &runner->error);
    else if (is_wrong(job))
        label_wrong(job->row);
    row_save(sweep, job->row);
    /* A kernel that went wrong may have written over the inputs. */
    if (job->crowded || is_wrong(job))
        runner_clear(runner);
    return true;
}

/* Fills `jobs` with what the search proposes; none are left when `*count` stays 0. */
static bool choose(struct sweep *sweep, struct job *jobs, size_t *count, clroof_error *error)
{
    double limit = sweep->settings.given.time_limit_s;
    if (limit > 0 && clock_now() - sweep->started > limit && json_object_size(sweep->rows))
        return true;
    references_trim(sweep, KEPT_REFERENCES);
    for (uint64_t index; *count < sweep->runner_count && search_next(&sweep->search, &index);) {
        struct job job = { .sweep = sweep, .runner = &sweep->runners[*count] };
        if (!reference_for(sweep, index, &job.expected, error))
            return false;
        json_t *failure = json_object_get(sweep->failures, index_key(index).s);
        if (failure) {
            row_save(sweep, failure);
        } else {
            job.row = row_new(sweep, index);
            jobs[(*count)++] = job;
        }
    }
    return true;
}

static bool run_round(struct sweep *sweep, struct job *jobs, size_t count, clroof_error *error)
{
    char *label = params_label(get(jobs[0].row, "params"));
    progress(&sweep->options, "configuration %zu: %s", json_object_size(sweep->rows) + 1,
             label ? label : "");
    free(label);
    run_all(prepare, jobs, count);
    for (size_t i = 0; i < count; i++) {
        double others_s = 0;
        for (size_t other = 0; other < count; other++)
            others_s += other == i ? 0 : jobs[other].busy_s;
        if (!finish(sweep, &jobs[i], others_s > device_timeout(jobs[i].runner->device) / 4, error))
            return false;
    }
    return true;
}

bool sweep_screen(struct sweep *sweep, clroof_error *error)
{
    open_runners(sweep);
    bool going = true;
    for (size_t count = 1; going && count;) {
        struct job jobs[MAX_RUNNERS];
        count = 0;
        going =
            choose(sweep, jobs, &count, error) && (!count || run_round(sweep, jobs, count, error));
        for (size_t i = 0; i < count; i++)
            json_decref(jobs[i].row);
    }
    while (sweep->runner_count > 1)
        runner_close(&sweep->runners[--sweep->runner_count]);
    references_trim(sweep, 0);
    return going;
}
