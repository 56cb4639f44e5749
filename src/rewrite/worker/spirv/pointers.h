/* Pointers that OpenCL's arguments cannot express. One inside a struct that is passed by value
 * becomes a parameter of its own, and one into the middle of a buffer has its offset added by the
 * kernel. From then on every buffer is an ordinary argument. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

/* `pointers` has each one's offset under its name in the launch. Replaces the kernel's function if
 * there are any, and extends the signature. */
bool expose_pointers(struct kernel *kernel, const json_t *pointers, json_t *signature,
                     clroof_error *error);

/* Whether the lowered kernel reads a pointer from global memory, and follows it. */
bool follows_stored_pointer(const struct kernel *kernel);
