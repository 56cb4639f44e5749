#include "signals.h"

#include <glib.h>
#include <signal.h>

/* A handler has no other way to these. */
static clroof_cancel *token;
static volatile sig_atomic_t caught;

static void take(int number)
{
    caught = number;
    clroof_cancel_request(token); /* NOLINT(bugprone-signal-handler): its header allows this */
}

const clroof_cancel *signals_catch(void)
{
    static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
    token = clroof_cancel_new();
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction before, handler = { .sa_handler = take, .sa_flags = SA_RESTART };
        /* One that is ignored, as under nohup, stays so for the program too. */
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &handler, NULL);
    }
    return token;
}

int signals_status(int status)
{
    return caught ? 128 + caught : status;
}
