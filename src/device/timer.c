#include "device/timer.h"

#include <math.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/embedded.h"
#include "base/progress.h"

/* A GPU that has been idle needs about this long to reach its working clock. */
static const double warm_up_s = 0.05;

struct reading {
    double event_s, host_s; /* for one repeat; event_s is NAN if the driver gave none */
};

struct timer {
    struct device *device;
    struct device_clock *clock;
    struct timer_policy policy;
    handle program, filler, evict;
};

static json_t *time_request(const struct timer *timer, const struct timed *item, unsigned repeats)
{
    json_t *request = json_pack("{si si sb sb sb}", "repeats", (int)repeats, "before", timer->evict,
                                "span", timer->policy.back_to_back, "as_one", timer->policy.as_one,
                                "host", timer->clock->doubt != NULL);
    json_t *calls = put_list(request, "calls"), *copies = put_list(request, "copies");
    if (item->call)
        json_array_append_new(calls, json_integer(item->call));
    for (size_t i = 0; i < item->call_count; i++)
        json_array_append_new(calls, json_integer(item->calls[i]));
    for (size_t i = 0; i < timer->policy.restore_count; i++) {
        struct copy copy = timer->policy.restore[i];
        json_array_append_new(copies, json_pack("[ii]", copy.from, copy.to));
    }
    return request;
}

static bool read_clocks(const struct timer *timer, const struct timed *item, unsigned repeats,
                        struct reading *reading, clroof_error *error)
{
    json_auto_t *reply =
        child_call(device_worker(timer->device), "time", time_request(timer, item, repeats),
                   device_timeout(timer->device) + 5, "the kernel", error);
    *reading = (struct reading){ get_number(reply, "event_s") / repeats,
                                 get_number(reply, "host_s") / repeats };
    return reply != NULL;
}

static bool build_support(struct timer *timer, clroof_error *error)
{
    if (!timer->program)
        timer->program =
            device_build(timer->device, "timer.cl", embedded_text("timer.cl"), "", error);
    return timer->program != 0;
}

static bool spin(const struct timer *timer, handle out, uint64_t items, uint32_t steps,
                 struct reading *reading, clroof_error *error)
{
    struct device *device = timer->device;
    struct call call = { timer->program,
                         "spin",
                         { 1, { items }, { 1 }, { 0 } },
                         (struct call_arg[]){ ARG_OBJECT(out), ARG_VALUE(steps) },
                         2 };
    struct timed item = { .call = device_bind(device, &call, error) };
    double patience = fmax(1, 2 / device_timeout(device));
    /* A launch without steps comes first, and takes any compiling on itself. */
    bool ran = item.call && (steps || device_launch(device, item.call, patience, error)) &&
               read_clocks(&(struct timer){ device, timer->clock }, &item, 1, reading, error);
    device_release(device, item.call);
    return ran;
}

/* Events are true if they ever account for most of what the host saw of a launch. A busy host only
 * makes its own figure longer, so one agreement settles it, while a shortfall counts only in
 * launches far longer than the worst delay that the host has added to an empty one. */
static bool compare_clocks(struct timer *timer, handle out, clroof_error *error)
{
    double delay = 0;
    uint64_t items = 64;
    for (int shortfalls = 0; shortfalls < 5 && items < 1U << 26;) {
        struct reading idle, busy;
        if (!spin(timer, out, items, 0, &idle, error) ||
            !spin(timer, out, items, 20000, &busy, error))
            return false;
        if (!(busy.event_s >= 0)) {
            timer->clock->doubt = "the driver gives no valid event times";
            return true;
        }
        if (busy.event_s > 1.1 * busy.host_s + 1e-3)
            break;
        if (busy.event_s > 0.8 * busy.host_s && busy.event_s < 1.1 * busy.host_s)
            return true;
        delay = fmax(delay, idle.host_s);
        if (busy.host_s > fmin(0.5, fmax(0.02, 10 * delay)))
            shortfalls++;
        else
            items *= busy.host_s < 0.005 ? 4 : 2;
    }
    timer->clock->doubt = "the driver's event times disagree with the host's clock";
    return true;
}

static bool check_clock(struct timer *timer, clroof_error *error)
{
    struct device *device = timer->device;
    if (timer->clock->checked)
        return true;
    handle out = build_support(timer, error) ? device_buffer(device, 64 * 4, error) : 0;
    timer->clock->checked = out && compare_clocks(timer, out, error);
    device_release(device, out);
    return timer->clock->checked;
}

