#include "device/roof/bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "device/timer.h"

enum { WIDEST_ELEMENT = 128, MAX_ITEMS = 1 << 28 };

static void add_macros(struct text *source, const char *settings, bool defining)
{
    while (*settings) {
        int length = (int)strcspn(settings, " "), name = (int)strcspn(settings, "=");
        if (defining)
            text_printf(source, "#define %.*s %.*s\n", name, settings, length - name - 1,
                        settings + name + 1);
        else
            text_printf(source, "#undef %.*s\n", name, settings);
        settings += length + (settings[length] == ' ');
    }
}

void source_add(struct text *source, const char *file, const char *format, ...)
{
    struct text settings = { 0 };
    va_list list;
    va_start(list, format);
    text_vprintf(&settings, format, list);
    va_end(list);
    add_macros(source, text_view(&settings), true);
    text_add(source, embedded_text(file));
    add_macros(source, text_view(&settings), false);
    text_free(&settings);
}

/* Once the worker has died, the error that says how must not be overwritten. */
static bool usable(const struct bench *bench)
{
    return device_alive(bench->device);
}

handle bench_build(struct bench *bench, struct text *source)
{
    handle program = 0;
    if (usable(bench))
        program = device_build(bench->device, "the probe", text_view(source), "-w", &bench->error);
    text_free(source);
    return program;
}

handle bench_small(struct bench *bench)
{
    if (!bench->made.small) {
        struct text source = { 0 };
        text_add(&source, embedded_text("probes/small.cl"));
        bench->made.small = bench_build(bench, &source);
    }
    return bench->made.small;
}

static bool clear_output(struct bench *bench)
{
    if (!bench->made.out)
        bench->made.out = device_buffer(bench->device, OUT_SLOTS * WIDEST_ELEMENT, &bench->error);
    return bench->made.out && device_zero(bench->device, bench->made.out, &bench->error);
}

handle probe_bind(struct bench *bench, const struct probe *probe, handle data)
{
    if (!probe->program || !usable(bench) || (!bench->made.out && !clear_output(bench)))
        return 0;
    struct call_arg args[3 + COUNT(probe->args)] = { ARG_OBJECT(bench->made.out), ARG_OBJECT(data),
                                                     ARG_VALUE(probe->turns) };
    for (size_t i = 0; i < probe->arg_count; i++)
        args[3 + i] = ARG_VALUE(probe->args[i]);
    struct call call = { probe->program,
                         probe->kernel,
                         { 1, { probe->groups * probe->group }, { probe->group }, { 0 } },
                         args,
                         3 + probe->arg_count };
    return device_bind(bench->device, &call, &bench->error);
}

/* Launches the probe once if `policy` is NULL. Gives its best time, 0 if untimed, or NAN. */
static double run(struct bench *bench, const struct probe *probe, const struct timer_policy *policy)
{
    const struct pool *pool = &bench->made.pool;
    handle calls[MAX_PIECES] = { 0 };
    struct timed timed = { .calls = calls, .call_count = probe->whole_pool ? pool->count : 1 };
    bool done = true;
    for (size_t i = 0; done && i < timed.call_count; i++) {
        calls[i] = probe_bind(bench, probe, probe->whole_pool ? pool->pieces[i] : probe->data);
        done = calls[i] && (policy || device_launch(bench->device, calls[i], 1, &bench->error));
    }
    done = done && (!policy || timer_measure(bench->device, &timed, 1, policy, &bench->error));
    for (size_t i = 0; i < timed.call_count; i++)
        device_release(bench->device, calls[i]);
    return done ? timed.time.least : NAN;
}

bool probe_launch(struct bench *bench, const struct probe *probe)
{
    return !isnan(run(bench, probe, NULL));
}

/* Long enough that starting the launch costs about 1%. */
static double target_seconds(const struct bench *bench, const struct probe *probe)
{
    bool quick_start = device_is(bench->device, DEVICE_GPU) && !timer_doubt(bench->device);
    return (quick_start ? 4e-4 : 2e-3) * (probe->careful ? 5 : 1);
}

