/* Writing a kernel back as portable OpenCL C: a variable for each value, a label for each block.
 * Integers are held unsigned, in the next standard width and zero-extended; pointers point to
 * uchar. A variant is this emitter with a few hooks. Strings last as long as the kernel. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

enum { MOST_LANES = 16 };

struct emitter;

/* Any member may be left out. */
struct variant {
    const char *support; /* code for file scope */
    const char *params;  /* declared after the kernel's own: "global uint *clroof_log" */
    const bool *kept;    /* for each node; those not kept are left out */
    bool no_body;        /* only the hooks' prologue and epilogue */
    bool names_objects;  /* object_number() and the like are used */
    const json_t *local; /* a group size to require, so that added registers cannot forbid it */
    bool loud_undefined; /* undefined values are 77 and not 0, to show whether they matter */
    bool ordered_sums;   /* a loop that carried a float is not vectorised once it has gone */
    bool gathers_edges;  /* see joins.h; it costs time */
    /* Pointers are ulongs, which `clroof_object(number)` gives for each object. No array is
     * declared, and the variant points each access to global memory. */
    bool numbered_pointers;
    void *state;

    bool (*declare)(struct emitter *e, const struct node *node); /* true if it did, as "v12" */
    void (*prologue)(struct emitter *e);
    void (*block)(struct emitter *e, int block);       /* at its start */
    void (*edge)(struct emitter *e, int from, int to); /* once the `next_` of its phis are set */
    /* Every instruction but phis and branches. True if it wrote what stands in its place. */
    bool (*instruction)(struct emitter *e, const struct node *node);
    void (*branch)(struct emitter *e,
                   const struct node *node); /* before a block's last instruction */
    void (*epilogue)(struct emitter *e);     /* once for each work-item, as it ends */
};

struct emitter {
    struct kernel *kernel;
    const struct variant *variant;
    GString *globals, *declarations, *body;
};

/* Sets the reply's "source", or the kernel's refusal. */
void emit_kernel(struct kernel *kernel, const struct variant *variant, json_t *reply);

/* Answers an "emit" request. Each variant has one, in the table in main.c. */
typedef void variant_writer(struct kernel *kernel, const json_t *request, json_t *reply);

/* The control variant: the kernel as it stands. */
variant_writer write_control;

/* A line of the body, and one among the declarations, which come before the prologue. */
void emit_line(struct emitter *e, const char *pattern, ...) PRINTF_LIKE(2, 3);
void emit_declaration(struct emitter *e, const char *pattern, ...) PRINTF_LIKE(2, 3);
void emit_assign(struct emitter *e, const struct node *node, const char *expression);
void emit_instruction(struct emitter *e, const struct node *node); /* as it stands */
bool has_value(const struct node *node);
