#include "device/builders.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/headroom.h"
#include "base/text.h"
#include "device/report.h"

/* A builder takes about this much of the host's memory or, with its context, of a GPU's. */
static const double builder_bytes = 500e6, memory_share = 0.25;
enum { MOST_ON_CPU = 3, MOST_BUILDERS = 5 };

/* Builds from the cache take less than the first two. A GPU's further builders each cost a context,
 * and wait for a build like the third. */
static const double slow_cpu_build_s = 0.1, slow_gpu_build_s = 0.06, very_slow_build_s = 0.3;
enum { FIRST_ON_GPU = 2 };

static const double rehearsal_s = 0.5, nap_s = 0.02;
enum { MOST_MISSES = 2 };

struct job {
    const char *source, *options;
    struct call rehearsal;             /* without a kernel if there is none */
    void (*chore)(struct device *own); /* in place of all those */
    enum { WAITING, RUNNING, OVER } state;
    double seconds; /* that a builder took over it; 0 unless one built it */
    struct build_report report;
    struct arena arena;
};

struct builders {
    const struct device *device;
    char index[8];
    clroof_cancel *stop;
    GPtrArray *threads;

    GMutex lock; /* over the rest */
    GCond changed;
    GPtrArray *jobs;
    double building_since; /* of the device's own build; INFINITY between them */
    double claimed_s;      /* the `seconds` of that program's job */
    char *claimed_log;     /* and its log */
    double slowest_s;      /* of those builds */
    int started;
    int starting; /* builders that are opening the device */
    int misses;   /* programs that the device had to compile again */
};

static void free_job(void *job)
{
    arena_free(&((struct job *)job)->arena);
    g_free(job);
}

struct builders *builders_new(const struct device *device)
{
    struct builders *builders = g_new(struct builders, 1);
    *builders =
        (struct builders){ device, .stop = clroof_cancel_new(), .threads = g_ptr_array_new(),
                           .jobs = g_ptr_array_new_with_free_func(free_job),
                           .building_since = INFINITY };
    snprintf(builders->index, sizeof builders->index, "%.0f", device_facts(device)->index);
    g_mutex_init(&builders->lock);
    g_cond_init(&builders->changed);
    return builders;
}

void builders_free(struct builders *builders)
{
    if (!builders)
        return;
    g_mutex_lock(&builders->lock);
    clroof_cancel_request(builders->stop);
    g_cond_broadcast(&builders->changed);
    g_mutex_unlock(&builders->lock);
    for (unsigned i = 0; i < builders->threads->len; i++)
        g_thread_join(builders->threads->pdata[i]);
    g_ptr_array_unref(builders->threads);
    g_ptr_array_unref(builders->jobs);
    g_free(builders->claimed_log);
    clroof_cancel_free(builders->stop);
    g_cond_clear(&builders->changed);
    g_mutex_clear(&builders->lock);
    g_free(builders);
}

static void nap(struct builders *builders)
{
    g_cond_wait_until(&builders->changed, &builders->lock,
                      g_get_monotonic_time() + (gint64)(nap_s * G_USEC_PER_SEC));
}

static struct job *next_job(const struct builders *builders, unsigned state)
{
    for (unsigned i = 0; i < builders->jobs->len; i++) {
        struct job *job = builders->jobs->pdata[i];
        if (job->state == state)
            return job;
    }
    return NULL;
}

static bool is_over(const struct builders *builders)
{
    return clroof_cancel_requested(builders->stop) || builders->misses >= MOST_MISSES;
}

static double slow_build_s(const struct builders *builders)
{
    return device_is(builders->device, DEVICE_CPU) ? slow_cpu_build_s
           : builders->started < FIRST_ON_GPU      ? slow_gpu_build_s
                                                   : very_slow_build_s;
}

static bool has_work_for_another(const struct builders *builders)
{
    return builders->slowest_s > slow_build_s(builders) && next_job(builders, WAITING);
}

