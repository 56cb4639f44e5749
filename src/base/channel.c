#include "base/channel.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static bool send_all(int socket, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t sent =
            TEMP_FAILURE_RETRY(send(socket, (const char *)data + done, size - done, MSG_NOSIGNAL));
        if (sent < 0)
            return false;
        done += (size_t)sent;
    }
    return true;
}

static bool receive_all(int socket, void *data, size_t size, double deadline,
                        const clroof_cancel *cancel)
{
    for (size_t done = 0; done < size;) {
        if (!wait_readable(socket, deadline, cancel))
            return false;
        ssize_t got = TEMP_FAILURE_RETRY(read(socket, (char *)data + done, size - done));
        if (got <= 0)
            return false;
        done += (size_t)got;
    }
    return true;
}

bool channel_send(int socket, const json_t *message)
{
    g_autofree char *body = json_dumps(message, JSON_COMPACT);
    uint32_t size = body ? (uint32_t)strlen(body) : 0;
    return body && send_all(socket, &size, sizeof size) && send_all(socket, body, size);
}

json_t *channel_receive(int socket, double deadline, const clroof_cancel *cancel)
{
    uint32_t size = 0;
    g_autofree char *body =
        receive_all(socket, &size, sizeof size, deadline, cancel) ? g_try_malloc(size) : NULL;
    bool whole = body && receive_all(socket, body, size, deadline, cancel);
    return whole ? json_loadb(body, size, 0, NULL) : NULL;
}
