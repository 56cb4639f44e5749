#include "run/variant.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/progress.h"
#include "base/text.h"
#include "clroof/report.h"
#include "launch/mention.h"

enum { ANSWER_BYTES = 1 << 15 };

#define REFUSED                                                                                    \
    "the device refuses clroof's variant, which needs more registers or local memory "             \
    "for a work-group than the kernel itself"
#define BLAMELESS "That is no fault of the kernel; `clroof selftest` tests the driver"

/* A variant may take this many times as long to build as its kernel did. */
enum { BUILD_RATIO = 10 };

static void add_names(json_t *names, const char *text)
{
    size_t length;
    for (const char *name; (name = next_name(&text, &length));)
        json_object_setn_new(names, name, length, json_null());
}

/* A source may ask which device it is built for. clang cannot know the answer, so the device's own
 * compiler is asked about the names that conditions test. That goes for extensions too, of
 * which clang defines some on every device, and drivers some that they do not list. */
static json_t *names_to_ask(const struct program *program, const struct device_facts *facts)
{
    json_auto_t *tested = json_object();
    json_auto_t *own = json_pack("{sn}", "defined");
    /* Many sources test nothing else, and asking costs a build. */
    if (facts->fp64 && has_word(or_empty(facts->extensions), "cl_khr_fp64"))
        json_put(own, "cl_khr_fp64", json_null());
    g_autoptr(GString) code = g_string_new(NULL);
    for (struct lines lines = { .end = program->text, .code = code }; lines_next(&lines);)
        if (g_str_has_prefix(lines.directive, "if") || g_str_has_prefix(lines.directive, "elif"))
            add_names(tested, lines.rest);
        else if (text_equal(lines.directive, "define"))
            json_object_setn_new(own, lines.rest, name_length(lines.rest), json_null());
    for (const char *const *word = program->option_words; *word; word++)
        if (g_str_has_prefix(*word, "-D"))
            json_object_setn_new(own, *word + 2, name_length(*word + 2), json_null());
    json_t *names = json_object();
    JSON_EACH_PAIR (name, value, tested)
        if (!json_object_get(own, name) && !g_str_has_prefix(name, "__has_"))
            json_put(names, name, json_null());
    return names;
}

/* Has a kernel write a line for each name: "=" and its definition, if it has one. */
static bool ask_device(struct run *run, const json_t *names, char *answer, clroof_error *error)
{
    g_autoptr(GString) source = g_string_new(embedded_text("variants/macros.cl"));
    g_string_append(source, "constant char clroof_answer[] = \"\"\n");
    JSON_EACH_PAIR (name, value, names)
        g_string_append_printf(
            source, "#ifdef %s\nCLROOF_REPORT(%s)\n#else\nCLROOF_ABSENT\n#endif\n", name, name);
    g_string_append(source, ";\nCLROOF_KERNEL(clroof_answer)\n");
    struct device *device = run->device;
    handle question =
        run_own(run, device_build(device, "macros.cl", source->str, run->program.options, error));
    handle out = question ? run_own(run, device_buffer(device, ANSWER_BYTES, error)) : 0;
    int32_t size = ANSWER_BYTES - 1;
    struct call_arg args[] = { ARG_OBJECT(out), ARG_VALUE(size) };
    struct call call = { question, "macros", { 1, { 1 }, { 1 }, { 0 } }, args, COUNT(args) };
    handle bound = out && device_zero(device, out, error) ? device_bind(device, &call, error) : 0;
    return run_own(run, bound) && device_launch(device, bound, 100, error) &&
           device_read(device, out, 0, answer, ANSWER_BYTES, error);
}

/* Their definitions, as rewriter_open() takes them. NULL only if asking cost the device its
 * process. */