/* While the device is over its first build, nothing is queued yet. */
static bool is_needed(const struct builders *builders)
{
    bool in_time = builders->slowest_s == 0 || next_job(builders, WAITING);
    bool stuck = in_time && clock_now() - builders->building_since > slow_build_s(builders);
    return (stuck || has_work_for_another(builders)) &&
           host_others_running() + builders->starting < sysconf(_SC_NPROCESSORS_ONLN);
}

/* One group will do, save that PoCL compiles apart for ranges with a side of 2^16 - 1 or more. */
static struct range shortened(struct range range)
{
    enum { WIDE = 65535 };
    bool widened = false;
    for (unsigned i = 0; i < range.dimensions; i++) {
        bool wide = !widened && range.global[i] >= WIDE;
        range.global[i] = range.local[i] * (wide ? (WIDE - 1) / range.local[i] + 1 : 1);
        widened |= wide;
    }
    return range;
}

static void rehearse(struct device *own, struct call call)
{
    clroof_error ignored;
    g_autofree struct call_arg *args = g_memdup2(call.args, call.arg_count * sizeof *args);
    for (size_t i = 0; i < call.arg_count; i++)
        if (args[i].object)
            args[i] = ARG_OBJECT(device_buffer(own, args[i].size, &ignored));
    call.args = args;
    call.range = shortened(call.range);
    handle bound = device_bind(own, &call, &ignored);
    if (bound)
        device_launch(own, bound, rehearsal_s / device_timeout(own), &ignored);
    device_release(own, bound);
    for (size_t i = 0; i < call.arg_count; i++)
        device_release(own, args[i].object);
}

/* Returns the time that it took, or 0 if the program does not build. */
static double compile(struct device *own, struct job *job)
{
    if (job->chore) {
        job->chore(own);
        return 0;
    }
    clroof_error ignored;
    double start = clock_now();
    struct call call = job->rehearsal;
    call.program =
        device_build_within(own, "a program ahead", job->source, job->options, 0, &ignored);
    if (call.program && call.kernel && device_is(own, DEVICE_CPU))
        rehearse(own, call);
    else if (call.program && call.kernel)
        device_report(own, &(struct report_request){ call.program, call.kernel, call.range.local },
                      &job->report, &job->arena, &ignored);
    device_release(own, call.program);
    return call.program ? clock_now() - start : 0;
}

/* A driver loads its compiler for the first program that it has not seen. */
static struct device *open_own(const struct builders *builders)
{
    clroof_options options = { builders->index, device_timeout(builders->device),
                               .cancel = builders->stop };
    clroof_error ignored;
    struct device *own = device_open(&options, &ignored);
    g_autofree char *unseen = g_strdup_printf("kernel void clroof_%08x(void) {}", g_random_int());
    if (own && device_is(own, DEVICE_CPU))
        compile(own, &(struct job){ unseen, "" });
    return own;
}

static void work(struct builders *builders, struct device *own)
{
    clroof_error ignored;
    for (bool able = true; able && !is_over(builders);) {
        struct job *job = next_job(builders, WAITING);
        if (!job) {
            g_cond_wait(&builders->changed, &builders->lock);
            continue;
        }
        job->state = RUNNING;
        g_mutex_unlock(&builders->lock);
        double seconds = compile(own, job);
        able = device_alive(own) || device_restart(own, &ignored);
        g_mutex_lock(&builders->lock);
        job->seconds = seconds;
        job->state = OVER;
        g_cond_broadcast(&builders->changed);
    }
}

static void *run_builder(void *context)
{
    struct builders *builders = context;
    struct device *own = NULL;
    g_mutex_lock(&builders->lock);
    while (!is_over(builders) && !is_needed(builders))
        if (builders->building_since < INFINITY || has_work_for_another(builders))
            nap(builders);
        else
            g_cond_wait(&builders->changed, &builders->lock);
    if (!is_over(builders)) {
        builders->started++;
        builders->starting++;
        g_mutex_unlock(&builders->lock);
        own = open_own(builders);
        g_mutex_lock(&builders->lock);
        builders->starting--;
    }
    if (own)
        work(builders, own);
    g_mutex_unlock(&builders->lock);
    device_close(own);
    return NULL;
}

