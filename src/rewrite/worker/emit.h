/* Writing a kernel back as portable OpenCL C: a variable for each value, a label for each block.
 * Integers are held unsigned, in the next standard width and zero-extended; pointers point to
 * uchar. A variant is this emitter with a few hooks. Strings last as long as the kernel. */
#ifndef REWRITE_WORKER_EMIT_H
#define REWRITE_WORKER_EMIT_H

#include "rewrite/worker/kernel.h"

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
    void *state;

    void (*prologue)(struct emitter *e);
    void (*block)(struct emitter *e, int block); /* at its start */
    /* Every instruction but phis and branches. Returns true if it wrote what stands in its place.
     */
    bool (*instruction)(struct emitter *e, const struct node *node);
    void (*epilogue)(struct emitter *e); /* once for each work-item, as it ends */
};

struct emitter {
    struct kernel *kernel;
    const struct variant *variant;
    struct text globals, declarations, body;
};

/* Sets the reply's "source", or the kernel's refusal. */
void emit_kernel(struct kernel *kernel, const struct variant *variant, json_t *reply);

/* One for each variant, in the table in main.c. */
typedef void variant_writer(struct kernel *kernel, const json_t *request, json_t *reply);
variant_writer write_control, write_count, write_memory, write_global, write_math, write_empty,
    write_trace, write_what_if;

/* emit.c: a line of the body, and one among the declarations, which come before the prologue. */
void emit_line(struct emitter *e, const char *pattern, ...) PRINTF_LIKE(2, 3);
void emit_declaration(struct emitter *e, const char *pattern, ...) PRINTF_LIKE(2, 3);
void emit_assign(struct emitter *e, const struct node *node, const char *expression);
void emit_instruction(struct emitter *e, const struct node *node); /* as it stands */
bool has_value(const struct node *node);

/* emit_header.c */
const char *kernel_header(struct emitter *e);

/* emit_types.c */
const char *type_name(struct emitter *e, LLVMTypeRef type);
const char *integer_name(struct emitter *e, unsigned bits, unsigned lanes, bool is_signed);
const char *space_name(LLVMTypeRef pointer); /* "" for the generic space */
bool is_standard(LLVMTypeRef type);          /* lanes of 8, 16, 32 or 64 bits */
const char *operand_name(struct emitter *e, LLVMValueRef value);
const char *lane_name(struct emitter *e, LLVMValueRef vector, unsigned lane);
const char *zero_of(struct emitter *e, LLVMTypeRef type);
uint64_t constant_bits(LLVMValueRef value);
const char *as_signed(struct emitter *e, LLVMTypeRef type, const char *expression);
/* Brings the result of C's arithmetic back to how `type` is held. */
const char *as_held(struct emitter *e, LLVMTypeRef type, const char *expression);
/* A vector of `type` from its lanes. */
const char *vector_of(struct emitter *e, LLVMTypeRef type, const char *const *lanes);

/* emit_arithmetic.c, emit_intrinsics.c, emit_calls.c: values as expressions. */
const char *expression_for(struct emitter *e, LLVMValueRef value);
const char *intrinsic_for(struct emitter *e, const struct node *node);
const char *call_for(struct emitter *e, const struct node *node, const char *pointer,
                     const char *stored);

/* emit_memory.c */
const char *address_for(struct emitter *e, LLVMValueRef element_pointer);
/* The access, with another address or stored value where those are not NULL. */
void emit_access(struct emitter *e, const struct ir_site *site, const char *pointer,
                 const char *stored);

/* emit_objects.c */
void declare_objects(struct emitter *e);
const char *object_name(struct emitter *e, int object); /* a pointer to its start */
/* With names_objects: the number of the object that a pointer is in, that object's start in the
 * pointer's own type, and the pointer's distance from it as a long. */
const char *object_number(struct emitter *e, LLVMValueRef pointer);
const char *object_start(struct emitter *e, LLVMValueRef pointer);
const char *object_offset(struct emitter *e, LLVMValueRef pointer);
/* With names_objects: the one of `choices`, by object number, that goes with the pointer. */
const char *object_choice(struct emitter *e, LLVMValueRef pointer, const char *const *choices);
/* Whether the node's object is known only at run time, and what gives it. */
bool object_varies(const struct emitter *e, const struct node *node);
const char *object_expression(struct emitter *e, const struct node *node);

#endif
