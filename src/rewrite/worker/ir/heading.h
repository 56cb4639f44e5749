/* What shapes a kernel's code and has no place in SPIR: the extensions that its source enables, and
 * vendors' attributes. It is kept with the kernel as text, which starts each variant's header. */
#pragma once

#include "rewrite/worker/ir/kernel.h"

/* What must precede `source` for its attributes to reach the module. */
const char *heading_prelude(const char *source);

/* Gives every function of a fresh module its heading, and drops the annotations. */
void headings_attach(LLVMModuleRef module, const char *source);

/* Whole lines, or "". */
const char *heading_of(LLVMValueRef function);
