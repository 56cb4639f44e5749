/* The trace variant: only what steers is computed, and each work-item logs its blocks and
 * addresses. Either the sampled groups alone are launched, and told the ids that they would have
 * had, or with "whole" all are, and the others log nothing. */
#pragma once

#include "rewrite/worker/emit/emit.h"

variant_writer write_trace;
