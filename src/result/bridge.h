/* Results as JSON, for the commands and reports that do not use the records yet. */
#ifndef RESULT_BRIDGE_H
#define RESULT_BRIDGE_H

#include "base/json.h"
#include "clroof/result.h"

const json_t *result_json(const clroof_result *result);

/* The keys that every result has, with no roof and no kernels yet. `facts` may be NULL. */
json_t *result_start(const char *command, const json_t *facts);

/* Takes over `root`. NULL passes through, leaving `error` as it is. */
clroof_result *result_wrap(json_t *root, clroof_error *error);

/* A kernel's entry with every fixed key there and unknown. */
json_t *result_kernel(const char *name);

/* Sets a kernel's "status" and "error" from a failure. */
void result_set_failure(json_t *kernel, const clroof_error *error);

#endif
