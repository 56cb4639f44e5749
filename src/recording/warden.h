/* A small process that tidies up if this one is killed: it ends the program that is being recorded,
 * with all that it started, and removes the folder of copies, which may hold gigabytes. */
#pragma once

#include <sys/types.h>

/* Zeroed if it could not be started; the functions then do nothing. */
struct warden {
    pid_t pid;
    int leash;
};

struct warden warden_start(const char *folder);

/* The program to end, or 0 once it has ended by itself. */
void warden_watch(const struct warden *warden, pid_t program);

/* Ends the warden, which then leaves everything as it is. */
void warden_stop(const struct warden *warden);
