#include "rewrite/rewriter.h"

#include <stdlib.h>

#include "base/child.h"
#include "base/text.h"
#include "config.h"

enum { REWRITE_TIMEOUT_S = 120 };

struct rewriter {
    struct child *worker;
    json_t *compiled;
    json_t *settings; /* for every variant */
    struct text options;
};

static json_t *ask(struct rewriter *rewriter, const char *verb, json_t *request,
                   clroof_error *error)
{
    return child_call(rewriter->worker, verb, request, REWRITE_TIMEOUT_S, "the rewriter", error);
}

/* Variants need no macros, and their literals already have their final types. */
static void read_options(struct rewriter *rewriter, const struct program *program, json_t *words)
{
    for (const char *const *word = program->option_words; *word; word++) {
        json_array_append_new(words, json_text(*word));
        if (starts_with(*word, "-cl-") && !same(*word, "-cl-single-precision-constant"))
            text_printf(&rewriter->options, "%s ", *word);
        if (has_word("-cl-fast-relaxed-math -cl-unsafe-math-optimizations", *word))
            put_flag(rewriter->settings, "fast_math", true);
    }
}

struct rewriter *rewriter_open(const struct program *program, const json_t *facts,
                               const json_t *macros, clroof_error *error)
{
    if (!HAVE_REWRITER) {
        error_set(error, CLROOF_UNSUPPORTED, "this clroof was built without LLVM");
        return NULL;
    }
    struct rewriter *rewriter = calloc(1, sizeof *rewriter);
    if (!rewriter) {
        fail_memory(error);
        return NULL;
    }
    rewriter->settings = json_pack("{sb}", "dedicated_local", get_flag(facts, "dedicated_local"));
    rewriter->worker = child_start("clroof-rewrite", NULL, error);
    if (rewriter->worker) {
        json_t *request = json_pack("{so sO sO?}", "source", json_text(program->text), "device",
                                    facts, "macros", macros);
        read_options(rewriter, program, put_list(request, "options"));
        rewriter->compiled = ask(rewriter, "compile", request, error);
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
    json_decref(rewriter->compiled);
    json_decref(rewriter->settings);
    text_free(&rewriter->options);
    free(rewriter);
}

const json_t *rewriter_kernels(const struct rewriter *rewriter)
{
    return get(rewriter->compiled, "kernels");
}

json_t *rewriter_outline(struct rewriter *rewriter, const char *kernel, clroof_error *error)
{
    return ask(rewriter, "outline", json_pack("{ss}", "kernel", kernel), error);
}

json_t *rewriter_emit(struct rewriter *rewriter, const char *variant, json_t *settings,
                      clroof_error *error)
{
    json_t *request = settings ? settings : json_object();
    json_object_update(request, rewriter->settings);
    put_string(request, "variant", variant);
    return ask(rewriter, "emit", request, error);
}

const char *rewriter_options(const struct rewriter *rewriter)
{
    return text_view(&rewriter->options);
}
