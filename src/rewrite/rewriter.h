/* Turning a kernel into variants. LLVM runs in a child process, clroof-rewrite, because drivers
 * bring an LLVM of their own. Every failure here leaves the kernel fit to be timed as it is. */
#ifndef REWRITE_REWRITER_H
#define REWRITE_REWRITER_H

#include "base/error.h"
#include "launch/program.h"

/* The scratch buffer of the memory, global, math and empty variants holds a uint for each item of
 * this many work-groups. */
enum { SINK_GROUPS = 64 };

struct rewriter;

/* Compiles the program as the device of `facts` would. `macros` maps names that the source tests
 * to the device's definition of them, or to null. */
struct rewriter *rewriter_open(const struct program *program, const json_t *facts,
                               const json_t *macros, clroof_error *error);

/* Accepts NULL. */
void rewriter_close(struct rewriter *rewriter);

/* The program's kernels as signature_read() takes them. */
const json_t *rewriter_kernels(const struct rewriter *rewriter);

/* Chooses the kernel that variants are made of, and returns what outline_read() reads. */
json_t *rewriter_outline(struct rewriter *rewriter, const char *kernel, clroof_error *error);

/* Returns the variant's "source" and whatever else its writer says. It takes over `settings`,
 * which may be NULL. */
json_t *rewriter_emit(struct rewriter *rewriter, const char *variant, json_t *settings,
                      clroof_error *error);

/* The options with which a device builds the variants. */
const char *rewriter_options(const struct rewriter *rewriter);

#endif
