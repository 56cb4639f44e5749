/* A SPIR-V module as a launch's source. */
#pragma once

#include "launch/program.h"

/* Whether the launch's source is one, by its name. */
bool launch_is_spirv(const clroof_launch *launch);

/* Fills `program->spirv`, and lists the file. A module that is not whole, or is no OpenCL kernel,
 * is refused before any translator or driver sees it. */
bool spirv_load(struct program *program, const clroof_launch *launch, clroof_error *error);
