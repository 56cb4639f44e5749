/* Why a recording lacks what was wanted, in words for the user. They may lie in `arena`. */
#pragma once

#include "recording/recorder.h"

/* Why no launch was seen, in whole sentences. */
const char *excuse_silence(const struct recorder *recorder, struct arena *arena);

/* Why a kernel that came as a binary cannot be launched again. */
const char *excuse_binary(void);

/* Why a launch has no data; or, if `saved` is NULL, why none of a kernel's was copied. */
const char *excuse_copy(const struct saved_launch *saved, const struct workspace *workspace,
                        struct arena *arena);
