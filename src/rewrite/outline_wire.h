/* An outline on its way from clroof-rewrite. What a launch adds to it is not sent. */
#ifndef REWRITE_OUTLINE_WIRE_H
#define REWRITE_OUTLINE_WIRE_H

#include "rewrite/outline.h"

/* Adds its keys to a JSON object. */
void outline_write(const struct outline *outline, struct json_t *message);

/* Everything is copied. */
void outline_read(struct outline *outline, const struct json_t *message);

#endif
