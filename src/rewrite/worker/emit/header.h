/* The kernel's attributes, parameters and samplers. */
#pragma once

#include "rewrite/worker/emit/emit.h"

const char *kernel_header(struct emitter *e);
