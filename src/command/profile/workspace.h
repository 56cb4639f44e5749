/* The folder that the recorder writes to. It goes when this process does, however that ends. */
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "capture/record.h"
#include "clroof/profile.h"

struct workspace {
    char *folder;
    struct control *control;
    bool short_of_disk; /* the limit on copies is what the disk allows, not what was asked */
    pid_t cleaner;
    int leash;
};

/* `settings` has its defaults filled in. Close the workspace either way. */
bool workspace_open(struct workspace *workspace, const clroof_profile_options *settings,
                    clroof_error *error);
void workspace_close(struct workspace *workspace);