static json_t *device_macros(struct run *run, clroof_error *error)
{
    char answer[ANSWER_BYTES] = "";
    json_auto_t *names = names_to_ask(&run->program, device_facts(run->device));
    json_auto_t *macros = json_object();
    if (json_object_size(names) && ask_device(run, names, answer, error)) {
        const char *line = answer;
        JSON_EACH_PAIR (name, value, names) {
            size_t length = strcspn(line, "\n");
            json_auto_t *definition =
                *line == '=' ? json_stringn(line + 1, length - 1) : json_null();
            /* A macro that takes arguments gives back its own name. */
            if (!text_equal(json_string_value(definition), name))
                json_object_set(macros, name, definition);
            line += length + (line[length] != '\0');
        }
    }
    /* If the device will not say, the control variant shows whether it mattered. */
    return device_alive(run->device) ? json_incref(macros) : NULL;
}

bool variants_start(struct run *run, clroof_error *error)
{
    if (run->rewriter || run->refusal)
        return true;
    json_t *macros = run->program.spirv ? json_object() : device_macros(run, error);
    if (!macros)
        return false;
    clroof_error refusal;
    run->rewriter = rewriter_open(&run->program, device_facts(run->device), macros,
                                  device_options(run->device)->cancel, &refusal);
    json_decref(macros);
    if (run->rewriter)
        return true;
    /* Nothing is known of SPIR-V that has not been translated. */
    if (run->program.spirv && !run->signature.kernel)
        return refusal.status == CLROOF_CRASH
                   ? fail(error, CLROOF_INPUT, "%s may be damaged SPIR-V: %s",
                          run->program.files[0].path, refusal.message)
                   : fail(error, refusal.status, "%s", refusal.message);
    variants_give_up(run, refusal.message);
    return true;
}

/* Intel's compilers choose a width for each kernel, by its registers. A variant at another width
 * would take another time, and use sub-groups to reach other addresses. Only the latter holds on a
 * CPU, where requiring a size changes how the kernel is vectorised. */
void variants_keep_lanes(struct run *run)
{
    struct call_resources own;
    clroof_error ignored;
    if (has_word(or_empty(device_facts(run->device)->extensions),
                 "cl_intel_required_subgroup_size") &&
        (device_is(run->device, DEVICE_GPU) || strstr(run->program.text, "sub_group")) &&
        device_resources(run->device, run->call, &own, &ignored) && own.lanes > 1)
        rewriter_set_lanes(run->rewriter, (int)own.lanes);
}

bool variants_outline(struct run *run, clroof_error *error)
{
    if (!variants_start(run, error))
        return false;
    if (!run->rewriter || run->outline.blocks.items)
        return true;
    clroof_error refusal;
    if (!rewriter_choose(run->rewriter, run->signature.kernel, &refusal) ||
        !rewriter_outline(run->rewriter, LOWERING_OPTIMISED, &run->outline, &refusal))
        variants_give_up(run, refusal.message);
    return true;
}

void variants_give_up(struct run *run, const char *reason)
{
    run->refusal = arena_printf(&run->arena, "%.400s", reason);
    g_clear_pointer(&run->rewriter, rewriter_close);
}

void variants_stop(struct run *run)
{
    g_clear_pointer(&run->rewriter, rewriter_close);
    outline_free(&run->outline);
    run->outline = (struct outline){ 0 };
}

bool variant_save(const struct run *run, const char *label, const char *source, clroof_error *error)
{
    if (!run->options || !run->options->emit_dir)
        return true;
    g_autofree char *path =
        g_strdup_printf("%s/%s.%s.cl", run->options->emit_dir, run->signature.kernel, label);
    for (size_t i = 0; i < run->program.file_count; i++)
        if (clroof_same_file(run->program.files[i].path, path))
            return fail(error, CLROOF_INPUT,
                        "--emit would overwrite the source %s; give another folder", path);
    return folder_create(run->options->emit_dir, error) &&
           file_replace(path, source, strlen(source), error);
}

static bool has_barriers(const struct outline *outline)
{
    LIST_EACH (tally, &outline->tallies)
        if (tally->operations[OP_BARRIER])
            return true;
    return false;
}

