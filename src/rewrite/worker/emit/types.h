/* Types, constants and the names of values. */
#pragma once

#include "rewrite/worker/emit/emit.h"

const char *type_name(struct emitter *e, LLVMTypeRef type);
/* Declares `name` as a number, a vector or an array of them: "float name[4][4]". Else NULL. */
const char *declarator_for(struct emitter *e, LLVMTypeRef type, const char *name);
const char *integer_name(struct emitter *e, unsigned bits, unsigned lanes, bool is_signed);
const char *space_name(const struct emitter *e, LLVMTypeRef pointer); /* "" for the generic space */
const char *space_accessed(const struct emitter *e, LLVMTypeRef pointer); /* in this variant */
bool is_standard(LLVMTypeRef type); /* lanes of 8, 16, 32 or 64 bits */
const char *operand_name(struct emitter *e, LLVMValueRef value);
const char *lane_name(struct emitter *e, LLVMValueRef vector, unsigned lane);
const char *zero_of(struct emitter *e, LLVMTypeRef type);
uint64_t constant_bits(LLVMValueRef value);
const char *as_signed(struct emitter *e, LLVMTypeRef type, const char *expression);
/* Brings the result of C's arithmetic back to how `type` is held. */
const char *as_held(struct emitter *e, LLVMTypeRef type, const char *expression);
/* A vector of `type` from its lanes. */
const char *vector_of(struct emitter *e, LLVMTypeRef type, const char *const *lanes);
