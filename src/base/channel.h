/* JSON messages over a socket, between libclroof and its helper programs. */
#pragma once

#include "base/cancel.h"
#include "base/json.h"

/* Where a helper finds its socket, and the memory that it shares with its parent. */
enum { CHANNEL_SOCKET = 3, CHANNEL_WINDOW = 4, WINDOW_BYTES = 4 << 20 };

/* The exit status by which a helper says that one of its threads ran out of stack. */
enum { CHANNEL_EXIT_STACK = 86 };

bool channel_send(int socket, const json_t *message);

/* NULL when the other side has gone, or wait_readable() gives up. */
json_t *channel_receive(int socket, double deadline, const clroof_cancel *cancel);
