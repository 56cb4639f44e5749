/* What the libFuzzer targets share. They run in a scratch folder; `run.sh` builds them. */
#pragma once

#include "launch/launch.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The input with a terminator, for free(). NULL if it might name a file outside the folder. */
char *fuzz_text(const uint8_t *data, size_t size);

/* One of `count` ways to use an input, always the same for the same bytes. */
size_t fuzz_choice(const uint8_t *data, size_t size, size_t count);

void fuzz_save(const char *path, const void *data, size_t size);

/* Plans the launch for a kernel with a parameter of every kind, and fills its arguments.
 * Frees the launch, which may be NULL. */
void fuzz_plan(clroof_launch *launch);

/* Saves the input under `path`, opens it as a launch and plans that. */
void fuzz_launch_file(const char *path, const uint8_t *data, size_t size);
