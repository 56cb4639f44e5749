/* Writing the SPIR-V that a program was built from. */
#pragma once

#include "base/error.h"
#include "base/json.h"

/* Writes to `path` the module of the recorder's `program_file` that has the kernel `symbol`.
 * Returns its build options, for g_free(). `*constants` becomes its specialisation constants as a
 * launch file has them, unless it has none. */
char *module_write(const char *program_file, const char *symbol, const char *path,
                   json_t **constants, clroof_error *error);
