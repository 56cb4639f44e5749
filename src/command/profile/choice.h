/* Choosing which of a kernel's saved launches stands for it. */
#pragma once

#include "command/profile/recording.h"
#include "command/profile/workspace.h"

/* The most typical launch whose data is there, or NULL. */
const struct saved_launch *choice_best(const struct recorded_kernel *kernel);

/* Why there is no such launch, or why a more typical one was passed over; else NULL. */
const char *choice_regret(const struct recorded_kernel *kernel, const struct workspace *workspace,
                          struct arena *arena);
