/* OpenCL C as HTML, with keywords in <b> and comments in <i>. */
#pragma once

#include <stdbool.h>

/* One line, for g_free(). `in_comment` carries a comment over from line to line. */
char *highlight(const char *line, bool *in_comment);
