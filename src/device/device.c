/* A device's life, its programs and its launches. */
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "device/private.h"

enum { DEFAULT_TIMEOUT_S = 20, BUILD_TIMEOUT_S = 600 };

json_t *device_request(struct device *device, const char *verb, json_t *request, double timeout_s,
                       const char *doing, clroof_error *error)
{
    return child_call(device->worker, verb, request, timeout_s, doing, error);
}

static bool succeeded(json_t *reply)
{
    bool replied = reply != NULL;
    json_decref(reply);
    return replied;
}

bool device_command(struct device *device, const char *verb, json_t *request, const char *doing,
                    clroof_error *error)
{
    return succeeded(device_request(device, verb, request, device_patience(device), doing, error));
}

handle device_create(struct device *device, const char *verb, json_t *request, double timeout_s,
                     const char *doing, clroof_error *error)
{
    handle created = ++device->last_handle;
    put_integer(request, "handle", created);
    return succeeded(device_request(device, verb, request, timeout_s, doing, error)) ? created : 0;
}

static bool attach(struct device *device, clroof_error *error)
{
    json_t *request = json_pack("{sO}", "place", get(device->facts, "place"));
    return succeeded(
        device_request(device, "open", request, DRIVER_TIMEOUT_S, "opening the device", error));
}

bool device_restart(struct device *device, clroof_error *error)
{
    struct child *fresh = worker_start(device->facts, error);
    if (!fresh)
        return false;
    child_stop(device->worker);
    device->worker = fresh;
    return attach(device, error);
}

struct device *device_open(const clroof_options *options, clroof_error *error)
{
    struct device *device = calloc(1, sizeof *device);
    if (!device) {
        fail_memory(error);
        return NULL;
    }
    if (options)
        device->options = *options;
    const char *wanted = device->options.device ? device->options.device : getenv("CLROOF_DEVICE");
    json_t *list = discover(&device->worker, error);
    if (list)
        device->facts =
            json_incref(discover_choose(list, wanted && *wanted ? wanted : NULL, error));
    json_decref(list);
    if (device->facts && (device->worker ? attach(device, error) : device_restart(device, error)))
        return device;
    device_close(device);
    return NULL;
}

void device_close(struct device *device)
{
    if (!device)
        return;
    child_stop(device->worker);
    json_decref(device->facts);
    free(device);
}

const json_t *device_facts(const struct device *device)
{
    return device->facts;
}

bool device_is(const struct device *device, const char *type)
{
    return same(get_string(device->facts, "type"), type);
}

const clroof_options *device_options(const struct device *device)
{
    return &device->options;
}

bool device_alive(const struct device *device)
{
    return child_alive(device->worker);
}

double device_timeout(const struct device *device)
{
    return device->options.timeout_s > 0 ? device->options.timeout_s : DEFAULT_TIMEOUT_S;
}

double device_patience(const struct device *device)
{
    return fmin(DRIVER_TIMEOUT_S, 10 + 5 * device_timeout(device));
}

void device_release(struct device *device, handle object)
{
    clroof_error ignored;
    if (object && device_alive(device))
        device_command(device, "release", json_pack("{si}", "handle", object), "the driver",
                       &ignored);
}

handle device_build(struct device *device, const char *name, const char *source,
                    const char *options, clroof_error *error)
{
    json_t *request = json_pack("{so so so}", "name", json_text(name), "source", json_text(source),
                                "options", json_text(options));
    return device_create(device, "build", request, BUILD_TIMEOUT_S, "the device's compiler", error);
}

json_t *device_kernels(struct device *device, handle program, clroof_error *error)
{
    json_t *reply = device_request(device, "kernels", json_pack("{si}", "program", program),
                                   DRIVER_TIMEOUT_S, "listing the kernels", error);
    json_t *kernels = json_incref(get(reply, "kernels"));
    json_decref(reply);
    return kernels;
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
        json_t *entry = append_object(args);
        put_integer(entry, "object", arg->object);
        put_integer(entry, "size", (int64_t)arg->size);
        for (size_t at = 0; arg->value && at < arg->size; at++)
            json_array_append_new(put_list(entry, "bytes"),
                                  json_integer(((const unsigned char *)arg->value)[at]));
    }
    return device_create(device, "bind", request, BUILD_TIMEOUT_S, "setting the arguments", error);
}

json_t *device_call_facts(struct device *device, handle call, clroof_error *error)
{
    return device_request(device, "call-facts", json_pack("{si}", "call", call), DRIVER_TIMEOUT_S,
                          "the driver", error);
}

bool device_launch(struct device *device, handle call, double patience, clroof_error *error)
{
    /* The worker keeps the time itself, since only it can tell compiling from running. */
    double limit = device_timeout(device) * patience;
    double compiling = device_is(device, "cpu") ? device_patience(device) : 0;
    json_t *request =
        json_pack("{si sf sf}", "call", call, "timeout_s", limit, "compile_s", compiling);
    return succeeded(device_request(device, "launch", request, limit + fmax(compiling + 1, 5),
                                    "the kernel", error));
}
