/* A program cannot be run again for free, so a command that has run one still reports when it is
 * told to end. */
#pragma once

#include "clroof/cancel.h"

/* From now on SIGINT, SIGTERM and SIGHUP request the token, which lasts as long as the process. */
const clroof_cancel *signals_catch(void);

/* `status`, or 128 plus the signal if one was caught. */
int signals_status(int status);
