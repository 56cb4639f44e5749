#include "run/builds.h"

#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "base/text.h"
#include "launch/mention.h"

/* Pasted tokens and headers left to the driver can use a name without spelling it,
 * and the driver's own header reads some. */
bool build_sees(const struct program *program, const clroof_launch *launch, const char *name)
{
    const json_t *contents = launch_contents(launch);
    const char *options = get_string(contents, "options");
    return text_mentions(program->text, name) || strstr(program->text, "##") ||
           strstr(program->text, "#include") || strstr(options, name) ||
           strstr(options, "-include") || json_mentions(get(contents, "define"), name) ||
           *name == '_' || starts_with(name, "cl_");
}

/* Parameters that the build cannot see keep their first values. For free(). */
static char *shared_options(const struct program *program, const clroof_launch *launch,
                            const json_t *params, clroof_error *error)
{
    json_t *seen = json_object(), *value;
    const char *name;
    json_object_foreach ((json_t *)params, name, value)
        if (build_sees(program, launch, name))
            put(seen, name, json_copy(value));
    struct program shared = { 0 };
    char *options = NULL;
    if (program_load(&shared, launch, seen, error)) {
        options = string_printf("%s -cl-kernel-arg-info", shared.options);
        if (!options)
            fail_memory(error);
    }
    program_free(&shared);
    json_decref(seen);
    return options;
}

handle builds_get(struct builds *builds, struct device *device, const struct program *program,
                  const clroof_launch *launch, const json_t *params, clroof_error *error)
{
    char *options = shared_options(program, launch, params, error);
    if (!options)
        return 0;
    uint64_t digest = digest_string(digest_string(DIGEST_START, program->text), options);
    size_t slot = 0;
    while (slot < KEPT_BUILDS && !(builds->programs[slot] && builds->digests[slot] == digest))
        slot++;
    if (slot == KEPT_BUILDS) {
        slot = builds->next++ % KEPT_BUILDS;
        device_release(device, builds->programs[slot]);
        builds->digests[slot] = digest;
        builds->programs[slot] =
            device_build(device, program->files[0].path, program->text, options, error);
    }
    free(options);
    return builds->programs[slot];
}
