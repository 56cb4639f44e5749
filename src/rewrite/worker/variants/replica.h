/* The kernel as OpenCL C, in place of a source that is SPIR-V. It leaves the optimising to the
 * device's compiler, and #line directives lead every line back to the user's. */
#pragma once

#include "rewrite/worker/emit/emit.h"

variant_writer write_replica;