/* False if the probe is long enough, or as long as it can be. */
static bool grow(const struct bench *bench, struct probe *probe, double seconds)
{
    double factor = fmin(256, target_seconds(bench, probe) / fmax(seconds, 1e-9));

    /* With few turns, the time may be all in starting the work-items, however long it is. */
    if (probe->growth == GROW_TURNS && probe->turns < 48 && seconds < 0.01)
        factor = fmax(factor, 4);
    if (probe->growth == GROW_NOTHING || factor < 1.6)
        return false;
    uint32_t most = probe->max_turns ? probe->max_turns : MAX_TURNS;
    if (probe->growth == GROW_TURNS && probe->turns < most) {
        probe->turns = (uint32_t)fmin(most, ceil(probe->turns * factor));
        return true;
    }
    /* A launch that has the device to itself stays alone, and so does one with a turn limit. */
    uint64_t groups = probe->groups * (uint64_t)lround(factor);
    if (probe->max_turns || groups * probe->group > MAX_ITEMS)
        return false;
    probe->groups = groups;
    return true;
}

static bool verify(struct bench *bench, const struct probe *probe)
{
    if (!probe->check)
        return true;
    if (!clear_output(bench) || !probe_launch(bench, probe))
        return false;
    error_set(&bench->error, CLROOF_DRIVER, "the probe's output differs from the host's");
    return probe->check(bench, probe);
}

double probe_seconds(struct bench *bench, struct probe *probe)
{
    const struct timer_policy glance = { .max_samples = 1, .warm = true, .launched = true };
    const struct timer_policy policy = { .budget_s = target_seconds(bench, probe) * 10,
                                         .precision = 0.002,
                                         .min_samples = 2,
                                         .max_samples = probe->careful ? 12
                                                        : probe->brief ? 2
                                                                       : 5,
                                         .warm = true,
                                         .launched = true };
    if (probe->growth != GROW_NOTHING && !probe_launch(bench, probe))
        return NAN;
    double seconds = 0;
    while (probe->growth != GROW_NOTHING && !isnan(seconds = run(bench, probe, &glance)) &&
           grow(bench, probe, seconds))
        ;

    /* A glance that met another program on the CPU was too long, and stopped the growth early. */
    do {
        if (isnan(seconds) || !verify(bench, probe))
            return NAN;
        seconds = run(bench, probe, &policy);
    } while (!isnan(seconds) && grow(bench, probe, 2 * seconds));
    if (seconds == 0)
        error_set(&bench->error, CLROOF_DRIVER, "the probe is too short for the device's clock");
    return seconds > 0 ? seconds : NAN;
}

double probe_rate(struct bench *bench, struct probe *probe)
{
    double seconds = probe_seconds(bench, probe);
    double launches = probe->whole_pool ? (double)bench->made.pool.count : 1;
    return launches * (double)probe->groups * probe->group * probe->turns / seconds;
}

bool bench_word_is(struct bench *bench, handle buffer, uint64_t index, uint32_t wanted)
{
    uint32_t word;
    return device_read(bench->device, buffer, index * sizeof word, &word, sizeof word,
                       &bench->error) &&
           word == wanted;
}

void bench_skip(struct bench *bench, const char *path, const char *reason)
{
    put_string(put_object(bench->roof, "skipped"), path, reason);
}

const char *bench_reason(const struct bench *bench, const char *path)
{
    return get_string(json_object_get(get(bench->roof, "skipped"), path), "");
}

void bench_put(struct bench *bench, const char *path, double figure)
{
    json_t *object = bench->roof;
    const char *key = path;
    for (const char *dot; (dot = strchr(key, '.')); key = dot + 1) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)(dot - key), key);
        object = put_object(object, name);
    }
    put_number(object, key, figure);
    if (!isfinite(figure))
        bench_skip(bench, path, bench->error.message);
}

uint64_t power_below(double value)
{
    return value >= 1 ? (uint64_t)1 << ilogb(value) : 1;
}
