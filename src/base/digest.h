/* Telling apart things that should differ: 64-bit FNV-1a, which does not resist forgery. */
#ifndef BASE_DIGEST_H
#define BASE_DIGEST_H

#include "base/json.h"

#define DIGEST_START UINT64_C(0xcbf29ce484222325)

/* Each returns `digest` with something more folded in. */
uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t count);
uint64_t digest_string(uint64_t digest, const char *string);

/* A string under the key "file" stands for that file's contents. Accepts NULL. */
uint64_t digest_json(uint64_t digest, const json_t *value);

#endif
