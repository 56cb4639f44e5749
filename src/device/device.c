#include "device/device.h"

#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "base/text.h"
#include "device/builders.h"
#include "device/discover.h"
#include "launch/signature.h"

enum { DEFAULT_TIMEOUT_S = 20, BUILD_TIMEOUT_S = 600 };

#define COMPILER "the device's compiler"

struct device {
    struct arena arena;
    const struct listed_device *listed;
    struct child *worker;
    clroof_options options;
    handle last_handle, last_void;
    struct device_clock clock;
    struct builders *builders;
};

/* How long the driver may take to move data or compile for a range. It follows the time-out, so
 * that a driver that hangs cannot turn a short one into minutes. */
static double driver_patience(const struct device *device)
{
    return fmin(DRIVER_TIMEOUT_S, 10 + 5 * device_timeout(device));
}

/* Sends a request whose reply is empty. */
static bool command(struct device *device, const char *verb, json_t *request, double timeout_s,
                    const char *doing, clroof_error *error)
{
    json_auto_t *reply = child_call(device->worker, verb, request, timeout_s, doing, error);
    return reply != NULL;
}

/* Sends a request that creates an object under a new handle. */
static handle create(struct device *device, const char *verb, json_t *request, double timeout_s,
                     const char *doing, clroof_error *error)
{
    handle created = ++device->last_handle;
    put_integer(request, "handle", created);
    return command(device, verb, request, timeout_s, doing, error) ? created : 0;
}

static bool attach(struct device *device, clroof_error *error)
{
    const size_list *place = &device->listed->place;
    json_t *request = json_pack("{so}", "place", json_integers(place->items, place->count));
    return command(device, "open", request, DRIVER_TIMEOUT_S, "opening the device", error);
}

bool device_restart(struct device *device, clroof_error *error)
{
    struct child *fresh = worker_start(device->listed->icd, device->options.cancel, error);
    if (!fresh)
        return false;
    child_stop(device->worker);
    device->worker = fresh;
    device->last_void = device->last_handle;
    return attach(device, error);
}

struct device *device_open_preferring(enum device_type type, const clroof_options *options,
                                      clroof_error *error)
{
    struct device *device = g_new0(struct device, 1);
    if (options)
        device->options = *options;
    const char *wanted = device->options.device ? device->options.device : getenv("CLROOF_DEVICE");
    const struct device_list *list =
        device_discover(&device->arena, &device->worker, device->options.cancel, error);
    if (list)
        device->listed = device_choose(list, wanted && *wanted ? wanted : NULL, type, error);
    if (device->listed)
        device->builders = builders_new(device);
    if (device->listed && (device->worker ? attach(device, error) : device_restart(device, error)))
        return device;
    device_close(device);
    return NULL;
}

struct device *device_open(const clroof_options *options, clroof_error *error)
{
    return device_open_preferring(DEVICE_GPU, options, error);
}

void device_close(struct device *device)
{
    if (!device)
        return;
    builders_free(device->builders);
    child_stop(device->worker);
    arena_free(&device->arena);
    g_free(device);
}

const struct device_facts *device_facts(const struct device *device)
{
    return &device->listed->facts;
}

bool device_is(const struct device *device, enum device_type type)
{
    return device_facts(device)->type == type;
}

bool device_is_pocl_cpu(const struct device *device)
{
    return device_is(device, DEVICE_CPU) &&
           text_equal(device_facts(device)->platform, "Portable Computing Language");
}

const clroof_options *device_options(const struct device *device)
{
    return &device->options;
}

struct builders *device_builders(const struct device *device)
{
    return device->builders;
}

void device_dismiss_builders(struct device *device)
{
    builders_free(device->builders);
    device->builders = builders_new(device);
}

bool device_alive(const struct device *device)
{
    return child_alive(device->worker);
}

bool device_holds(const struct device *device, handle object)
{
    return object > device->last_void && device_alive(device);
}

double device_timeout(const struct device *device)
{
    return device->options.timeout_s > 0 ? device->options.timeout_s : DEFAULT_TIMEOUT_S;
}

struct child *device_worker(const struct device *device)
{
    return device->worker;
}

struct device_clock *device_clock(struct device *device)
{
    return &device->clock;
}

void device_release(struct device *device, handle object)
{
    clroof_error ignored;
    if (device_holds(device, object))
        command(device, "release", json_pack("{si}", "handle", object), driver_patience(device),
                "the driver", &ignored);
}

