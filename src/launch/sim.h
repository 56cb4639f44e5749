/* Oclgrind's simulation files. */
#pragma once

#include "base/json.h"

/* The contents of the launch file that says the same. `path` is for messages. */
json_t *sim_parse(const char *text, const char *path, clroof_error *error);
