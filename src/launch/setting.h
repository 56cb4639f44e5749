/* Bringing one key of a launch into its canonical form. A file's keys and the flags go through the
 * same readers, and differ only in the folder that their paths start from. */
#pragma once

#include "base/json.h"

struct setting {
    json_t *contents; /* the launch's, which the key goes into */
    const char *key, *folder;
    clroof_error *error;
};

/* Whether a file's contents are a launch of a known format, with known keys. */
bool settings_check(const json_t *contents, clroof_error *error);

bool setting_read(const struct setting *setting, const json_t *value);
bool setting_param(const struct setting *setting, const char *name, const json_t *given);
bool setting_argument(const struct setting *setting, const char *name, const json_t *given);

/* Takes over `value`, which is canonical already. NULL means that reading it has failed. */
bool setting_put_argument(const struct setting *setting, const char *name, json_t *value);
