/* Oclgrind's simulation files. */
#ifndef LAUNCH_SIM_H
#define LAUNCH_SIM_H

#include "base/json.h"

/* The contents of the launch file that says the same. `path` is for messages. */
json_t *sim_parse(const char *text, const char *path, clroof_error *error);

#endif
