/* Showing part of a line of the user's source. */
#ifndef REPORT_EXCERPT_H
#define REPORT_EXCERPT_H

#include "report/terminal.h"

/* Whether the byte goes on with a UTF-8 character. */
static inline bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* As terminal_plain() for `length` bytes, ending in "..." if they take more than `room`. */
void terminal_clipped(struct text *out, const char *start, size_t length, size_t room);

#endif
