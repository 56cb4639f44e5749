/* The run as a timeline of bounded size, for the result. */
#ifndef COMMAND_PROFILE_TIMELINE_H
#define COMMAND_PROFILE_TIMELINE_H

#include "command/profile/recording.h"

/* Merges neighbouring events as far as it must. The lists live in the recording's arena. */
bool timeline_make(const struct recording *recording, struct event_timeline *timeline,
                   clroof_error *error);

#endif