handle device_build(struct device *device, const char *name, const char *source,
                    const char *options, clroof_error *error)
{
    return device_build_within(device, name, source, options, BUILD_TIMEOUT_S, error);
}

handle device_build_within(struct device *device, const char *name, const char *source,
                           const char *options, double seconds, clroof_error *error)
{
    json_t *request = json_pack("{so so so}", "name", json_text(name), "source", json_text(source),
                                "options", json_text(options));
    builders_before(device->builders, source, options);
    handle built =
        create(device, "build", request, fmax(seconds, driver_patience(device)), COMPILER, error);
    builders_after(device->builders);
    return built;
}

bool device_was_compiling(const clroof_error *error)
{
    return error->status == CLROOF_TIMEOUT && g_str_has_prefix(error->message, COMPILER);
}

handle device_build_spirv(struct device *device, const char *name, const char *base64,
                          const char *options, const struct signature *signature,
                          clroof_error *error)
{
    json_t *request =
        json_pack("{so ss so s{ss}}", "name", json_text(name), "base64", base64, "options",
                  json_text(options), "entry", "symbol", signature->symbol);
    for (size_t i = 0; i < signature->param_count; i++) {
        const struct param *param = &signature->params[i];
        if (param->inner || param->offset)
            json_add(put_list(json_at(request, "entry"), "pointers"),
                     json_pack("{si sb si si sI}", "param", (int)i, "inner", param->inner, "holder",
                               (int)param->holder, "at", (int)param->at, "offset",
                               (json_int_t)param->offset));
    }
    return create(device, "build-spirv", request, BUILD_TIMEOUT_S, "the device's compiler", error);
}

bool device_signature(struct device *device, handle program, const char *wanted, const char *path,
                      struct signature *signature, struct arena *arena, clroof_error *error)
{
    json_auto_t *reply =
        child_call(device->worker, "kernels", json_pack("{si}", "program", program),
                   DRIVER_TIMEOUT_S, "listing the kernels", error);
    const json_t *kernel =
        reply ? signature_choose(json_object_get(reply, "kernels"), wanted, path, error) : NULL;
    return kernel && signature_read(signature, kernel, arena, error);
}

handle device_buffer(struct device *device, uint64_t bytes, clroof_error *error)
{
    return create(device, "buffer", json_pack("{sI}", "bytes", (json_int_t)bytes), DRIVER_TIMEOUT_S,
                  "creating a buffer", error);
}

handle device_addressed_buffer(struct device *device, uint64_t bytes, clroof_error *error)
{
    return create(device, "buffer", json_pack("{sI sb}", "bytes", (json_int_t)bytes, "svm", true),
                  DRIVER_TIMEOUT_S, "creating a buffer", error);
}

handle device_image(struct device *device, const struct image_shape *shape, clroof_error *error)
{
    json_t *request = json_pack("{ss ss ss s[III]}", "type", shape->type, "order", shape->order,
                                "channel", shape->channel, "size", (json_int_t)shape->width,
                                (json_int_t)shape->height, (json_int_t)shape->depth);
    return create(device, "image", request, DRIVER_TIMEOUT_S, "creating an image", error);
}

handle device_sampler(struct device *device, const struct sampler_shape *shape, clroof_error *error)
{
    json_t *request = json_pack("{sb sb ss}", "normalized", shape->normalized, "linear",
                                shape->linear, "addressing", shape->addressing);
    return create(device, "sampler", request, DRIVER_TIMEOUT_S, "creating a sampler", error);
}

static size_t chunk_size(uint64_t left)
{
    return MIN(left, WINDOW_BYTES);
}

/* Moves the next chunk of the `left` bytes at `offset`, to or from the window. */
static bool move(struct device *device, const char *way, handle buffer, uint64_t offset,
                 uint64_t left, clroof_error *error)
{
    json_t *request = json_pack("{ss si sI sI}", "way", way, "buffer", buffer, "offset",
                                (json_int_t)offset, "size", (json_int_t)chunk_size(left));
    return command(device, "move", request, driver_patience(device), "moving a buffer's contents",
                   error);
}

bool device_upload(struct device *device, handle buffer, uint64_t offset, uint64_t bytes,
                   chunk_function *produce, void *context, clroof_error *error)
{
    for (uint64_t at = offset, end = offset + bytes; at < end; at += WINDOW_BYTES)
        if (!produce(context, at, child_window(device->worker), chunk_size(end - at), error) ||
            !move(device, "write", buffer, at, end - at, error))
            return false;
    return true;
}

