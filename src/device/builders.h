/* Compiling ahead. A driver compiles one program at a time within a process, but keeps what it has
 * compiled on disk. So further processes, the builders, compile programs that the device will soon
 * be asked for, and it finds them in the driver's cache. They start only once the device has been
 * slow over a build and the host has a core to spare, and stop if the driver proves to keep
 * nothing. No failure of theirs matters. */
#pragma once

#include "device/device.h"

struct builders;

/* In a rehearsal, a buffer of zeros that the builder makes. */
#define ARG_SCRATCH(bytes) ((struct call_arg){ .object = -1, .size = (bytes) })

/* Many builds are about to follow, so the first that is slow may start a builder. */
void builders_expect(struct builders *builders);

/* Queues a program, which builders take in the order queued. A CPU's driver compiles for a
 * launch, so there a builder also launches a little of `rehearsal`, which may be NULL. That needs a
 * local size, and no objects but ARG_SCRATCH. Everything is copied. */
void builders_add(struct builders *builders, const char *source, const char *options,
                  const struct call *rehearsal);

/* Queues, before all else, a function that builds and launches programs on a builder's device. */
void builders_add_chore(struct builders *builders, void (*chore)(struct device *own));

/* Takes the program from the queue, or waits until the builder that has it is done. */
void builders_claim(struct builders *builders, const char *source, const char *options);

/* A build from the cache may have no log. This is the one that a GPU's builder got for the device's
 * last program, if it had a rehearsal; else NULL. */
const char *builders_log(const struct builders *builders);

/* Empties the queue. On a CPU it also waits until no builder is at work, as timing needs. */
void builders_settle(struct builders *builders);

/* The rest is for device.c. */

struct builders *builders_new(const struct device *device);
void builders_free(struct builders *builders); /* accepts NULL */

/* Around each of the device's own builds. The first claims the program. */
void builders_before(struct builders *builders, const char *source, const char *options);
void builders_after(struct builders *builders);
