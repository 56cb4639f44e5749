/* Calls of built-in functions. Each argument is cast to the type in the mangled name, so that the
 * device's compiler picks the same overload. Constants that vendors may number as they like are
 * written by name. */
#pragma once

#include "rewrite/worker/emit/emit.h"

const char *call_for(struct emitter *e, const struct node *node, const char *pointer,
                     const char *stored);
