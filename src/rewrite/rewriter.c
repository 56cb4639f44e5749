#include "rewrite/rewriter.h"

#include "base/child.h"
#include "base/text.h"
#include "config.h"
#include "launch/options.h"
#include "rewrite/outline_wire.h"

enum { REWRITE_TIMEOUT_S = 120 };

struct rewriter {
    struct child *worker;
    struct child *reviser; /* started when it is first needed */
    json_t *compiled;      /* the worker's reply, and the chosen "kernel" */
    json_t *settings;      /* for every variant */
    GString *options;
    const clroof_cancel *cancel;
};

static json_t *ask(struct rewriter *rewriter, const char *verb, json_t *request,
                   clroof_error *error)
{
    return child_call(rewriter->worker, verb, request, REWRITE_TIMEOUT_S, "the rewriter", error);
}

/* Variants need no macros or headers, their literals already have their final types, their support
 * code is OpenCL C 1.2, and their warnings are not the user's. Any other option may shape the code,
 * as vendors' own do. */
static bool is_for_variants(const char *word)
{
    return !(word[0] == '-' && word[1] && strchr("DUIW", word[1])) &&
           !has_word("-include -cl-single-precision-constant -cl-std=CL1.0 -cl-std=CL1.1", word);
}

static void read_options(struct rewriter *rewriter, const json_t *words)
{
    JSON_EACH_ITEM (i, item, words) {
        const char *word = json_string_value(item);
        const char *previous = get_string(json_array_get(words, i - 1), "");
        if (is_for_variants(word) && !has_word("-D -U -I -include", previous))
            options_quote(word, rewriter->options);
        if (has_word("-cl-fast-relaxed-math -cl-unsafe-math-optimizations", word))
            put_flag(rewriter->settings, "fast_math", true);
    }
}

static json_t *request_for(const struct program *program, const struct device_facts *facts,
                           const json_t *macros)
{
    const struct spirv *spirv = program->spirv;
    json_t *request = json_pack("{so so sO?}", "source", json_text(spirv ? "" : program->text),
                                "device", RECORD_WRITE(device_facts, facts), "macros", macros);
    json_t *words = put_list(request, "options");
    for (const char *const *word = program->option_words; *word; word++)
        json_add(words, json_text(*word));
    if (!spirv)
        return request;
    put_string(request, "spirv", spirv->base64);
    put_string(request, "path", program->files[0].path);
    put_string(request, "kernel", program->kernel);
    LIST_EACH (pointer, &spirv->pointers)
        put_integer(put_object(request, "pointers"), pointer->name, (int64_t)pointer->offset);
    return request;
}

struct rewriter *rewriter_open(const struct program *program, const struct device_facts *facts,
                               const json_t *macros, const clroof_cancel *cancel,
                               clroof_error *error)
{
    if (!HAVE_REWRITER) {
        error_set(error, CLROOF_UNSUPPORTED, "this clroof was built without LLVM");
        return NULL;
    }
    struct rewriter *rewriter = g_new0(struct rewriter, 1);
    rewriter->cancel = cancel;
    rewriter->options = g_string_new(NULL);
    /* rusticl calls every GPU's local memory global. */
    bool local_bounds_groups = facts->dedicated_local || facts->type == DEVICE_GPU;
    rewriter->settings = json_pack("{sb sb}", "dedicated_local", local_bounds_groups, "local_sink",
                                   facts->type == DEVICE_CPU);
    rewriter->worker = child_start("clroof-rewrite", NULL, cancel, error);
    if (rewriter->worker) {
        json_auto_t *request = request_for(program, facts, macros);
        rewriter->compiled = ask(rewriter, "compile", json_copy(request), error);
        read_options(rewriter, json_at(program->spirv ? rewriter->compiled : request, "options"));
    }
    if (rewriter->compiled)
        return rewriter;
    rewriter_close(rewriter);
    return NULL;
}

void rewriter_close(struct rewriter *rewriter)
{
    if (!rewriter)
        return;
    child_stop(rewriter->worker);
    child_stop(rewriter->reviser);
    json_decref(rewriter->compiled);
    json_decref(rewriter->settings);
    g_string_free(rewriter->options, TRUE);
    g_free(rewriter);
}

const json_t *rewriter_kernels(const struct rewriter *rewriter)
{
    return json_at(rewriter->compiled, "kernels");
}

const json_t *rewriter_findings(const struct rewriter *rewriter)
{
    return rewriter->compiled;
}

bool rewriter_choose(struct rewriter *rewriter, const char *kernel, clroof_error *error)
{
    put_string(rewriter->compiled, "kernel", kernel);
    g_clear_pointer(&rewriter->reviser, child_stop);
    json_auto_t *reply = ask(rewriter, "choose", json_pack("{ss}", "kernel", kernel), error);
    return reply != NULL;
}

bool rewriter_outline(struct rewriter *rewriter, enum lowering lowering, struct outline *outline,
                      clroof_error *error)
{
    json_auto_t *reply =
        ask(rewriter, "outline", json_pack("{sb}", "plain", lowering == LOWERING_PLAIN), error);
    if (reply)
        outline_read(outline, reply);
    return reply != NULL;
}

void rewriter_set_form(struct rewriter *rewriter, struct timed_form form)
{
    put_flag(rewriter->settings, "plain", form.lowering == LOWERING_PLAIN);
    put_flag(rewriter->settings, "private_traffic", form.private_traffic);
}

void rewriter_set_lanes(struct rewriter *rewriter, int lanes)
{
    put_integer(rewriter->settings, "lanes", lanes);
}

json_t *rewriter_emit(struct rewriter *rewriter, const char *variant, json_t *settings,
                      clroof_error *error)
{
    json_t *request = settings ? settings : json_object();
    json_object_update_missing(request, rewriter->settings);
    put_string(request, "variant", variant);
    return ask(rewriter, "emit", request, error);
}

json_t *rewriter_emit_check(struct rewriter *rewriter, json_t *settings, clroof_error *error)
{
    return ask(rewriter, "check", settings, error);
}

const char *rewriter_options(const struct rewriter *rewriter)
{
    return rewriter->options->str;
}

static json_t *ask_reviser(struct rewriter *rewriter, const char *verb, json_t *request,
                           clroof_error *error)
{
    json_t *reply =
        child_call(rewriter->reviser, verb, request, REWRITE_TIMEOUT_S, "libclang", error);
    if (!reply)
        g_clear_pointer(&rewriter->reviser, child_stop);
    return reply;
}

static bool start_reviser(struct rewriter *rewriter, clroof_error *error)
{
    if (json_at(rewriter->compiled, "files"))
        return fail(error, CLROOF_UNSUPPORTED, "SPIR-V has no source that clroof could change");
    if (!HAVE_REVISER)
        return fail(error, CLROOF_UNSUPPORTED, "this clroof was built without libclang");
    rewriter->reviser = child_start("clroof-revise", NULL, rewriter->cancel, error);
    json_auto_t *reply = rewriter->reviser
                             ? ask_reviser(rewriter, "parse", json_copy(rewriter->compiled), error)
                             : NULL;
    return reply != NULL;
}

struct revision *rewriter_revise(struct rewriter *rewriter, const struct revision_request *request,
                                 struct arena *arena, clroof_error *error)
{
    if (!rewriter->reviser && !start_reviser(rewriter, error))
        return NULL;
    json_t *wanted = json_pack("{so}", "revision", RECORD_WRITE(revision_request, request));
    json_auto_t *reply = ask_reviser(rewriter, "revise", wanted, error);
    return reply ? RECORD_READ(arena, revision, json_at(reply, "revision")) : NULL;
}