bool device_download(struct device *device, handle buffer, uint64_t offset, uint64_t bytes,
                     chunk_function *consume, void *context, clroof_error *error)
{
    for (uint64_t at = offset, end = offset + bytes; at < end; at += WINDOW_BYTES)
        if (!move(device, "read", buffer, at, end - at, error) ||
            !consume(context, at, child_window(device->worker), chunk_size(end - at), error))
            return false;
    return true;
}

bool device_write(struct device *device, handle buffer, uint64_t offset, const void *data,
                  size_t size, clroof_error *error)
{
    for (size_t at = 0; at < size; at += WINDOW_BYTES) {
        memcpy(child_window(device->worker), (const char *)data + at, chunk_size(size - at));
        if (!move(device, "write", buffer, offset + at, size - at, error))
            return false;
    }
    return true;
}

bool device_read(struct device *device, handle buffer, uint64_t offset, void *data, size_t size,
                 clroof_error *error)
{
    for (size_t at = 0; at < size; at += WINDOW_BYTES) {
        if (!move(device, "read", buffer, offset + at, size - at, error))
            return false;
        memcpy((char *)data + at, child_window(device->worker), chunk_size(size - at));
    }
    return true;
}

bool device_zero(struct device *device, handle buffer, clroof_error *error)
{
    return command(device, "zero", json_pack("{si}", "buffer", buffer), driver_patience(device),
                   "clearing a buffer", error);
}

handle device_zeroed(struct device *device, uint64_t bytes, clroof_error *error)
{
    handle buffer = device_buffer(device, bytes, error);
    if (buffer && device_zero(device, buffer, error))
        return buffer;
    device_release(device, buffer);
    return 0;
}

bool device_copy(struct device *device, struct copy copy, clroof_error *error)
{
    return command(device, "copy", json_pack("[ii]", copy.from, copy.to), driver_patience(device),
                   "copying a buffer", error);
}

handle device_bind(struct device *device, const struct call *call, clroof_error *error)
{
    const struct range *range = &call->range;
    json_t *request =
        json_pack("{si ss so so so}", "program", call->program, "kernel", call->kernel, "global",
                  json_integers(range->global, range->dimensions), "local",
                  json_integers(range->local, range->dimensions), "offset",
                  json_integers(range->offset, range->dimensions));
    json_t *args = put_list(request, "args");
    for (size_t i = 0; i < call->arg_count; i++) {
        const struct call_arg *arg = &call->args[i];
        g_autofree char *encoded = arg->value ? g_base64_encode(arg->value, arg->size) : NULL;
        json_add(args, json_pack("{si sI ss?}", "object", arg->object, "size",
                                 (json_int_t)arg->size, "base64", encoded));
    }
    return create(device, "bind", request, BUILD_TIMEOUT_S, "setting the arguments", error);
}

bool device_resources(struct device *device, handle call, struct call_resources *resources,
                      clroof_error *error)
{
    json_auto_t *reply = child_call(device->worker, "resources", json_pack("{si}", "call", call),
                                    DRIVER_TIMEOUT_S, "the driver", error);
    *resources =
        (struct call_resources){ get_number(reply, "max_group"),
                                 get_number(reply, "group_multiple"),
                                 get_number(reply, "local_bytes"),
                                 get_number(reply, "private_bytes"), get_number(reply, "lanes") };
    return reply != NULL;
}

bool device_launch(struct device *device, handle call, double patience, clroof_error *error)
{
    /* The worker keeps the time itself, since only it can tell compiling from running. */
    double limit = device_timeout(device) * patience;
    double compiling = device_is(device, DEVICE_CPU) ? driver_patience(device) : 0;
    json_t *request =
        json_pack("{si sf sf}", "call", call, "timeout_s", limit, "compile_s", compiling);
    json_auto_t *reply = child_call(device->worker, "launch", request,
                                    limit + fmax(compiling + 1, 5), "the kernel", error);
    device_remember(device, call, get_number(reply, "event_s"));
    return reply != NULL;
}

void device_remember(struct device *device, handle call, double seconds)
{
    struct device_clock *clock = &device->clock;
    if (!(seconds > NOTABLE_LAUNCH_S))
        return;
    double before = device_last_launch_s(device, call);
    if (before > DEAR_LAUNCH_S)
        clock->repeats = launches_agree(before, seconds);
    LIST_ADD(&device->arena, &clock->launches, { call, seconds });
}

double device_last_launch_s(const struct device *device, handle call)
{
    double seconds = NAN;
    LIST_EACH (launch, &device->clock.launches)
        seconds = launch->call == call ? launch->seconds : seconds;
    return seconds;
}
