#include "base/serve.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/text.h"

/* The main thread may be stuck in an endless kernel when the parent is killed. */
static void *follow_parent(void *unused)
{
    struct pollfd hangup = { .fd = CHANNEL_SOCKET, .events = POLLRDHUP };
    while (poll(&hangup, 1, -1) <= 0)
        continue;
    kill(-getpid(), SIGKILL);
    return unused;
}

static json_t *answer(const struct handler *handlers, size_t count, void *state,
                      const json_t *message)
{
    clroof_error error;
    const char *verb = get_string(message, "verb");
    error_set(&error, CLROOF_SYSTEM, "a helper does not know `%s`; install clroof again", verb);
    json_auto_t *reply = json_object();
    for (size_t i = 0; i < count; i++)
        if (text_equal(handlers[i].verb, verb) &&
            handlers[i].run(state, json_at(message, "request"), reply, &error))
            return json_pack("{sO}", "reply", reply);
    return json_pack("{si so}", "status", (int)error.status, "message", json_text(error.message));
}

int serve(const struct handler *handlers, size_t count, void *state, void **window)
{
    /* A crashing kernel is an answer here, not a reason to leave gigabytes of core. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
    /* Jansson would leave out of a reply what it cannot allocate. */
    json_set_alloc_funcs(g_malloc, g_free);
    /* A process group of its own, so that one signal also ends the compilers that it runs. */
    setpgid(0, 0);
    pthread_t watcher;
    if (fcntl(CHANNEL_SOCKET, F_SETFD, FD_CLOEXEC) != 0 ||
        pthread_create(&watcher, NULL, follow_parent, NULL) != 0)
        return 2;
    if (window) {
        *window = mmap(NULL, WINDOW_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, CHANNEL_WINDOW, 0);
        if (*window == MAP_FAILED)
            return 2;
    }
    for (;;) {
        json_auto_t *message = channel_receive(CHANNEL_SOCKET, INFINITY, NULL);
        if (!message)
            return 0;
        json_auto_t *reply = answer(handlers, count, state, message);
        if (!channel_send(CHANNEL_SOCKET, reply))
            return 2;
    }
}
