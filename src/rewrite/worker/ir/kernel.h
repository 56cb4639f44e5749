/* clroof-rewrite: the process that holds LLVM. This is its picture of one kernel after inlining:
 * every value numbered, every memory access tied to the objects that it can reach. */
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm/Config/llvm-config.h>

#include "base/json.h"
#include "base/text.h"
#include "rewrite/outline.h"

#define FOR_EACH_INSTRUCTION(value, function)                                                      \
    for (LLVMValueRef value = first_instruction(function), following;                              \
         (value) && (following = next_instruction(value), 1); (value) = following)

/* SPIR's address spaces. */
enum { IR_PRIVATE, IR_GLOBAL, IR_CONSTANT, IR_LOCAL, IR_GENERIC };

/* An instruction, a parameter or a global variable. */
struct node {
    LLVMValueRef value;
    int id;
    int block;          /* -1 unless it is an instruction */
    int site;           /* or -1 */
    const char *callee; /* unmangled, or "" */
    unsigned origins;   /* a set of enum value_origin */
    bool no_wrap;       /* signed overflow is undefined */
    bool opaque;        /* an image or sampler, which cannot be held in a variable */
    bool *reaches;      /* for a pointer, a flag for each object; else NULL */
    struct place place;
};

struct ir_object {
    struct object facts;
    LLVMValueRef value;
    LLVMTypeRef type;        /* of a declared array, else NULL */
    LLVMTypeRef scalar_used; /* by its accesses */
    bool punned;             /* accessed as more than one type */
};

struct ir_site {
    struct site facts;
    const struct node *node;
    LLVMValueRef pointer; /* or the image */
    LLVMValueRef stored;  /* the value written, or NULL */
    unsigned spaces;      /* that it can reach, as a set of 1 << enum space */
    bool indexed;         /* its address is not a constant offset into the object */
    bool in_registers;    /* private, and no traffic; see mark_registers() */
};

/* Nodes follow the order of the blocks. */
struct ir_block {
    struct block facts;
    LLVMBasicBlockRef value;
    int first_node, end_node;
    int dominator;  /* the immediate one */
    int reconverge; /* the immediate post-dominator, or -1 for the kernel's end */
    int unroll;     /* for a header: 0 no hint, -1 unroll, else the factor */
};

struct kernel {
    LLVMModuleRef module;
    LLVMValueRef function;
    LLVMTargetDataRef layout;
    const json_t *signature;
    bool plain; /* lowered with few passes, so that it keeps the shape of its source */
    bool contract_off;
    bool sliced;        /* the variant being written is launched as run/slices.h says */
    bool apart;         /* and its body is a function, as emit/apart.h says */
    bool keeps_blocks;  /* Intel's block accesses stay calls, which can be timed but not counted */
    bool avoids_vloads; /* and vstores: PoCL 3 has neither in OpenCL C 2.0 */
    int lanes;          /* the sub-group size that the driver gave the original, to keep; or 0 */
    bool split;         /* so every variant must track which object each pointer is in */
    struct place place;

    struct node *nodes;
    struct ir_block *blocks;
    struct ir_object *objects;
    struct ir_site *sites;
    int node_count, block_count, object_count, site_count, counter_count;
    GHashTable *by_value; /* for node_of() */

    const char *refusal; /* the first thing that could not be handled */
    struct arena arena;
};

/* These last as long as the kernel. Running out of memory ends the process, which the parent
 * reports like any other failure of the rewriter. */
void *allocate(struct kernel *kernel, size_t count, size_t size);
const char *format(struct kernel *kernel, const char *pattern, ...) PRINTF_LIKE(2, 3);
const char *keep_text(struct kernel *kernel, GString *text); /* and frees it */

/* Records why the kernel cannot be rewritten. Work may go on; the result is thrown away. */
const char *refuse(struct kernel *kernel, const char *pattern, ...) PRINTF_LIKE(2, 3);

LLVMValueRef first_instruction(LLVMValueRef function);
LLVMValueRef next_instruction(LLVMValueRef instruction);
const char *name_of(LLVMValueRef value);
unsigned attribute_kind(const char *name);

/* It inserts before the instruction, at the same place in the source. */
LLVMBuilderRef builder_before(LLVMValueRef instruction);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(LLVMBuilderRef, LLVMDisposeBuilder, NULL)

/* 0 for a value that is neither an instruction nor a constant expression. */
LLVMOpcode opcode_of(LLVMValueRef value);

/* A call's arguments, or anything else's operands. */
int operand_count(LLVMValueRef value);
LLVMTypeRef scalar_of(LLVMTypeRef type);
unsigned lanes_of(LLVMTypeRef type);
bool is_pointer(LLVMTypeRef type);
bool is_handle(LLVMTypeRef type); /* such as an event, which LLVM before 17 has as a pointer */
bool is_floating(LLVMTypeRef type);
unsigned bits_of(LLVMTypeRef type); /* of one lane; 0 for what is not a number */

/* NULL for a constant. */
struct node *node_of(const struct kernel *kernel, LLVMValueRef value);

/* The operands of a metadata node. NULL when there is no such operand, or no node. */
LLVMValueRef metadata_operand(LLVMValueRef node, unsigned index);
const char *metadata_string(LLVMValueRef value);
LLVMValueRef function_metadata(LLVMValueRef function, const char *name);
