/* Buffers, images and samplers, and moving their contents. */
#pragma once

#include "device/worker/worker.h"

worker_handler serve_buffer, serve_image, serve_sampler, serve_move, serve_zero, serve_copy;

/* Enqueues the copy [from, to]. */
cl_int enqueue_copy(const struct worker *worker, const json_t *copy);
