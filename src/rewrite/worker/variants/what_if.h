/* The what-if variant: the whole kernel, with accesses moved so that they lose their fault. Every
 * moved access stays inside its object. The request holds a remedy (result/finding.h):
 *
 *   objects[]        for each: "bytes" once padded, "touched_bytes", any "row_bytes", "pad_bytes"
 *   strides[]        for each site: that of its move, or null
 *   items            in the launch
 *   all_banks_bytes  of the model
 *   turns, along     each group does the work of that many along that dimension; or 0 */
#pragma once

#include "rewrite/worker/emit/emit.h"

variant_writer write_what_if;