static bool prepare_eviction(struct timer *timer, clroof_error *error)
{
    uint64_t items = (timer->policy.evict_bytes + 4095) / 4096 * 256;
    if (!items)
        return true;
    timer->filler =
        build_support(timer, error) ? device_buffer(timer->device, items * 16, error) : 0;
    if (!timer->filler || !device_zero(timer->device, timer->filler, error))
        return false;
    struct call call = { timer->program,
                         "evict",
                         { 1, { items }, { 0 }, { 0 } },
                         (struct call_arg[]){ ARG_OBJECT(timer->filler) },
                         1 };
    timer->evict = device_bind(timer->device, &call, error);
    return timer->evict && device_launch(timer->device, timer->evict, 10, error);
}

/* PoCL compiles on the first launch of each local size, so that launch is never a sample. */
static bool launch_first(const struct timer *timer, const struct timed *item, clroof_error *error)
{
    for (size_t i = 0; i < timer->policy.restore_count; i++)
        if (!device_copy(timer->device, timer->policy.restore[i], error))
            return false;
    for (size_t i = 0; i < item->call_count; i++)
        if (!device_launch(timer->device, item->calls[i], 1, error))
            return false;
    return !item->call || device_launch(timer->device, item->call, 1, error);
}

/* Enough repeats that a sample spans many ticks of the clock in use, unless the untimed work
 * around them, which `wall_s` includes, would make it slow. */
static unsigned batch_for(const struct timer *timer, const struct timed *item, double seconds,
                          double wall_s)
{
    if (isnan(seconds))
        return 1;
    double tick = device_facts(timer->device)->timer_resolution_ns * 1e-9;
    double wanted = timer->clock->doubt ? 5e-3 : fmax(2e-4, fmin(200 * tick, 0.02));
    double most = timer->evict ? 4 : fmin(64, (double)MAX_CALLS / (double)(item->call_count + 1));
    most = fmin(most, 0.25 / wall_s);
    return (unsigned)fmax(1, fmin(most, wanted / fmax(seconds, 1e-9)));
}

static void record(struct timed *item, double seconds)
{
    item->samples[item->sample_count++] = seconds;
    item->time = summarise(item->samples, item->sample_count);
}

/* Gives NAN, and turns to the host's clock, if the driver's proves wrong after all. */
static bool sample(const struct timer *timer, const struct timed *item, double *seconds,
                   clroof_error *error)
{
    struct reading reading;
    if (!read_clocks(timer, item, item->batch, &reading, error))
        return false;
    *seconds = timer->clock->doubt ? reading.host_s : reading.event_s;
    if (!(*seconds >= 0 && *seconds <= 1.1 * reading.host_s + 1e-4)) {
        timer->clock->doubt = "the driver gave an impossible event time";
        *seconds = NAN;
    }
    /* The whole batch fell between two ticks, and only the host saw it take any time. */
    if (*seconds == 0)
        *seconds = reading.host_s;
    if (!item->call_count && !timer->evict)
        device_remember(timer->device, item->call, *seconds);
    return true;
}

static bool is_frugal(const struct timer *timer)
{
    return timer->policy.frugal && device_is(timer->device, DEVICE_GPU) && !timer->evict &&
           !timer->clock->doubt;
}

static void recall(const struct timer *timer, struct timed *item)
{
    LIST_EACH (launch, &timer->clock->launches)
        if (is_frugal(timer) && launch->call == item->call && launch->seconds > DEAR_LAUNCH_S &&
            item->sample_count < MAX_SAMPLES / 2)
            record(item, launch->seconds);
}

static bool is_settled(const struct timer *timer, const struct timed *item)
{
    return is_frugal(timer) && timer->clock->repeats && item->sample_count &&
           item->time.least > DEAR_LAUNCH_S;
}

static double precision_for(const struct timer *timer, const struct timed *item,
                            const struct timed *first)
{
    double ratio = timer->policy.beside_first ? first->time.median / item->time.median : 1;
    return timer->policy.precision * fmax(1, ratio);
}

/* Intervals this close leave no verdict in doubt. They will do once half the budget is spent, or at
 * once where rounds are dear, since long launches average out much of the noise. */
static bool are_close_enough(const struct timer *timer, const struct timed *items, size_t count,
                             double spent_s)
{
    static const double dear_round_s = 0.5, close = 0.05;
    double round_s = 0, widest_s = 0;
    for (size_t i = 0; i < count; i++) {
        round_s += items[i].time.median;
        widest_s = fmax(widest_s, items[i].time.high - items[i].time.low);
    }
    return timer->policy.frugal && timer->policy.beside_first &&
           (round_s > dear_round_s || spent_s > timer->policy.budget_s / 2) &&
           widest_s <= close * items->time.median;
}

