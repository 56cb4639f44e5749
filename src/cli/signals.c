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

static const clroof_cancel *install(int flags)
{
    static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
    token = clroof_cancel_new();
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction before, handler = { .sa_handler = take, .sa_flags = flags };
        /* One that is ignored, as under nohup, stays so for the program too. */
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &handler, NULL);
    }
    return token;
}

const clroof_cancel *signals_catch(void)
{
    return install(SA_RESTART);
}

const clroof_cancel *signals_defer(void)
{
    return install((int)(SA_RESTART | SA_RESETHAND));
}

int signals_status(int status)
{
    /* A deferred signal has lost its handler, and any other is merely taken again. */
    if (caught)
        raise(caught);
    return caught ? 128 + caught : status;
}
