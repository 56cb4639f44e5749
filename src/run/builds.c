#include "run/builds.h"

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
           strstr(options, "-include") || json_mentions(json_at(contents, "define"), name) ||
           *name == '_' || g_str_has_prefix(name, "cl_");
}

char *describing_options(const struct program *program)
{
    return g_strconcat(program->options, " -cl-kernel-arg-info", NULL);
}

/* Parameters that the build cannot see keep their first values. For g_free(). */
static char *shared_options(const struct program *program, const clroof_launch *launch,
                            const json_t *params, clroof_error *error)
{
    if (!params)
        return describing_options(program);
    json_auto_t *seen = json_object();
    json_t *value;
    const char *name;
    json_object_foreach ((json_t *)params, name, value)
        if (build_sees(program, launch, name))
            json_put(seen, name, json_copy(value));
    struct program shared;
    char *options = program_load(&shared, launch, seen, error) ? describing_options(&shared) : NULL;
    program_free(&shared);
    return options;
}

handle builds_get(struct builds *builds, struct device *device, const struct program *program,
                  const clroof_launch *launch, const json_t *params, clroof_error *error)
{
    g_autofree char *options = shared_options(program, launch, params, error);
    if (!options)
        return 0;
    g_autofree char *key = g_strconcat(options, "\n", program->text, NULL);
    for (size_t i = 0; i < KEPT_BUILDS; i++)
        if (text_equal(builds->kept[i].key, key))
            return builds->kept[i].program;
    handle built = device_build(device, program->files[0].path, program->text, options, error);
    if (built) {
        struct build *oldest = &builds->kept[builds->next++ % KEPT_BUILDS];
        device_release(device, oldest->program);
        g_free(oldest->key);
        *oldest = (struct build){ g_steal_pointer(&key), built };
    }
    return built;
}

void builds_forget(struct builds *builds)
{
    for (size_t i = 0; i < KEPT_BUILDS; i++)
        g_free(builds->kept[i].key);
    *builds = (struct builds){ 0 };
}
