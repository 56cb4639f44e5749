/* Making a compiler's log point at the user's files. */
#pragma once

/* NVIDIA's compiler ignores #line and writes "<kernel>:N:", counting the lines of `source` itself.
 * Gives `log` with each such place turned into the file and line that the directives give.
 * Free it with g_free(). */
char *build_log_locate(const char *log, const char *source);
