#include "device/roof/roof.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/clock.h"
#include "base/embedded.h"
#include "base/headroom.h"
#include "base/progress.h"
#include "clroof/roof.h"
#include "device/builders.h"
#include "device/roof/arithmetic.h"
#include "device/roof/bandwidth.h"
#include "device/roof/geometry.h"
#include "device/roof/latency.h"
#include "device/roof/store.h"
#include "device/roof/stream.h"
#include "device/roof/tables.h"
#include "device/roof/transfers.h"
#include "device/timer.h"

enum { MAX_RESTARTS = 2 };

enum when { ALWAYS, FULL_OR_NOT_CPU, FULL, CPU, NOT_CPU };

/* PoCL takes longer to start on a program than to compile one of these. If it refuses them
 * together, each is built when it is needed. */
static void build_jointly(struct prober *prober)
{
    if (!device_is_pocl_cpu(prober->device))
        return;
    g_autofree char *stream = stream_source(prober), *tables = tables_source(prober);
    prober->made.joint_source =
        arena_printf(prober->arena, "%s%s%s", embedded_text("probes/small.cl"), tables, stream);
    prober->made.joint = prober_build(prober, prober->made.joint_source);
}

/* In the order in which they build on each other. */
static const struct stage {
    const char *name;
    void (*measure)(struct prober *prober);
    enum when when;
} stages[] = {
    { "the device's size", measure_units, NOT_CPU },
    { "arithmetic", measure_arithmetic, ALWAYS },
    { "DRAM", build_jointly, ALWAYS },
    { "DRAM", measure_dram, ALWAYS },
    { "caches", measure_caches, ALWAYS },
    { "local, constant and image memory", measure_tables, ALWAYS },
    { "geometry", measure_geometry, FULL_OR_NOT_CPU },
    { "arithmetic intensity", measure_intensity, FULL },
    { "transfers", measure_transfers, ALWAYS },
    { "latency", measure_latency, ALWAYS },
    { "launches", measure_launch, ALWAYS },
    { "atomics", measure_atomics, FULL_OR_NOT_CPU },
    /* A CPU is shared, and its neighbours come and go, so the main ceilings get a second look. */
    { "arithmetic", measure_arithmetic_again, CPU },
    { "DRAM", measure_dram, CPU },
};

bool host_is_busy(const struct device *device)
{
    if (!device_is(device, DEVICE_CPU))
        return false;
    double units = device_facts(device)->compute_units;
    double spare = fmax(0, (double)sysconf(_SC_NPROCESSORS_ONLN) - units);

    /* The driver's own threads spin for a while after a launch, so one idle look is enough. */
    for (int look = 0; look < 4; look++) {
        if ((double)host_others_running() <= spare + units / 10)
            return false;
        g_usleep(2000);
    }
    return true;
}

static bool recover(struct prober *prober, const struct stage *stage, int restarts,
                    clroof_error *error)
{
    error_set(error, prober->error.status, "while measuring the roof (%s): %s", stage->name,
              prober->error.message);
    if (restarts > MAX_RESTARTS)
        return false;
    list_printf(prober->arena, &prober->roof->notes, "%s", error->message);
    prober->made = (struct probe_objects){ 0 };
    return device_restart(prober->device, error);
}

static bool is_due(const struct prober *prober, enum when when)
{
    bool cpu = device_is(prober->device, DEVICE_CPU);
    if (when == CPU || when == NOT_CPU)
        return cpu == (when == CPU);
    return when == ALWAYS || prober->roof->full || (when == FULL_OR_NOT_CPU && !cpu);
}

static bool run_stages(struct prober *prober, clroof_error *error)
{
    int restarts = 0, looks = 0, busy_looks = 0;
    for (const struct stage *stage = stages; stage < stages + COUNT(stages); stage++) {
        if (!is_due(prober, stage->when))
            continue;
        progress(device_options(prober->device), "measuring the roof: %s", stage->name);
        looks++;
        busy_looks += host_is_busy(prober->device);
        stage->measure(prober);
        if (prober->clock_frozen)
            return fail(error, CLROOF_DRIVER,
                        "the roof cannot be measured: the driver gives the same event time for a "
                        "launch with a thousand times the work. `analyze --no-timing` needs no "
                        "clock");
        if (!device_alive(prober->device) && !recover(prober, stage, ++restarts, error))
            return false;
    }
    settle_caches(prober);
    prober->roof->busy = 3 * busy_looks > looks;
    if (isfinite(prober->roof->flops.fp32) || isfinite(prober->roof->bandwidth.dram))
        return true;
    return fail(error, CLROOF_DRIVER, "no ceiling could be measured with this driver: %s",
                prober_reason(prober, "flops.fp32"));
}

