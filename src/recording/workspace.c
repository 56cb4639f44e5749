#include "recording/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/file.h"

static struct control *map_control(const char *folder, const struct control *contents)
{
    g_autofree char *path = g_build_filename(folder, "control", NULL);
    int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    void *mapping = file >= 0 && file_write_all(file, contents, sizeof *contents)
                        ? mmap(NULL, sizeof *contents, PROT_READ, MAP_SHARED, file, 0)
                        : MAP_FAILED;
    int cause = errno;
    if (file >= 0)
        close(file);
    errno = cause;
    return mapping == MAP_FAILED ? NULL : mapping;
}

bool workspace_open(struct workspace *workspace, const struct copy_policy *policy,
                    clroof_error *error)
{
    *workspace = (struct workspace){ 0 };
    struct control control = { policy->max_disk_bytes ? policy->max_disk_bytes : 4000000000,
                               policy->launch, policy->top, policy->aim };
    if (g_strlcpy(control.pattern, policy->kernel, sizeof control.pattern) >=
        sizeof control.pattern)
        return fail(error, CLROOF_INPUT, "the kernel pattern is too long; shorten it with *");

    g_autofree char *draft = g_build_filename(g_get_tmp_dir(), "clroof-XXXXXX", NULL);
    /* The program may change its folder, so the path must be absolute. */
    workspace->folder = g_mkdtemp(draft) ? realpath(draft, NULL) : NULL;
    /* Copies must never fill the disk under the program. */
    struct statvfs disk;
    if (workspace->folder && statvfs(workspace->folder, &disk) == 0 && disk.f_blocks) {
        uint64_t half = (uint64_t)disk.f_bavail * disk.f_frsize / 2;
        workspace->short_of_disk = half < control.disk_limit;
        control.disk_limit = workspace->short_of_disk ? half : control.disk_limit;
    }
    workspace->control = workspace->folder ? map_control(workspace->folder, &control) : NULL;
    if (!workspace->control)
        return fail(error, CLROOF_SYSTEM, "cannot create a scratch folder in %s: %s; set TMPDIR",
                    g_get_tmp_dir(), strerror(errno));
    workspace->warden = warden_start(workspace->folder);
    return true;
}

void workspace_close(struct workspace *workspace)
{
    if (workspace->control)
        munmap(workspace->control, sizeof *workspace->control);
    if (workspace->folder)
        folder_remove(workspace->folder);
    warden_stop(&workspace->warden);
    free(workspace->folder);
}
