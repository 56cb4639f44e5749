/* Splitting a command's words into flags and operands, and its help. Functions that return false
 * have told the user why. */
#pragma once

#include <glib.h>

#include "clroof/options.h"

/* Lists of flags end with a NULL name. */
struct flag {
    const char *name;  /* without dashes */
    char letter;       /* or 0 */
    const char *value; /* what help calls its value; NULL if it takes none */
    const char *help;
};

struct given {
    const struct flag *flag;
    const char *value; /* "" for a flag that takes none */
};

struct words {
    struct given *flags; /* in the order typed */
    size_t flag_count;
    char **operands; /* up to a NULL */
    size_t operand_count;
};

struct command {
    const char *name;
    const char *operands; /* for help */
    const char *summary;
    const struct flag *flags[8]; /* up to a NULL */
    size_t min_operands, max_operands;
    bool runs_program; /* the first operand ends the flags */
    int (*run)(const struct words *words, const clroof_options *options);
};

/* `argv` starts with the command's name. Release with words_free() either way. */
bool words_parse(struct words *words, const struct command *command, int argc, char **argv);
void words_free(struct words *words);
void print_help(const struct command *command);

/* Whether `typed` is `word` with one letter changed, added or left out, or two swapped. */
bool is_slip_for(const char *typed, const char *word);

/* The last value given for a flag, or NULL. */
const char *flag_value(const struct words *words, const char *name);

/* Every value given for it, up to a NULL. The list is for g_free(). */
const char **flag_values(const struct words *words, const char *name);

/* Each leaves `*value` alone if the flag was not given. A number must be above 0. */
bool flag_number(const struct words *words, const char *name, double *value);
bool flag_whole(const struct words *words, const char *name, gint64 least, gint64 most,
                gint64 *value);
