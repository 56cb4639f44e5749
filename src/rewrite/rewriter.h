/* Turning a kernel into variants. LLVM runs in a child process, clroof-rewrite, because drivers
 * bring an LLVM of their own. Every failure here leaves the kernel fit to be timed as it is. */
#pragma once

#include "base/error.h"
#include "clroof/cancel.h"
#include "launch/program.h"
#include "result/device.h"
#include "result/time.h"
#include "rewrite/outline.h"
#include "rewrite/revision.h"

/* On a CPU, the variants that remove work take local memory with room for a uint for each item of a
 * group, and for this many vectors of any type. */
enum { SINK_VECTORS = 8, WIDEST_VECTOR_BYTES = 128 };

struct rewriter;

/* Compiles the program as the device of `facts` would. `macros` maps names that the source tests
 * to the device's definition of them, or to null. */
struct rewriter *rewriter_open(const struct program *program, const struct device_facts *facts,
                               const json_t *macros, const clroof_cancel *cancel,
                               clroof_error *error);

/* Accepts NULL. */
void rewriter_close(struct rewriter *rewriter);

/* The program's kernels as signature_read() takes them. */
const json_t *rewriter_kernels(const struct rewriter *rewriter);

/* For SPIR-V, the whole reply that worker/spirv/import.h describes. */
const json_t *rewriter_findings(const struct rewriter *rewriter);

/* Chooses the kernel that the rest is about. */
bool rewriter_choose(struct rewriter *rewriter, const char *kernel, clroof_error *error);

/* The count and trace variants follow the outline of LOWERING_OPTIMISED. */
bool rewriter_outline(struct rewriter *rewriter, enum lowering lowering, struct outline *outline,
                      clroof_error *error);

/* How the variants that are timed are written. At first they are optimised. */
struct timed_form {
    enum lowering lowering;
    bool private_traffic; /* the device keeps in memory the private arrays that registers cannot
                             hold */
};

void rewriter_set_form(struct rewriter *rewriter, struct timed_form form);

/* Has every variant require this sub-group size, by Intel's attribute. */
void rewriter_set_lanes(struct rewriter *rewriter, int lanes);

/* Returns the variant's "source" and whatever else its writer says. It takes over `settings`,
 * which may be NULL. */
json_t *rewriter_emit(struct rewriter *rewriter, const char *variant, json_t *settings,
                      clroof_error *error);

/* The same for the check variant of the settings' "kernel", which need not have been chosen.
 * check_map.h has the rest of the settings and of the answer. */
json_t *rewriter_emit_check(struct rewriter *rewriter, json_t *settings, clroof_error *error);

/* The options with which a device builds the variants. */
const char *rewriter_options(const struct rewriter *rewriter);

/* Works out a change to the chosen kernel's own source, in `arena`. That takes libclang, which has
 * a process of its own, clroof-revise, so that an analysis without such changes never loads it. */
struct revision *rewriter_revise(struct rewriter *rewriter, const struct revision_request *request,
                                 struct arena *arena, clroof_error *error);
