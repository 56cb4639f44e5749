#include "device/roof/probe.h"

#include <string.h>

#include "base/embedded.h"
#include "device/timer.h"

enum { WIDEST_ELEMENT = 128 };

char *probe_source(const char *file, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    g_autofree char *words = g_strdup_vprintf(format, list);
    va_end(list);
    g_auto(GStrv) macros = g_strsplit(words, " ", -1);
    GString *source = g_string_new(NULL);
    for (char **macro = macros; *macro; macro++)
        g_string_append_printf(source, "#define %s\n", g_strdelimit(*macro, "=", ' '));
    g_string_append(source, embedded_text(file));
    for (char **macro = macros; *macro; macro++)
        g_string_append_printf(source, "#undef %.*s\n", (int)strcspn(*macro, " "), *macro);
    return g_string_free(source, FALSE);
}

/* Once the worker has died, the error that says how must not be overwritten. */
static bool can_go_on(const struct prober *prober)
{
    return device_alive(prober->device) && !prober->clock_frozen;
}

handle prober_build(struct prober *prober, const char *source)
{
    if (!can_go_on(prober))
        return 0;
    if (prober->made.joint && strstr(prober->made.joint_source, source))
        return prober->made.joint;
    return device_build(prober->device, "the probe", source, "-w", &prober->error);
}

handle prober_small(struct prober *prober)
{
    if (!prober->made.small)
        prober->made.small = prober_build(prober, embedded_text("probes/small.cl"));
    return prober->made.small;
}

handle prober_buffer(struct prober *prober, size_t count, uint32_t (*word)(uint64_t index))
{
    g_autofree uint32_t *words = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        words[i] = word(i);
    handle buffer = device_buffer(prober->device, count * 4, &prober->error);
    if (!buffer || !device_write(prober->device, buffer, 0, words, count * 4, &prober->error))
        return 0;
    return buffer;
}

static bool clear_output(struct prober *prober)
{
    if (!prober->made.out)
        prober->made.out =
            device_buffer(prober->device, OUT_SLOTS * WIDEST_ELEMENT, &prober->error);
    return prober->made.out && device_zero(prober->device, prober->made.out, &prober->error);
}

unsigned probe_group(struct prober *prober, const struct probe *probe, unsigned wanted)
{
    if (wanted == 1 || !probe->program || !can_go_on(prober))
        return wanted;
    struct call call = { probe->program, probe->kernel, { 1, { 1 } } };
    handle bound = device_bind(prober->device, &call, &prober->error);
    struct call_resources resources = { 0 };
    if (bound)
        device_resources(prober->device, bound, &resources, &prober->error);
    device_release(prober->device, bound);
    return resources.max_group >= 1 ? (unsigned)power_below(fmin(wanted, resources.max_group))
                                    : wanted;
}

handle probe_bind(struct prober *prober, const struct probe *probe, handle data)
{
    if (!probe->program || !can_go_on(prober) || (!prober->made.out && !clear_output(prober)))
        return 0;
    struct call_arg args[3 + COUNT(probe->args)] = { ARG_OBJECT(prober->made.out), ARG_OBJECT(data),
                                                     ARG_VALUE(probe->turns) };
    for (size_t i = 0; i < probe->arg_count; i++)
        args[3 + i] = ARG_VALUE(probe->args[i]);
    struct call call = { probe->program,
                         probe->kernel,
                         { 1, { probe->groups * probe->group }, { probe->group }, { 0 } },
                         args,
                         3 + probe->arg_count };
    return device_bind(prober->device, &call, &prober->error);
}

/* Launches the probe once if `policy` is NULL. Gives its best time, 0 if untimed, or NAN. */
static double best_time(struct prober *prober, const struct probe *probe,
                        const struct timer_policy *policy)
{
    const struct pool *pool = &prober->made.pool;
    handle calls[MAX_PIECES] = { 0 };
    struct timed timed = { .calls = calls, .call_count = probe->whole_pool ? pool->count : 1 };
    bool done = true;
    for (size_t i = 0; done && i < timed.call_count; i++) {
        calls[i] = probe_bind(prober, probe, probe->whole_pool ? pool->pieces[i] : probe->data);
        done = calls[i] && (policy || device_launch(prober->device, calls[i], 1, &prober->error));
    }
    done = done && (!policy || timer_measure(prober->device, &timed, 1, policy, &prober->error));
    for (size_t i = 0; i < timed.call_count; i++)
        device_release(prober->device, calls[i]);
    return done ? timed.time.least : NAN;
}

bool probe_launch(struct prober *prober, const struct probe *probe)
{
    return !isnan(best_time(prober, probe, NULL));
}

/* Long enough that starting the launch costs about 1%. */
static double target_seconds(const struct prober *prober, const struct probe *probe)
{
    bool quick_start = device_is(prober->device, DEVICE_GPU) && !timer_doubt(prober->device);
    return (quick_start ? 4e-4 : 2e-3) * (probe->careful ? 5 : 1);
}

