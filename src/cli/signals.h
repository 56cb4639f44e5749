/* A command that has finished a part of its work still reports that when it is told to end. */
#pragma once

#include "clroof/cancel.h"

/* From now on SIGINT, SIGTERM and SIGHUP request the token, which lasts as long as the process. */
const clroof_cancel *signals_catch(void);

/* The same, but the signal only waits: it ends the process if it comes again, or in
 * signals_status(). So a shell's loop still stops at Ctrl-C. */
const clroof_cancel *signals_defer(void);

/* `status`, or 128 plus the signal if one was caught. */
int signals_status(int status);