static bool warm_up(const struct timer *timer, struct timed *items, size_t count,
                    clroof_error *error)
{
    for (size_t i = 0; i < count; i++) {
        items[i].batch = 1;
        items[i].sample_count = 0;
        recall(timer, &items[i]);
    }
    double until = clock_now() + (timer->policy.warm ? 0 : warm_up_s);
    do {
        for (size_t i = 0; i < count; i++) {
            if (is_settled(timer, &items[i]))
                continue;
            double seconds, start = clock_now();
            if (!sample(timer, &items[i], &seconds, error))
                return false;
            double wall_s = (clock_now() - start) / items[i].batch;
            items[i].batch = batch_for(timer, &items[i], seconds, wall_s);
            /* A launch this long has warmed itself up, and is too dear to throw away. */
            bool kept = seconds > 2 * warm_up_s ||
                        (timer->policy.keep_first && items[i].batch == 1 && !isnan(seconds));
            if (kept && (items[i].sample_count == 0 || seconds > DEAR_LAUNCH_S))
                record(&items[i], seconds);
        }
    } while (clock_now() < until);
    return true;
}

static bool take_samples(const struct timer *timer, struct timed *items, size_t count,
                         clroof_error *error)
{
    const struct timer_policy *policy = &timer->policy;
    const char *doubt = timer->clock->doubt;
    double start = clock_now();
    if (!warm_up(timer, items, count, error))
        return false;
    for (size_t round = 0; round < policy->max_samples; round++) {
        bool steady = true;
        for (size_t turn = 0; turn < count; turn++) {
            /* Alternate rounds run backwards, so that no item always follows the same other. */
            struct timed *item = &items[round % 2 ? count - 1 - turn : turn];
            double seconds;
            if (item->sample_count <= round && !is_settled(timer, item)) {
                if (!sample(timer, item, &seconds, error))
                    return false;
                record(item, seconds);
            }
            item->steady = is_settled(timer, item) || is_steady(item->samples, item->sample_count,
                                                                precision_for(timer, item, items));
            steady = steady && item->steady;
        }
        if (doubt != timer->clock->doubt)
            return take_samples(timer, items, count, error);
        double spent = clock_now() - start;
        steady =
            steady || are_close_enough(timer, items, count, spent) ||
            (policy->will_do && spent > policy->budget_s / 4 && policy->will_do(policy->context));
        if (round + 1 >= policy->min_samples && (steady || spent >= policy->budget_s))
            break;
        if (spent > 1)
            progress(device_options(timer->device), "timing, round %zu", round + 2);
    }
    return true;
}

static struct timer_policy with_defaults(const struct device *device,
                                         const struct timer_policy *given)
{
    struct timer_policy policy = given ? *given : (struct timer_policy){ 0 };
    if (policy.budget_s <= 0)
        policy.budget_s = device_options(device)->budget_s;
    if (policy.budget_s <= 0)
        policy.budget_s = device_is(device, DEVICE_GPU) ? 2 : 6;
    if (policy.precision <= 0)
        policy.precision = 0.01;
    if (policy.min_samples == 0)
        policy.min_samples = 3;
    if (policy.max_samples == 0 || policy.max_samples > MAX_SAMPLES)
        policy.max_samples = MAX_SAMPLES;
    return policy;
}

bool timer_measure(struct device *device, struct timed *items, size_t count,
                   const struct timer_policy *policy, clroof_error *error)
{
    struct timer timer = { device, device_clock(device), with_defaults(device, policy) };
    bool done = check_clock(&timer, error) && prepare_eviction(&timer, error);
    for (size_t i = 0; done && !timer.policy.launched && i < count; i++)
        done = launch_first(&timer, &items[i], error);
    done = done && take_samples(&timer, items, count, error);
    device_release(device, timer.evict);
    device_release(device, timer.filler);
    device_release(device, timer.program);
    return done;
}

const char *timer_doubt(struct device *device)
{
    return device_clock(device)->doubt;
}

struct timing timer_result(struct device *device, const struct timed *item, struct arena *arena)
{
    return (struct timing){
        .median_s = item->time.median,
        .min_s = item->time.least,
        .spread = item->time.spread,
        .samples = (double)item->sample_count,
        .batch = item->batch,
        .steady = maybe_of(item->steady),
        .clock = device_clock(device)->doubt ? TIMED_BY_HOST : TIMED_BY_EVENT,
        .samples_s = { arena_copy(arena, item->samples, item->sample_count, sizeof *item->samples),
                       item->sample_count },
    };
}
