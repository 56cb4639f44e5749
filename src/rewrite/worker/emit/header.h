/* The kernel's attributes, parameters and samplers. */
#ifndef REWRITE_WORKER_EMIT_HEADER_H
#define REWRITE_WORKER_EMIT_HEADER_H

#include "rewrite/worker/emit/emit.h"

const char *kernel_header(struct emitter *e);

#endif
