/* Addresses, loads and stores. */
#pragma once

#include "rewrite/worker/emit/emit.h"

const char *address_for(struct emitter *e, LLVMValueRef element_pointer);
/* The access, with another address or stored value where those are not NULL. */
void emit_access(struct emitter *e, const struct ir_site *site, const char *pointer,
                 const char *stored);
