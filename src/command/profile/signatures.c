/* The layer records arguments by position. Their names and kinds come from the source. */
#include "base/text.h"
#include "command/profile/replay.h"
#include "rewrite/rewriter.h"
#include "run/macros.h"

/* The rewriter answers sooner than a driver, and sees through typedefs. */
static json_t *kernels_of(struct device *device, const struct program *program, clroof_error *error)
{
    json_t *macros = device_macros(device, program, error);
    struct rewriter *rewriter =
        macros ? rewriter_open(program, device_facts(device), macros, error) : NULL;
    json_t *kernels = rewriter ? json_deep_copy(rewriter_kernels(rewriter)) : NULL;
    rewriter_close(rewriter);
    json_decref(macros);
    if (kernels)
        return kernels;
    char *options = string_printf("%s -cl-kernel-arg-info", program->options);
    handle built = options
                       ? device_build(device, program->files[0].path, program->text, options, error)
                       : fail_memory(error);
    kernels = built ? device_kernels(device, built, error) : NULL;
    device_release(device, built);
    free(options);
    return kernels;
}

json_t *launch_kernels(struct device *device, const json_t *contents, const char *folder,
                       clroof_error *error)
{
    struct program program = { 0 };
    clroof_launch *launch = launch_from_json(contents, folder, error);
    json_t *kernels = launch && program_load(&program, launch, NULL, error)
                          ? kernels_of(device, &program, error)
                          : NULL;
    program_free(&program);
    clroof_launch_free(launch);
    return kernels;
}
