/* Saving a launch in a folder, with its sources and a launch file that names them. Data files stay
 * where they are, and arrays from memory become files. */
#pragma once

#include "launch/program.h"

#define COPIED_LAUNCH "launch.json"

/* Creates the folder, and fails if saving there would replace any file. */
bool launch_can_save(const clroof_launch *launch, const struct program *program, const char *folder,
                     clroof_error *error);

/* `program` is the launch's, and `texts` has the contents to give each of its files. */
bool launch_save(const clroof_launch *launch, const struct program *program,
                 const char *const *texts, const char *folder, clroof_error *error);
