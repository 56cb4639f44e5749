/* The files under cl/, which the build puts inside the library. */
#ifndef BASE_EMBEDDED_H
#define BASE_EMBEDDED_H

struct embedded_file {
    const char *name; /* relative to cl/ */
    const char *text;
};

/* Ends with a NULL name. */
extern const struct embedded_file embedded_files[];

/* NULL when there is no such file. */
const char *embedded_text(const char *name);

#endif
