#include "recording/excuses.h"

#include <inttypes.h>

#include "base/units.h"

static const char *explain_silence(const struct recorder *recorder, struct arena *arena)
{
    if (recorder->workspace.control->loaded)
        return "The program used OpenCL but launched no kernel. It may have found no device that "
               "it accepts (see `clroof devices`), failed to build its kernels, or need an option "
               "to turn OpenCL on.";
    if (recorder->injection.method == METHOD_PRELOAD)
        return arena_printf(
            arena,
            "No OpenCL call was seen. The program may not use OpenCL. If it does, it "
            "looks its functions up at run time, which needs a loader with layers, and "
            "%s has none: install ocl-icd-libopencl1%s.",
            recorder->injection.loader,
            recorder->injection.named_drivers ? ", unset OCL_ICD_FILENAMES, which that ignores, "
                                                "and name the driver in an .icd file"
                                              : "");
    return "No OpenCL call was seen. The program may not use OpenCL without an option, or may have "
           "found no driver (see `clroof devices`). Or it brings a loader of its own that ignores "
           "layers (then set LD_PRELOAD to ocl-icd's libOpenCL.so.1), clears its environment, or "
           "is set-user-ID.";
}

const char *excuse_silence(const struct recorder *recorder, struct arena *arena)
{
    const char *setting = recorder->injection.sycl_setting;
    if (setting)
        return arena_printf(
            arena,
            "This SYCL program launched no kernel over OpenCL. Its runtime may have "
            "chosen another back end, such as Level Zero or CUDA: set %s, and see "
            "that `clroof devices` lists the device.",
            setting);
    return arena_printf(arena,
                        "%s To make SYCL choose OpenCL, set " SELECT_IN_DPCPP
                        " (DPC++) or " SELECT_IN_ADAPTIVECPP " (AdaptiveCpp).",
                        explain_silence(recorder, arena));
}

const char *excuse_binary(void)
{
    return "it came as a binary, and analysis needs its source or SPIR-V. If the program caches "
           "binaries, delete that cache or turn it off: PYOPENCL_NO_CACHE=1, "
           "OPENCV_OPENCL_CACHE_ENABLE=0, SYCL_CACHE_PERSISTENT=0, or unset CLFFT_CACHE_PATH or "
           "VIENNACL_CACHE_PATH. Build a SYCL program with -fsycl-targets=spir64";
}

const char *excuse_copy(const struct saved_launch *saved, const struct workspace *workspace,
                        struct arena *arena)
{
    const struct control *control = workspace->control;
    if (!saved && control->launch)
        return arena_printf(arena, "no process launched it %" PRIu64 " times", control->launch);
    switch (saved ? saved->record->state : SNAPSHOT_FAILED) {
    case SNAPSHOT_PENDING:
        return "the program ended before its data was copied";
    case SNAPSHOT_INDIRECT:
        return "it follows SVM or USM pointers that are stored in its data";
    case SNAPSHOT_FOREIGN:
        return "an argument is system memory or a vendor's, an image format that launch files "
               "lack, "
               "or an object that was released before the launch";
    case SNAPSHOT_OVER_LIMIT:
        return arena_printf(
            arena, "its %s of data found no room in the %s allowed for all copies; %s",
            show_scaled((double)saved->record->bytes, "B").s,
            show_scaled((double)control->disk_limit, "B").s,
            workspace->short_of_disk ? "set TMPDIR to a folder with more room"
                                     : "raise --max-disk, or choose kernels with --kernel");
    default:
        return "its data could not be copied; $TMPDIR or the device may be full";
    }
}
