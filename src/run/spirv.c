#include "run/spirv.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "launch/saved.h"
#include "run/variant.h"

/* A file that is gone still has its lines counted, but not shown. */
static void add_sources(struct program *program, const json_t *paths)
{
    struct arena *arena = &program->arena;
    struct source_file *files = arena_array(arena, 1 + json_object_size(paths), sizeof *files);
    files[0] = program->files[0];
    JSON_EACH_PAIR (path, value, paths) {
        clroof_error ignored;
        const char *text = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                               ? arena_keep(arena, saved_read(path, &ignored))
                               : NULL;
        if (text)
            files[program->file_count++] = (struct source_file){ arena_string(arena, path), text };
    }
    program->files = files;
}

bool spirv_adopt(struct run *run, clroof_error *error)
{
    struct program *program = &run->program;
    const json_t *found = rewriter_findings(run->rewriter);
    const json_t *substitutes = json_at(found, "kernels.0.substitutes");
    run->spirv = (struct spirv_run){ .has_lines = json_object_size(json_at(found, "files")),
                                     .emulates = get_flag(substitutes, "all") &&
                                                 get_flag(substitutes, "meets"),
                                     .lanes = (int)get_integer(substitutes, "lanes") };
    add_sources(program, json_at(found, "files"));
    program->spirv->options = program->options;
    string_list words = { 0 };
    JSON_EACH_ITEM (i, word, json_at(found, "options"))
        LIST_ADD(&program->arena, &words, json_string_value(word));
    program_set_options(program, words);
    json_auto_t *replica = NULL;
    /* The plain lowering if the emitter can write it, else the other. */
    if (rewriter_choose(run->rewriter, run->signature.kernel, error) &&
        !(replica =
              rewriter_emit(run->rewriter, "replica", json_pack("{sb}", "plain", true), error)))
        replica = rewriter_emit(run->rewriter, "replica", NULL, error);
    if (replica)
        program->text = arena_string(&program->arena, get_string(replica, "source"));
    else
        variants_give_up(run, error->message);
    return !replica || variant_save(run, "stand-in", program->text, error);
}

static handle build_stand_in(struct run *run, const char *options, clroof_error *error)
{
    const char *path = run->program.files[0].path;
    g_autofree char *name = g_strdup_printf("the OpenCL C that stands in for %s", path);
    if (*run->program.text)
        return device_build(run->device, name, run->program.text, options, error);
    error_set(error, CLROOF_UNSUPPORTED,
              "%s cannot run here: the device %s, and the kernel cannot be rewritten: %s", path,
              run->spirv.stand_in, run->refusal);
    return 0;
}

handle spirv_build(struct run *run, const char *options, clroof_error *error)
{
    const struct program *program = &run->program;
    if (run->spirv.stand_in)
        return build_stand_in(run, options, error);
    handle built = device_build_spirv(
        run->device, program->files[0].path, program->spirv->base64,
        text_equal(options, program->options) ? program->spirv->options : options, &run->signature,
        error);
    if (built || run->original || error->status == CLROOF_CANCELLED)
        return built;
    run->spirv.stand_in =
        error->status == CLROOF_UNSUPPORTED
            ? arena_string(&run->arena, error->message)
            : arena_printf(&run->arena, "refuses this SPIR-V (%.*s)",
                           (int)MIN(200, strcspn(error->message, "\n")), error->message);
    run->restarted |= !device_alive(run->device);
    if (!device_alive(run->device) && !device_restart(run->device, error))
        return 0;
    return build_stand_in(run, options, error);
}

bool is_sycl(const struct run *run)
{
    return run->program.spirv && g_str_has_prefix(run->signature.symbol, "_ZTS");
}

/* SYCL's last dimension is OpenCL's first. */
static void note_dimensions(const struct run *run, string_list *notes, struct arena *arena)
{
    const struct range *range = &run->plan.range;
    g_autoptr(GString) sizes = g_string_new(NULL);
    for (unsigned i = range->dimensions; i-- > 0;)
        g_string_append_printf(sizes, "%" PRIu64 "%s", range->global[i], i ? ", " : "");
    if (range->dimensions > 1 && is_sycl(run))
        list_printf(
            arena, notes,
            "Sizes and ids are in OpenCL's order, the reverse of SYCL's, in which the range "
            "is {%s}.",
            sizes->str);
}

/* The buffers of an analysis are all in the device's own memory. */
static void note_memory(const struct run *run, string_list *notes, struct arena *arena)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const struct plan_arg *arg = run->plan.args; arg < run->plan.args + run->plan.arg_count;
         arg++)
        if (arg->near_host && owns_memory(arg))
            g_string_append_printf(names, "%s`%s`", names->len ? ", " : "", arg->param->name);
    if (names->len && !device_is(run->device, DEVICE_CPU))
        list_printf(arena, notes,
                    "The program had %s in host or shared memory. Here all data is in the device's "
                    "own, so no time goes into crossing the bus.",
                    names->str);
}

void spirv_note_stand_in(const struct run *run, string_list *notes, struct arena *arena)
{
    if (run->spirv.stand_in)
        list_printf(arena, notes,
                    "This device %s, so the rewritten kernel stands in for the original: times and "
                    "outputs are its own.",
                    run->spirv.stand_in);
}

void spirv_notes(const struct run *run, string_list *notes, struct arena *arena)
{
    const struct spirv_run *spirv = &run->spirv;
    note_memory(run, notes, arena);
    if (!run->program.spirv)
        return;
    spirv_note_stand_in(run, notes, arena);
    if (spirv->emulates || spirv->lanes)
        list_printf(arena, notes, "Group functions are emulated%s, which takes a time of its own.",
                    spirv->lanes ? arena_printf(arena, ", with sub-groups of %d", spirv->lanes)
                                 : "");
    note_dimensions(run, notes, arena);
    if (!spirv->has_lines)
        list_printf(arena, notes,
                    "The SPIR-V has no source lines; compile it with -g to see them.");
}
