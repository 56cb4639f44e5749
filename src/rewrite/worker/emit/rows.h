/* Where a pointer lies in an object that is seen as rows. The terms of the address that are whole
 * rows, and its constant, are taken out before dividing. So `a[y * 32 + 5]` in rows of 32 needs no
 * division, and a changed layout costs about what it would in the source. */
#pragma once

#include "rewrite/worker/emit/emit.h"

/* Signed expressions: the row's number, and the byte within it. */
struct cell {
    const char *row, *byte;
};

/* `bytes` is the object's size, which decides how wide the arithmetic is. */
struct cell cell_of(struct emitter *e, LLVMValueRef pointer, int64_t row_bytes, uint64_t bytes);
