/* Running the application with the recorder inside it. */
#ifndef COMMAND_PROFILE_RUN_H
#define COMMAND_PROFILE_RUN_H

#include <sys/types.h>

#include "base/error.h"
#include "capture/record.h"
#include "clroof/profile.h"

/* The folder that the recorder writes to. It goes when this process does, however that ends. */
struct workspace {
    char *folder;
    struct control *control;
    bool short_of_disk; /* the limit on copies is what the disk allows, not what was asked */
    pid_t sweeper;
    int leash;
};

/* `settings` has its defaults filled in. Close the workspace either way. */
bool workspace_open(struct workspace *workspace, const clroof_profile_options *settings,
                    clroof_error *error);
void workspace_close(struct workspace *workspace);

/* How the recorder gets into the program. */
struct injection {
    const char *method; /* as in docs/profile.md */
    char *loader;       /* the one that ignores layers, if that was the trouble */
    char *settings[6];  /* NAME=VALUE, up to a NULL */
};

/* Free the injection either way. */
bool injection_plan(struct injection *injection, const char *program, const char *folder,
                    clroof_error *error);
void injection_free(struct injection *injection);

struct outcome {
    uint64_t started, ended; /* nanoseconds on the recorder's clock */
    int status;              /* as a shell would give it */
    int signal;              /* that ended it, or 0 */
};

/* The path of the program that a shell would run for `name`, for free(). */
char *program_find(const char *name, clroof_error *error);

/* Fails only if the program could not be started. */
bool program_run(const char *program, const char *const *command, char *const *settings,
                 bool divert_output, struct outcome *outcome, clroof_error *error);

#endif
