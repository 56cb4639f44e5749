/* Making results. */
#ifndef RESULT_RESULT_H
#define RESULT_RESULT_H

#include "base/json.h"
#include "clroof/result.h"

enum { RESULT_FORMAT = 1 };

struct clroof_result {
    json_t *root;
};

/* The keys that every result has, with no roof and no kernels yet. `facts` may be NULL. */
json_t *result_start(const char *command, const json_t *facts);

/* Takes over `root`. NULL passes through, leaving `error` as it is. */
clroof_result *result_wrap(json_t *root, clroof_error *error);

/* A kernel's entry with every fixed key there and unknown. */
json_t *result_kernel(const char *name);

/* Sets a kernel's "status" and "error" from a failure. */
void result_set_failure(json_t *kernel, const clroof_error *error);

#endif
