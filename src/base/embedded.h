/* The files under cl/, which the build puts inside the library. */
#pragma once

struct embedded_file {
    const char *name; /* relative to cl/ */
    const char *text;
};

/* Ends with a NULL name. */
extern const struct embedded_file embedded_files[];

/* NULL when there is no such file. */
const char *embedded_text(const char *name);