static struct prober prober_for(struct device *device, bool full, struct arena *arena)
{
    const struct device_facts *facts = device_facts(device);
    struct roof *roof = RECORD_NEW(arena, roof);
    roof->device = arena_string(arena, facts->name);
    roof->type = facts->type;
    roof->full = full;
    return (struct prober){
        .device = device,
        .facts = facts,
        .roof = roof,
        .arena = arena,
        .units = (unsigned)fmax(1, facts->compute_units),
        .group =
            (unsigned)power_below(fmin(256, fmin(facts->max_group, device_max_local(facts, 0)))),
    };
}

/* Restarts the device if a probe brings its process down. Fails only if no ceiling at all could be
 * measured, or the device keeps failing. */
static struct roof *measure(struct device *device, bool full, struct arena *arena,
                            clroof_error *error)
{
    double start = clock_now();
    struct prober prober = prober_for(device, full, arena);
    struct roof *roof = prober.roof;
    if (!run_stages(&prober, error))
        return NULL;
    roof->clock = timer_doubt(device) ? TIMED_BY_HOST : TIMED_BY_EVENT;
    roof->measured_s = clock_now() - start;
    if (timer_doubt(device))
        list_printf(arena, &roof->notes, "timed by the host's clock, since %s",
                    timer_doubt(device));
    if (roof->busy)
        list_printf(arena, &roof->notes,
                    "other programs were running, so the ceilings may be too low; "
                    "they will be measured again when the machine is idle");
    return prober_finish(&prober);
}

static struct roof *cached(const struct device *device, const char *path, unsigned flags,
                           struct arena *arena)
{
    struct roof *roof =
        path && !(flags & CLROOF_ROOF_FRESH) ? store_read(path, device_facts(device), arena) : NULL;
    if (!roof || (flags & CLROOF_ROOF_FULL && !roof->full))
        return NULL;
    return roof->busy && !host_is_busy(device) ? NULL : roof;
}

/* In a process of its own, the probes can neither void the caller's handles nor leave their
 * memory behind. */
static struct roof *measure_apart(struct device *device, bool full, struct arena *arena,
                                  clroof_error *error)
{
    /* A CPU's probes need the memory that its builders hold. */
    if (device_is(device, DEVICE_CPU))
        device_dismiss_builders(device);
    struct device *own = device_open(device_options(device), error);
    struct roof *roof = own ? measure(own, full, arena, error) : NULL;
    device_close(own);
    return roof;
}

/* Two runs that measured at once would each see half the device. */
static int take_turn(const struct device *device, const char *path)
{
    const clroof_options *options = device_options(device);
    for (int look = 0;; look++) {
        int lock = store_lock(path);
        if (lock >= 0 || errno != EWOULDBLOCK || clroof_cancel_requested(options->cancel))
            return lock;
        if (look == 0)
            progress(options, "waiting for another clroof to measure the roof");
        g_usleep(CANCEL_LOOK_MS * 1000UL);
    }
}

static struct roof *cached_or_measured(struct device *device, unsigned flags, bool apart,
                                       struct arena *arena, clroof_error *error)
{
    clroof_error problem;
    g_autofree char *path = store_path(device_facts(device), &problem);
    struct roof *roof = cached(device, path, flags, arena);
    int lock = -1;
    if (path && !roof) {
        lock = take_turn(device, path);
        roof = cached(device, path, flags, arena);
    }
    if (!roof) {
        roof = (apart ? measure_apart : measure)(device, flags & CLROOF_ROOF_FULL, arena, error);
        if (roof && !(path && store_write(path, device_facts(device), roof, &problem)))
            list_printf(arena, &roof->notes,
                        "the roof could not be cached (%s); set CLROOF_CACHE to a folder that can "
                        "be written",
                        problem.message);
    }
    if (lock >= 0)
        close(lock);
    return roof;
}

static void rehearse(struct device *own)
{
    struct arena arena = { 0 };
    struct prober prober = prober_for(own, false, &arena);
    prober.rehearsing = true;
    for (const struct stage *stage = stages; stage < stages + COUNT(stages); stage++)
        if (stage->when == ALWAYS && device_alive(own))
            stage->measure(&prober);
    arena_free(&arena);
}

/* Another driver may keep nothing, and would be waited for in vain. */
void roof_foresee(struct device *device)
{
    clroof_error ignored;
    g_autofree char *path = store_path(device_facts(device), &ignored);
    if (device_is_pocl_cpu(device) && !(path && g_file_test(path, G_FILE_TEST_EXISTS)))
        builders_add_chore(device_builders(device), rehearse);
}

struct roof *roof_obtain(struct device *device, struct arena *arena, clroof_error *error)
{
    const char *file = device_options(device)->roof_file;
    return file ? store_import(file, device_facts(device), arena, error)
                : cached_or_measured(device, 0, true, arena, error);
}

struct roof *roof_of_device(struct device *device, unsigned flags, struct arena *arena,
                            clroof_error *error)
{
    return cached_or_measured(device, flags, false, arena, error);
}
