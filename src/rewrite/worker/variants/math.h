/* The math variant: the same arithmetic with the memory traffic gone. Loads give way to stand-ins,
 * and addresses and stored values go into a sum. Only what feeds a branch is still loaded.
 *
 * The steering variant is the part of that which the memory variant has to keep too: branches,
 * barriers, and the arithmetic behind them and behind the addresses. */
#pragma once

#include "rewrite/worker/emit/emit.h"

variant_writer write_math, write_steering;
