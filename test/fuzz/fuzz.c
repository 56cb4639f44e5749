#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "launch/fill.h"
#include "launch/plan.h"

char *fuzz_text(const uint8_t *data, size_t size)
{
    for (size_t i = 1; i < size; i++)
        if (data[i] == '/' && strchr("\"<@=.", data[i - 1]))
            return NULL;
    return strndup((const char *)data, size);
}

size_t fuzz_choice(const uint8_t *data, size_t size, size_t count)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    return g_bytes_hash(bytes) % count;
}

void fuzz_save(const char *path, const void *data, size_t size)
{
    /* Some file systems flush a file that is rewritten in place, which is slow. */
    remove(path);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        abort();
}

static json_t *describe_kernel(void)
{
    static const char *const params[][3] = {
        { "a", "global", "float" },      { "b", "global", "body" }, { "c", "constant", "short3" },
        { "d", "global", "void" },       { "e", "local", "int" },   { "f", "image", "image2d_t" },
        { "g", "sampler", "sampler_t" }, { "n", "value", "ulong" }, { "p", "value", "body" },
        { "v", "value", "half3" },
    };
    json_t *kernel = json_pack("{ss}", "name", "k");
    for (size_t i = 0; i < COUNT(params); i++) {
        json_t *param =
            json_pack("{ssssss}", "name", params[i][0], "kind", params[i][1], "type", params[i][2]);
        if (text_equal(params[i][2], "body"))
            json_put(param, "layout",
                     json_pack("{si s[{ss ss si si} {ss ss si si}]}", "size", 24, "fields", "name",
                               "id", "scalar", "char", "offset", 0, "count", 1, "name", "at[0].xy",
                               "scalar", "double", "offset", 8, "count", 2));
        json_array_append_new(put_list(kernel, "params"), param);
    }
    return kernel;
}

/* The same bytes must come out however they are asked for. */
static void fill_twice(const struct plan_arg *arg)
{
    clroof_error error;
    char whole[300], part[sizeof whole - 13];
    if (plan_fill(arg, 0, whole, sizeof whole, &error) &&
        (!plan_fill(arg, 13, part, sizeof part, &error) ||
         memcmp(whole + 13, part, sizeof part) != 0))
        abort();
    plan_fill(arg, arg->bytes - arg->bytes / 8, whole, sizeof whole, &error);
}

void fuzz_plan(clroof_launch *launch)
{
    static const char *const values[][2] = { { "n", "n=8" }, { "p", "p=0" }, { "v", "v=0" } };
    clroof_error error;
    struct arena arena = { 0 };
    struct signature signature;
    struct plan plan = { 0 };
    json_t *kernel = describe_kernel();
    const json_t *args = launch ? json_at(launch->contents, "args") : NULL;
    for (size_t i = 0; launch && !json_at(args, "arg7") && i < COUNT(values); i++)
        if (!json_at(args, values[i][0]))
            clroof_launch_set(launch, "arg", values[i][1], &error);
    if (!signature_read(&signature, kernel, &arena, &error))
        abort();
    if (launch && plan_make(&plan, launch, &signature, &error))
        for (size_t i = 0; i < plan.arg_count; i++)
            fill_twice(&plan.args[i]);
    plan_free(&plan);
    arena_free(&arena);
    json_decref(kernel);
    clroof_launch_free(launch);
}

void fuzz_launch_file(const char *path, const uint8_t *data, size_t size)
{
    clroof_error error;
    char *text = fuzz_text(data, size);
    if (text) {
        fuzz_save(path, data, size);
        fuzz_plan(clroof_launch_open(path, &error));
    }
    free(text);
}
