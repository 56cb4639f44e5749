#include "device/roof/measure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/progress.h"
#include "device/roof/bench.h"
#include "device/timer.h"

enum { MAX_RESTARTS = 2 };

enum when { ALWAYS, FULL_OR_NOT_CPU, FULL, CPU };

static const struct stage {
    const char *name;
    section *measure;
    enum when when;
} stages[] = {
    { "arithmetic", measure_arithmetic, ALWAYS },
    { "DRAM", measure_dram, ALWAYS },
    { "caches", measure_caches, ALWAYS },
    { "local, constant and image memory", measure_tables, ALWAYS },
    { "geometry", measure_geometry, FULL_OR_NOT_CPU },
    { "arithmetic intensity", measure_intensity, FULL },
    { "transfers", measure_transfers, ALWAYS },
    { "latency", measure_latency, ALWAYS },
    { "launches", measure_launch, ALWAYS },
    { "atomics", measure_atomics, FULL },
    /* A CPU is shared, and its neighbours come and go, so the main ceilings get a second look. */
    { "arithmetic", measure_arithmetic_again, CPU },
    { "DRAM", measure_dram, CPU },
};

/* How many threads besides this one want a processor now; 0 if the system does not say. */
static long others_running(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/loadavg", "re");
    if (!file)
        return 0;
    char *slash = fgets(line, sizeof line, file) ? strchr(line, '/') : NULL;
    fclose(file);
    if (!slash)
        return 0;
    *slash = '\0';
    const char *space = strrchr(line, ' ');
    return space ? strtol(space, NULL, 10) - 1 : 0;
}

bool host_is_busy(const struct device *device)
{
    if (!device_is(device, DEVICE_CPU))
        return false;
    double units = get_number(device_facts_json(device), "compute_units");
    double spare = fmax(0, (double)sysconf(_SC_NPROCESSORS_ONLN) - units);

    /* The driver's own threads spin for a while after a launch, so one idle look is enough. */
    for (int look = 0; look < 4; look++) {
        if ((double)others_running() <= spare + units / 10)
            return false;
        nanosleep(&(struct timespec){ .tv_nsec = 2000000 }, NULL);
    }
    return true;
}

static json_t *blank_roof(const json_t *facts, bool full)
{
    json_t *roof = json_pack("{sO? sO? sb sb}", "device", get(facts, "name"), "type",
                             get(facts, "type"), "projected", false, "full", full);
    put(roof, "flops", json_pack("{sn sn sn}", "fp16", "fp32", "fp64"));
    put(roof, "int_ops", json_pack("{sn sn}", "int32", "int64"));
    put(roof, "bandwidth", json_pack("{sn sn sn sn}", "dram", "local", "constant", "image"));
    put_list(roof, "caches");
    put(roof, "launch_s", NULL);
    put(roof, "latency", json_pack("{sn}", "dram_s"));
    put(roof, "geometry",
        json_pack("{sn sn sn sn}", "granule_bytes", "banks", "bank_bytes", "lanes"));
    put_object(roof, "skipped");
    put_list(roof, "notes");
    return roof;
}

static void add_note(json_t *roof, const char *lead, const char *rest)
{
    char *note = string_printf("%s%s", lead, rest);
    json_array_append_new(put_list(roof, "notes"), json_text(note));
    free(note);
}

static bool recover(struct bench *bench, const struct stage *stage, int restarts,
                    clroof_error *error)
{
    error_set(error, bench->error.status, "while measuring the roof (%s): %s", stage->name,
              bench->error.message);
    if (restarts > MAX_RESTARTS)
        return false;
    add_note(bench->roof, "", error->message);
    bench->made = (struct bench_objects){ 0 };
    return device_restart(bench->device, error);
}

static bool is_due(const struct bench *bench, enum when when)
{
    bool cpu = device_is(bench->device, DEVICE_CPU);
    return when == CPU ? cpu : when == ALWAYS || bench->full || (when == FULL_OR_NOT_CPU && !cpu);
}

static bool run_stages(struct bench *bench, clroof_error *error)
{
    int restarts = 0, looks = 0, busy_looks = 0;
    for (const struct stage *stage = stages; stage < stages + COUNT(stages); stage++) {
        if (!is_due(bench, stage->when))
            continue;
        progress(device_options(bench->device), "measuring the roof: %s", stage->name);
        looks++;
        busy_looks += host_is_busy(bench->device);
        stage->measure(bench);
        if (!device_alive(bench->device) && !recover(bench, stage, ++restarts, error))
            return false;
    }
    settle_caches(bench);
    put_flag(bench->roof, "busy", 3 * busy_looks > looks);
    if (isfinite(get_number(bench->roof, "flops.fp32")) ||
        isfinite(get_number(bench->roof, "bandwidth.dram")))
        return true;
    return fail(error, CLROOF_DRIVER, "no ceiling of the device could be measured: %s",
                bench_reason(bench, "flops.fp32"));
}

json_t *roof_measure(struct device *device, bool full, clroof_error *error)
{
    const json_t *facts = device_facts_json(device);
    double start = clock_now();
    struct bench bench = {
        .device = device,
        .facts = facts,
        .roof = blank_roof(facts, full),
        .full = full,
        .units = (unsigned)fmax(1, get_number(facts, "compute_units")),
        .group = (unsigned)power_below(
            fmin(256, fmin(get_number(facts, "max_group"), get_number(facts, "max_local.0")))),
    };
    if (!run_stages(&bench, error)) {
        json_decref(bench.roof);
        return NULL;
    }
    put_string(bench.roof, "clock", timer_doubt(device) ? "host" : "event");
    put_number(bench.roof, "measured_s", clock_now() - start);
    if (timer_doubt(device))
        add_note(bench.roof, "timed by the host's clock, since ", timer_doubt(device));
    if (get_flag(bench.roof, "busy"))
        add_note(bench.roof, "other programs were running, so the ceilings may be too low; ",
                 "they will be measured again when the machine is idle");
    return bench.roof;
}
