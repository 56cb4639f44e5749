/* The run as a timeline of bounded size, for the result. */
#pragma once

#include "command/profile/recording.h"

/* Merges neighbouring events as far as it must. The lists live in the recording's arena. */
bool timeline_make(const struct recording *recording, struct event_timeline *timeline,
                   clroof_error *error);
