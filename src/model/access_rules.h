/* The rules about memory accesses, for the table in rules.c. */
#pragma once

#include "model/rules.h"

extern const struct access_rule uncoalesced_rule, array_of_structs_rule, misaligned_rule,
    bank_conflict_rule, divergent_constant_rule, contended_atomic_rule, private_array_rule,
    rereads_rule;
