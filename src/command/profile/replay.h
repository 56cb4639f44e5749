/* From a recorded launch to a launch file, and from that to an analysis. */
#ifndef COMMAND_PROFILE_REPLAY_H
#define COMMAND_PROFILE_REPLAY_H

#include "command/profile/recording.h"
#include "command/profile/run.h"
#include "device/device.h"

/* sources.c. Writes a program file's sources into `folder`, as `name` and the headers that it
 * includes. Returns the options to build them with, for free(). */
char *sources_write(const char *parts, size_t size, const char *folder, const char *name,
                    clroof_error *error);

/* signatures.c. The kernels in the source of the launch `contents`, for signature_choose(). */
json_t *launch_kernels(struct device *device, const json_t *contents, const char *folder,
                       clroof_error *error);

/* launch_file.c. Makes a folder in the workspace that holds the launch as launch.json, and
 * returns its path for free().  */
char *launch_file_write(struct device *device, const struct saved_launch *saved,
                        const char *workspace, clroof_error *error);

/* Copies such a folder to a new one under `parent`, and returns that for free(). */
char *launch_file_keep(const char *folder, const char *parent, const char *kernel,
                       clroof_error *error);

/* replay.c. Keeps one device open at a time. Starts with its first three fields set. */
struct replayer {
    const clroof_profile_options *settings;
    const struct workspace *workspace;
    clroof_options options;
    struct device *device;
    json_t *roof;
    const struct track *track; /* whose device is open, unless the user chose one */
    char index[24];
};

/* Opens the device for `track`, which may be NULL if the user chose one. */
bool replayer_open(struct replayer *replayer, const struct track *track, clroof_error *error);

/* The open device's roof, or NULL with a note on `owner` unless none was wanted. */
const json_t *replayer_roof(struct replayer *replayer, json_t *owner);
void replayer_close(struct replayer *replayer);

/* Whether the data of any of its launches is there. */
bool has_copy(const struct profiled *kernel);

/* Adds the analysis to the kernel's entry, or the reason that there is none. */
void replay_kernel(struct replayer *replayer, const struct profiled *kernel, json_t *entry);

#endif
