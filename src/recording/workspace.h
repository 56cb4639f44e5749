/* The folder that the recorder writes to. It goes when this process does, however that ends. */
#pragma once

#include "base/error.h"
#include "capture/record.h"
#include "recording/warden.h"

/* Which launches get their arguments copied. */
struct copy_policy {
    const char *kernel;      /* a shell pattern */
    unsigned top;            /* how many kernels will be wanted; 0 copies nothing */
    uint64_t launch;         /* the only one of each kernel, or 0 to leave that to `aim` */
    uint64_t max_disk_bytes; /* 0 for the default */
    enum copy_aim aim;
    bool no_binaries; /* turns off the caches of libraries that would hide a kernel's source */
};

struct workspace {
    char *folder;
    struct control *control;
    bool short_of_disk; /* the limit on copies is what the disk allows, not what was asked */
    struct warden warden;
};

/* Close the workspace either way. */
bool workspace_open(struct workspace *workspace, const struct copy_policy *policy,
                    clroof_error *error);
void workspace_close(struct workspace *workspace);
