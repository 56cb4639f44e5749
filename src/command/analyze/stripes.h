/* Timing the variants of a long launch on stripes that are spread over its range. The control runs
 * on them too. They are fair if it takes their share of its whole time there. */
#pragma once

#include "command/analyze/lineup.h"
#include "device/timer.h"

/* Whether the kernel has taken long, and has so many groups that a part of them fills the device.
 */
bool stripes_suit(const struct analysis *analysis);

/* Times the variants that remove work, against the lineup's control, which has taken `control` over
 * the whole range. Fills `times` for each with what it would then have taken, round by round, and
 * notes that. False if anything failed, or the stripes were not fair; the device may be dead. */
bool stripes_time(struct analysis *analysis, struct timed_form form, const struct timed *control,
                  const struct timed *times[ENTRANT_COUNT]);