/* False if the probe is long enough, or as long as it can be. */
static bool grow(const struct prober *prober, struct probe *probe, double seconds)
{
    double factor = fmin(256, target_seconds(prober, probe) / fmax(seconds, 1e-9));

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

static bool verify(struct prober *prober, const struct probe *probe)
{
    if (!probe->check)
        return true;
    /* A CPU takes long over the pool, and its groups are all alike. */
    struct probe checked = *probe;
    if (probe->whole_pool && prober->serial)
        checked.groups = (probe->groups + 255) / 256;
    if (!clear_output(prober) || !probe_launch(prober, &checked))
        return false;
    error_set(&prober->error, CLROOF_DRIVER, "the probe's output differs from the host's");
    return probe->check(prober, &checked);
}

static double turns_of(const struct probe *probe)
{
    return (double)probe->groups * probe->group * probe->turns;
}

/* Grows the probe by single looks at its time. One whose time never changes would grow until a
 * launch took minutes. */
static bool size_up(struct prober *prober, struct probe *probe)
{
    const struct timer_policy glance = {
        .max_samples = 1, .warm = true, .launched = true, .keep_first = true
    };
    double first_turns = turns_of(probe);
    double first_s = probe_launch(prober, probe) ? best_time(prober, probe, &glance) : NAN;
    double seconds = first_s;
    for (bool moved = false; !isnan(seconds) && grow(prober, probe, seconds);) {
        seconds = best_time(prober, probe, &glance);
        moved = moved || !(fabs(seconds - first_s) <= 1e-6 * first_s);
        prober->clock_moves = prober->clock_moves || moved;
        if (!moved && turns_of(probe) >= 1000 * first_turns) {
            prober->clock_frozen = !prober->clock_moves;
            seconds = prober_refuse(prober, "the probe's time does not grow with its work");
        }
    }
    return !isnan(seconds);
}

double probe_rate(struct prober *prober, struct probe *probe)
{
    if (prober->rehearsing)
        return probe_launch(prober, probe) ? 1 : NAN;
    /* A CPU's headline figures are taken twice, some time apart. */
    size_t careful_samples = device_is(prober->device, DEVICE_CPU) ? 6 : 12;
    bool long_pass =
        probe->whole_pool && prober->serial && prober->made.pool.piece_bytes >= 1 << 30;
    const struct timer_policy policy = { .budget_s = target_seconds(prober, probe) * 10,
                                         .precision = 0.002,
                                         .min_samples = long_pass ? 1 : 2,
                                         .max_samples = probe->careful ? careful_samples
                                                        : probe->brief ? 2
                                                                       : 5,
                                         .warm = true,
                                         .launched = true,
                                         .keep_first = true };
    while (probe->likely_rate > 0 && grow(prober, probe, turns_of(probe) / probe->likely_rate))
        ;
    if (probe->growth != GROW_NOTHING && !(probe->likely_rate > 0) && !size_up(prober, probe))
        return NAN;

    /* A glance that met another program on the CPU was too long, and stopped the growth early. */
    double seconds;
    do {
        if (!verify(prober, probe))
            return NAN;
        seconds = best_time(prober, probe, &policy);
    } while (!isnan(seconds) && grow(prober, probe, 2 * seconds));
    if (seconds == 0)
        return prober_refuse(prober, "the probe is too short for the device's clock");
    double launches = probe->whole_pool ? (double)prober->made.pool.count : 1;
    return launches * turns_of(probe) / seconds;
}

double probe_throughput(struct prober *prober, struct probe probe)
{
    unsigned wanted = probe.group ? probe.group : prober->serial ? 1 : prober->group;
    probe.group = probe_group(prober, &probe, wanted);
    probe.groups = (probe.groups ? probe.groups : prober->units * 8) * (wanted / probe.group);
    probe.turns = probe.turns ? probe.turns : 4;
    probe.growth = GROW_TURNS;
    return probe_rate(prober, &probe);
}

bool prober_word_is(struct prober *prober, handle buffer, uint64_t index, uint32_t wanted)
{
    uint32_t word;
    return device_read(prober->device, buffer, index * sizeof word, &word, sizeof word,
                       &prober->error) &&
           word == wanted;
}

void prober_record(struct prober *prober, double *figure, const char *path, double value)
{
    *figure = isfinite(value) ? value : NAN;
    if (isfinite(value))
        return;
    prober_skip(prober, path, prober->error.message);
    list_printf(prober->arena, &prober->failed, "%s", path);
}

struct roof *prober_finish(struct prober *prober)
{
    struct roof *roof = prober->roof;
    for (size_t i = 0; roof->full && i < roof->caches.count; i++)
        if (isnan(roof->caches.items[i].latency_s))
            list_printf(prober->arena, &prober->failed, "caches.%zu.latency_s", i);
    LIST_EACH (path, &prober->failed)
        roof = RECORD_WITH_NULL(prober->arena, roof, roof, *path);
    return roof;
}

static const char **reason_for(const struct roof *roof, const char *path)
{
    LIST_EACH (skipped, &roof->skipped)
        if (g_str_equal(skipped->name, path))
            return &skipped->value;
    return NULL;
}

void prober_skip(struct prober *prober, const char *path, const char *reason)
{
    if (!reason_for(prober->roof, path))
        LIST_ADD(prober->arena, &prober->roof->skipped, { arena_string(prober->arena, path) });
    *reason_for(prober->roof, path) = arena_string(prober->arena, reason);
}

const char *prober_reason(const struct prober *prober, const char *path)
{
    const char **reason = reason_for(prober->roof, path);
    return reason ? *reason : "";
}

double prober_refuse(struct prober *prober, const char *reason)
{
    error_set(&prober->error, CLROOF_UNSUPPORTED, "%s", reason);
    return NAN;
}

uint64_t power_below(double value)
{
    return value >= 1 ? (uint64_t)1 << ilogb(value) : 1;
}
