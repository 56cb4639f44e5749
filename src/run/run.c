#include "run/run.h"

#include "base/clock.h"
#include "base/progress.h"
#include "base/text.h"
#include "launch/mention.h"
#include "run/outputs.h"
#include "run/spirv.h"
#include "run/variant.h"

handle run_own(struct run *run, handle object)
{
    if (object)
        LIST_ADD(&run->arena, &run->owned, object);
    return object;
}

static handle build_source(struct run *run, const char *options, clroof_error *error)
{
    const struct program *program = &run->program;
    if (program->spirv)
        return run_own(run, spirv_build(run, options, error));
    return run_own(
        run, device_build(run->device, program->files[0].path, program->text, options, error));
}

/* The handle belongs to the builds, and lasts until KEPT_BUILDS others have been built. */
static handle build_shared(struct run *run, const clroof_launch *launch, clroof_error *error)
{
    const struct program *program = &run->program;
    struct builds *builds = run->builds;
    g_autofree char *options = program_shared_options(program, launch);
    g_autofree char *key = g_strconcat(options, "\n", program->text, NULL);
    for (size_t i = 0; i < KEPT_BUILDS; i++)
        if (text_equal(builds->kept[i].key, key) &&
            device_holds(run->device, builds->kept[i].program))
            return builds->kept[i].program;
    handle built = device_build(run->device, program->files[0].path, program->text, options, error);
    if (built) {
        struct build *oldest = &builds->kept[builds->next++ % KEPT_BUILDS];
        device_release(run->device, oldest->program);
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

static bool ask_rewriter(struct run *run, clroof_error *error)
{
    const struct program *program = &run->program;
    const json_t *kernel =
        signature_choose(rewriter_kernels(run->rewriter), program->spirv ? NULL : program->kernel,
                         program->files[0].path, error);
    return kernel && signature_read(&run->signature, kernel, &run->arena, error);
}

static bool ask_driver(struct run *run, handle described, clroof_error *error)
{
    const struct program *program = &run->program;
    return described &&
           device_signature(run->device, described, program->kernel, program->files[0].path,
                            &run->signature, &run->arena, error);
}

/* A driver knows structs and typedefs only by name, and PoCL renames a parameter that is called
 * after a built-in function. */
static bool is_as_written(const struct run *run)
{
    for (size_t i = 0; i < run->signature.param_count; i++) {
        const struct param *param = &run->signature.params[i];
        bool opaque = param->kind == PARAM_IMAGE || param->kind == PARAM_SAMPLER;
        if (!(opaque || param->layout.size) || !text_mentions(run->program.text, param->name))
            return false;
    }
    return true;
}

/* The signature is the one that clang reads in the source. A shared build spares starting clang
 * where the driver says the same, and the driver stands in where clang cannot read the source. */
static bool find_signature(struct run *run, clroof_error *error)
{
    if (run->builds && !run->program.spirv && ask_driver(run, run->original, error) &&
        is_as_written(run))
        return true;
    if (!variants_start(run, error))
        return false;
    if (run->rewriter)
        return ask_rewriter(run, error);
    g_autofree char *options = g_strconcat(run->program.options, " " DESCRIBING_OPTION, NULL);
    return ask_driver(run, run->builds ? run->original : build_source(run, options, error), error);
}

/* They go before the text, since OpenCL has no option to take a driver's macro away. */
static void redefine(struct run *run, const string_list *macros)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    LIST_EACH (macro, macros) {
        g_auto(GStrv) parts = g_strsplit(*macro, "=", 2);
        if (!parts[0] || !text_mentions(run->program.text, parts[0]))
            continue;
        g_string_append_printf(lines, "#undef %s\n", parts[0]);
        if (parts[1])
            g_string_append_printf(lines, "#define %s %s\n", parts[0], parts[1]);
    }
    run->redefined = lines->len > 0;
    if (run->redefined)
        run->program.text = arena_printf(&run->arena, "%s%s", lines->str, run->program.text);
}

static bool load_program(struct run *run, struct device *device, const struct run_request *request,
                         clroof_error *error)
{
    *run = (struct run){ .device = device, .options = request->options, .builds = request->builds };
    return program_load(&run->program, request->launch, error);
}

bool run_read_signature(struct run *run, struct device *device, const clroof_launch *launch,
                        clroof_error *error)
{
    return load_program(run, device, &(struct run_request){ launch }, error) &&
           find_signature(run, error);
}

bool run_build(struct run *run, struct device *device, const struct run_request *request,
               clroof_error *error)
{
    if (!load_program(run, device, request, error))
        return false;
    if (request->macros)
        redefine(run, request->macros);
    g_autofree char *name = g_path_get_basename(run->program.files[0].path);
    progress(run->options, "building %s", name);
    if (run->program.spirv)
        return find_signature(run, error) && spirv_adopt(run, error) &&
               (run->original = build_source(run, run->program.options, error));
    double start = clock_now();
    run->original = run->builds ? build_shared(run, request->launch, error)
                                : build_source(run, run->program.options, error);
    run->build_s = clock_now() - start;
    return run->original && find_signature(run, error);
}

bool run_plan(struct run *run, const struct run_request *request, clroof_error *error)
{
    run_empty(run);
    plan_free(&run->plan);
    if (!plan_make(&run->plan, request->launch, &run->signature, error))
        return false;
    for (size_t i = 0; run->program.spirv && !run->spirv.stand_in && i < run->plan.arg_count; i++)
        run->plan.addressed |= run->signature.params[i].inner || run->signature.params[i].offset;
    for (unsigned i = 0; i < 3; i++)
        run->local[i] = i < run->plan.range.dimensions ? run->plan.range.local[i] : 1;
    return true;
}

bool run_open(struct run *run, struct device *device, const struct run_request *request,
              clroof_error *error)
{
    return run_build(run, device, request, error) && run_plan(run, request, error);
}

struct launch_summary *run_summary(const struct run *run, struct arena *arena)
{
    struct launch_summary *summary = RECORD_NEW(arena, launch_summary);
    summary->source = arena_string(arena, run->program.files[0].path);
    summary->options = arena_string(arena, run->program.options);
    const struct range *range = &run->plan.range;
    summary->global = size_list_of(arena, range->global, range->dimensions);
    summary->local = size_list_of(arena, run->local, run->local[0] ? range->dimensions : 0);
    return summary;
}

source_list run_sources(const struct run *run, struct arena *arena)
{
    source_list sources = { 0 };
    for (size_t i = 0; i < run->program.file_count; i++)
        LIST_ADD(arena, &sources,
                 { arena_string(arena, run->program.files[i].path),
                   arena_string(arena, run->program.files[i].text) });
    return sources;
}

void run_close(struct run *run)
{
    if (!run->device)
        return;
    while (run->owned.count > 0)
        device_release(run->device, run->owned.items[--run->owned.count]);
    run_empty(run);
    variants_stop(run);
    outputs_free(run->counted);
    plan_free(&run->plan);
    program_free(&run->program);
    arena_free(&run->arena);
    *run = (struct run){ 0 };
}

/* With an outline, only what the kernel writes needs a spare copy. */
static bool create_arguments(struct run *run, clroof_error *error)
{
    g_autofree bool *written =
        run->outline.blocks.items ? g_new0(bool, run->plan.arg_count + 1) : NULL;
    for (size_t i = 0; written && i < run->outline.objects.count; i++)
        if (run->outline.objects.items[i].param >= 0)
            written[run->outline.objects.items[i].param] = run->outline.objects.items[i].written;
    progress(run->options, "filling the buffers");
    return arguments_create(&run->arguments, run->device, &run->plan, written, error);
}

bool run_fill(struct run *run, clroof_error *error)
{
    if (!run->call && (run->arguments.each || create_arguments(run, error)))
        run->call = arguments_bind(&run->arguments, run->original, run->signature.kernel, NULL,
                                   NULL, 0, error);
    return run->call != 0;
}

void run_empty(struct run *run)
{
    device_release(run->device, run->call);
    run->call = 0;
    arguments_free(&run->arguments);
}

bool run_inherit(struct run *run, struct run *earlier)
{
    if (!earlier->arguments.each || earlier->plan.addressed != run->plan.addressed ||
        !text_equal(earlier->plan.recipe, run->plan.recipe))
        return false;
    for (size_t i = 0; i < run->plan.arg_count; i++)
        if (owns_memory(&run->plan.args[i]) &&
            run->plan.args[i].bytes != earlier->plan.args[i].bytes)
            return false;
    run_empty(run);
    run->arguments =
        (struct arguments){ run->device, &run->plan, g_steal_pointer(&earlier->arguments.each) };
    return true;
}

handle run_bind(struct run *run, handle program, const struct call_arg *extra, size_t extra_count,
                clroof_error *error)
{
    if (!program)
        return 0;
    return run_own(run, arguments_bind(&run->arguments, program, run->signature.kernel, NULL, extra,
                                       extra_count, error));
}

handle run_bind_to(const struct run *run, const handle *objects, clroof_error *error)
{
    g_autofree struct argument *each = g_new0(struct argument, run->plan.arg_count);
    for (size_t i = 0; i < run->plan.arg_count; i++)
        each[i].object = objects[i];
    return arguments_bind(&(struct arguments){ run->device, &run->plan, each }, run->original,
                          run->signature.kernel, NULL, NULL, 0, error);
}

bool run_launch(const struct run *run, handle call, clroof_error *error)
{
    return call && arguments_restore(&run->arguments, error) &&
           (device_launch(run->device, call, 1, error) ||
            (call != run->call && variant_refused(run, error)));
}

static bool is_read(const struct run *run, size_t argument)
{
    LIST_EACH (object, &run->outline.objects)
        if (object->read && object->param >= 0 &&
            (object->param == (int)argument ||
             run->plan.args[object->param].same_as == (int)argument))
            return true;
    return !run->rewriter;
}

size_t run_input_copies(const struct run *run, struct copy *copies)
{
    size_t count = 0;
    for (size_t i = 0; i < run->plan.arg_count; i++) {
        const struct argument *argument = &run->arguments.each[i];
        if (argument->pristine && is_read(run, i))
            copies[count++] = (struct copy){ argument->pristine, argument->object };
    }
    return count;
}

bool run_revive(struct run *run, clroof_error *error)
{
    if (device_alive(run->device))
        return true;
    run->restarted = true;
    bool filled = run->call != 0;
    run_empty(run);
    if (!device_restart(run->device, error))
        return false;
    run->original = build_source(run, run->program.options, error);
    return run->original && (!filled || run_fill(run, error));
}

bool run_recover(struct run *run, clroof_error *error)
{
    return device_alive(run->device) || (run_revive(run, error) && run_fill(run, error));
}