/* Across a barrier, PoCL then keeps every variable of every work-item on one thread's stack. It
 * also makes wrong code of unoptimised barriers among branches on which work-items part. */
bool variant_may_be_quick(const struct run *run, const uint64_t local[3])
{
    enum { FEWEST_SITES = 24, MOST_VARIABLES = 1 << 16 };
    double variables = 0;
    bool in_step = true;
    LIST_EACH (block, &run->outline.blocks) {
        variables += block->instructions * (double)(local[0] * local[1] * local[2]);
        in_step = in_step && !(block->origins & (FROM_ITEM | FROM_ATOMIC));
    }
    return device_is_pocl_cpu(run->device) && run->outline.sites.count >= FEWEST_SITES &&
           local[0] && ((in_step && variables <= MOST_VARIABLES) || !has_barriers(&run->outline));
}

json_t *variant_emit(struct run *run, const char *variant, json_t *settings, char **options,
                     clroof_error *error)
{
    bool quick = get_flag(settings, "quick");
    *options =
        g_strconcat(rewriter_options(run->rewriter), quick ? "-cl-opt-disable -w" : "", NULL);
    if (quick)
        put_flag(settings, "apart", !run->outline.cooperates);
    return rewriter_emit(run->rewriter, variant, settings, error);
}

handle variant_build(struct run *run, const char *variant, const char *label, json_t *settings,
                     clroof_error *error)
{
    label = label ? label : variant;
    g_autofree char *name = g_strdup_printf("the %s variant", label);
    progress(run->options, "building %s", name);
    g_autofree char *options = NULL;
    json_auto_t *emitted = variant_emit(run, variant, settings, &options, error);
    const char *source = get_string(emitted, "source");
    handle program = 0;
    if (emitted && variant_save(run, label, source, error))
        program = device_build_within(run->device, name, source, options,
                                      BUILD_RATIO * run->build_s, error);
    return run_own(run, program);
}

static bool would_launch(const struct run *run)
{
    const struct range *range = &run->plan.range;
    struct call_resources own;
    clroof_error ignored;
    for (unsigned i = 0; i < range->dimensions; i++)
        if (range->local[i] && range->global[i] % range->local[i])
            return false;
    return device_resources(run->device, run->call, &own, &ignored) &&
           own.max_group >= (double)range_product(range, range->local);
}

bool variant_refused(const struct run *run, clroof_error *error)
{
    if (error->status == CLROOF_INPUT && (run->ran || would_launch(run)))
        error_set(error, CLROOF_UNSUPPORTED, REFUSED);
    return false;
}

bool variant_was_refused(const clroof_error *error)
{
    return text_equal(error->message, REFUSED);
}

bool fail_corrupt(clroof_error *error, const char *variant)
{
    return fail(error, CLROOF_DRIVER,
                "the driver gave back data that the %s variant cannot have written, so its "
                "launches or reads are corrupt. " BLAMELESS,
                variant);
}

bool fail_unwritten(struct run *run, const char *variant, clroof_error *error)
{
    char answer[ANSWER_BYTES] = "";
    json_auto_t *known = json_pack("{sn}", "__OPENCL_VERSION__");
    if (!ask_device(run, known, answer, error))
        return false;
    return *answer ? fail(error, CLROOF_UNSUPPORTED,
                          "the driver says that it ran the %s variant, which left nothing written",
                          variant)
                   : fail(error, CLROOF_DRIVER,
                          "the driver says that launches succeed, but even the simplest writes "
                          "nothing. " BLAMELESS);
}

bool variant_count(struct run *run, handle program, void *counts, size_t bytes, clroof_error *error)
{
    handle buffer = program ? run_own(run, device_buffer(run->device, bytes, error)) : 0;
    return buffer && device_zero(run->device, buffer, error) &&
           run_launch(run, run_bind(run, program, &ARG_OBJECT(buffer), 1, error), error) &&
           device_read(run->device, buffer, 0, counts, bytes, error);
}
