/* What the names in a launch's expressions stand for. */
#pragma once

#include "base/expr.h"
#include "launch/launch.h"
#include "launch/options.h"
#include "launch/signature.h"

/* No size or count may pass this, so that sums and products of a few cannot overflow. */
#define SIZE_LIMIT ((uint64_t)1 << 48)

struct scope {
    const clroof_launch *launch;
    const json_t *contents;            /* the launch's */
    const struct signature *signature; /* NULL for a sweep's conditions */
    struct options options;
    GHashTable *known; /* the names that have been read */
    unsigned depth;
    struct expr_names names;
    struct arena *arena; /* for the options, and what the readers of arguments keep */
    clroof_error *error;
};

/* The scope must not move. Release with scope_close() either way. */
bool scope_open(struct scope *scope, const clroof_launch *launch, const struct signature *signature,
                struct arena *arena, clroof_error *error);
void scope_close(struct scope *scope);

/* What the launch gives for a parameter, or NULL. */
const json_t *scope_given(const struct scope *scope, const struct param *param);

/* `given` is a number, a truth value or an expression. */
bool scope_number(struct scope *scope, const json_t *given, struct number *value);
bool scope_size(struct scope *scope, const json_t *given, uint64_t least, uint64_t *size);
bool scope_store(struct scope *scope, const json_t *given, enum scalar scalar, void *out);

/* The word that a parameter or macro called `word` stands for, else `word`. */
const char *scope_word(const struct scope *scope, const char *word);
