#include "recording/recorder.h"

static void turn_caches_off(struct injection *injection)
{
    char **environment = g_environ_setenv(injection->environment, "PYOPENCL_NO_CACHE", "1", false);
    environment = g_environ_setenv(environment, "SYCL_CACHE_PERSISTENT", "0", false);
    injection->environment =
        g_environ_setenv(environment, "OPENCV_OPENCL_CACHE_ENABLE", "0", false);
}

bool recorder_run(struct recorder *recorder, const char *const *command,
                  const struct copy_policy *policy, bool divert_output, const clroof_cancel *cancel,
                  clroof_error *error)
{
    if (!command || !command[0])
        return fail(error, CLROOF_INPUT, "there is no program to run");
    g_autofree char *program = process_find(command[0], error);
    if (!program || !workspace_open(&recorder->workspace, policy, error) ||
        !injection_plan(&recorder->injection, program, recorder->workspace.folder, error))
        return false;
    if (policy->no_binaries)
        turn_caches_off(&recorder->injection);
    return process_run(program, command, recorder->injection.environment, divert_output, cancel,
                       &recorder->workspace.warden, &recorder->outcome, error);
}

bool recorder_read(struct recorder *recorder, struct arena *arena, clroof_error *error)
{
    return recording_open(&recorder->recording, recorder->workspace.folder,
                          recorder->outcome.started, recorder->outcome.ended, arena, error);
}

void recorder_close(struct recorder *recorder)
{
    injection_free(&recorder->injection);
    workspace_close(&recorder->workspace);
}