static void hire(struct builders *builders, unsigned wanted)
{
    const struct device_facts *facts = device_facts(builders->device);
    double room = memory_share * fmin(host_headroom(""), facts->global_bytes) / builder_bytes;
    double most = fmin(facts->type == DEVICE_CPU ? MOST_ON_CPU : MOST_BUILDERS, host_cores() - 1);
    while (builders->threads->len + 1 <= fmin(fmin(most, room), wanted))
        g_ptr_array_add(builders->threads, g_thread_new("builder", run_builder, builders));
}

void builders_expect(struct builders *builders)
{
    hire(builders, device_is(builders->device, DEVICE_CPU) ? 1 : MOST_BUILDERS);
}

static struct job *find_job(const struct builders *builders, const char *source,
                            const char *options)
{
    for (unsigned i = 0; i < builders->jobs->len; i++) {
        struct job *job = builders->jobs->pdata[i];
        if (text_equal(job->source, source) && text_equal(job->options, options))
            return job;
    }
    return NULL;
}

static struct call copy_call(struct call call, struct arena *arena)
{
    struct call_arg *args = arena_copy(arena, call.args, call.arg_count, sizeof *args);
    for (size_t i = 0; i < call.arg_count; i++)
        if (args[i].value)
            args[i].value = arena_copy(arena, args[i].value, args[i].size, 1);
    call.args = args;
    call.kernel = arena_string(arena, call.kernel);
    return call;
}

void builders_add(struct builders *builders, const char *source, const char *options,
                  const struct call *rehearsal)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&builders->lock);
    if (find_job(builders, source, options))
        return;
    struct job *job = g_new0(struct job, 1);
    job->source = arena_string(&job->arena, source);
    job->options = arena_string(&job->arena, options);
    if (rehearsal)
        job->rehearsal = copy_call(*rehearsal, &job->arena);
    g_ptr_array_add(builders->jobs, job);
    hire(builders, builders->jobs->len);
    g_cond_broadcast(&builders->changed);
}

void builders_add_chore(struct builders *builders, void (*chore)(struct device *own))
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&builders->lock);
    struct job *job = g_new0(struct job, 1);
    job->chore = chore;
    g_ptr_array_insert(builders->jobs, 0, job);
    hire(builders, builders->jobs->len);
    g_cond_broadcast(&builders->changed);
}

static bool is_cancelled(const struct builders *builders)
{
    return clroof_cancel_requested(device_options(builders->device)->cancel);
}

void builders_claim(struct builders *builders, const char *source, const char *options)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&builders->lock);
    struct job *job = find_job(builders, source, options);
    while (job && job->state == RUNNING && !is_cancelled(builders))
        nap(builders);
    builders->claimed_s = job ? job->seconds : 0;
    g_free(builders->claimed_log);
    builders->claimed_log = job && job->state == OVER ? g_strdup(job->report.log) : NULL;
    if (job && job->state != RUNNING)
        g_ptr_array_remove(builders->jobs, job);
}

const char *builders_log(const struct builders *builders)
{
    return builders->claimed_log;
}

void builders_settle(struct builders *builders)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&builders->lock);
    for (struct job *job; (job = next_job(builders, WAITING));)
        g_ptr_array_remove(builders->jobs, job);
    while (device_is(builders->device, DEVICE_CPU) && !is_cancelled(builders) &&
           (builders->starting || next_job(builders, RUNNING)))
        nap(builders);
}

void builders_before(struct builders *builders, const char *source, const char *options)
{
    builders_claim(builders, source, options);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&builders->lock);
    builders->building_since = clock_now();
    g_cond_broadcast(&builders->changed);
}

void builders_after(struct builders *builders)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&builders->lock);
    double seconds = clock_now() - builders->building_since;
    builders->misses +=
        builders->claimed_s > 0 && seconds > fmax(slow_cpu_build_s, 0.75 * builders->claimed_s);
    builders->slowest_s = fmax(builders->slowest_s, seconds);
    builders->building_since = INFINITY;
}
