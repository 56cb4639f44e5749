/* A run whose source is SPIR-V. The rewriter translates it, and writes the kernel as OpenCL C. That
 * becomes the program's text, for vendors' compilers, and stands in for the original on a device
 * that cannot take the module itself. */
#pragma once

#include "run/run.h"

/* Once the signature is known: gives the program its text, options and source files. */
bool spirv_adopt(struct run *run, clroof_error *error);

/* Builds the original under `options`: the module, or else the stand-in. The caller owns it. */
handle spirv_build(struct run *run, const char *options, clroof_error *error);

/* Whether the kernel has the kind of symbol that SYCL compilers give. */
bool is_sycl(const struct run *run);

/* What a reader must know of such a run, and of data that a program kept near the host. */
void spirv_notes(const struct run *run, string_list *notes, struct arena *arena);

/* The one of those that needs no plan. */
void spirv_note_stand_in(const struct run *run, string_list *notes, struct arena *arena);
