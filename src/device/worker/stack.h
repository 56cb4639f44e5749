/* Telling a stack overflow from other crashes. A CPU driver keeps the private arrays of a whole
 * work-group on one thread's stack, so a correct kernel can overflow it. */
#pragma once

/* From now on an overflow in any thread ends the process with CHANNEL_EXIT_STACK. */
void stack_watch(void);
