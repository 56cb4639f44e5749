/* A helper program that answers requests. It may crash or hang without harming the caller, and
 * it ends when the caller does. base/serve.h is the other side. */
#pragma once

#include "base/channel.h"
#include "base/error.h"

struct child;

/* `settings` is NULL, or NAME=VALUE strings up to a NULL that override the environment.
 * Once `cancel` is requested, no helper starts, and a call ends its helper and fails. */
struct child *child_start(const char *helper, const char *const *settings,
                          const clroof_cancel *cancel, clroof_error *error);

/* Sends `request`, which it takes over, to the handler named `verb`, and returns the reply.
 * `doing` is the subject of the message if the helper crashes or takes more than `timeout_s`;
 * after either, it is no longer alive. */
json_t *child_call(struct child *child, const char *verb, json_t *request, double timeout_s,
                   const char *doing, clroof_error *error);

/* WINDOW_BYTES of memory that the helper sees too. */
void *child_window(const struct child *child);
bool child_alive(const struct child *child);

/* Ends the helper and whatever it started. Accepts NULL. */
void child_stop(struct child *child);
