/* Rewritten forms of a run's kernel. A kernel that is beyond the rewriter can still be run as it
 * is, so that is no failure: `run->rewriter` is then NULL, and `run->refusal` says why. */
#pragma once

#include "run/run.h"

/* Has the rewriter read the program, unless it has, or has refused to. Fails only if that cost the
 * device its process. */
bool variants_start(struct run *run, clroof_error *error);

/* The same, and then reads the kernel's outline. */
bool variants_outline(struct run *run, clroof_error *error);

/* Has the variants keep the sub-group size of `run->call`, where a driver would choose anew. */
void variants_keep_lanes(struct run *run);

/* Goes on without the rewriter. */
void variants_give_up(struct run *run, const char *reason);

/* Ends the rewriter's process and forgets the outline. */
void variants_stop(struct run *run);

/* Whether a variant that is not timed, in groups of `local`, is worth building unoptimised. It then
 * takes a small part of the time to compile, and several times as long to run. The setting "quick"
 * asks variant_build() for that. */
bool variant_may_be_quick(const struct run *run, const uint64_t local[3]);

/* The rewriter's reply, with the "source", and its `options`, for g_free(). It takes over
 * `settings`. */
json_t *variant_emit(struct run *run, const char *variant, json_t *settings, char **options,
                     clroof_error *error);

/* Emits and builds a variant, saving it for --emit under `label`, or under its name if that is
 * NULL. It takes over `settings`, which may be NULL. The run owns the program. */
handle variant_build(struct run *run, const char *variant, const char *label, json_t *settings,
                     clroof_error *error);

/* For a variant's launch that has failed. If its groups were refused, and the kernel's own would
 * not be, `error` says so instead, as CLROOF_UNSUPPORTED. Returns false. */
bool variant_refused(const struct run *run, clroof_error *error);
bool variant_was_refused(const clroof_error *error);

/* For a variant that left what it cannot have written, or nothing. The second is the driver's
 * failure only if a trivial kernel fares no better, and else CLROOF_UNSUPPORTED. */
bool fail_corrupt(clroof_error *error, const char *variant);
bool fail_unwritten(struct run *run, const char *variant, clroof_error *error);

/* Launches a variant whose one extra argument is a buffer of zeros, and reads that back. A
 * `program` of 0 fails and leaves `error`. */
bool variant_count(struct run *run, handle program, void *counts, size_t bytes,
                   clroof_error *error);

/* Saves a source under `label`, if --emit asks for that. */
bool variant_save(const struct run *run, const char *label, const char *source,
                  clroof_error *error);
