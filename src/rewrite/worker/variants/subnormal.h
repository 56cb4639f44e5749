/* The subnormal variant: the whole kernel, which also counts the multiplications and divisions that
 * take or give a subnormal number. The request has "lines", each with "file" and "line", and
 * "shards". Its one extra argument has so many rows, with a uint for each of those lines. */
#pragma once

#include "rewrite/worker/emit/emit.h"

variant_writer write_subnormal;

/* A condition, to follow the node, that it had or gave such a number; NULL if it is no product or
 * quotient. */
const char *meets_subnormal(struct emitter *e, const struct node *node);
