/* What the files of src/device share. */
#ifndef DEVICE_PRIVATE_H
#define DEVICE_PRIVATE_H

#include "base/child.h"
#include "device/device.h"

/* The most that device_patience() ever gives. */
enum { DRIVER_TIMEOUT_S = 120 };

struct device {
    struct child *worker;
    clroof_options options;
    json_t *facts;
    handle last_handle;
    bool clock_checked;
    const char *clock_doubt;
};

/* How long the driver may take to move data, answer a question or compile for a range. It follows
 * the time-out, so that a driver that hangs cannot turn a short one into minutes. */
double device_patience(const struct device *device);

/* Starts a worker that sees the driver of `facts`, or every driver if `facts` is NULL. */
struct child *worker_start(const json_t *facts, clroof_error *error);

/* device_list(), leaving in `*worker` a process that sees the whole list, or NULL. */
json_t *discover(struct child **worker, clroof_error *error);

/* The device of `list` that `wanted` names, or the default one if it is NULL. */
json_t *discover_choose(const json_t *list, const char *wanted, clroof_error *error);

/* Sends a request whose reply is empty. */
bool device_command(struct device *device, const char *verb, json_t *request, const char *doing,
                    clroof_error *error);

/* Sends a request that creates an object under a new handle. */
handle device_create(struct device *device, const char *verb, json_t *request, double timeout_s,
                     const char *doing, clroof_error *error);

#endif
