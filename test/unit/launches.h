/* Launches for unit tests, each test in a scratch folder. JSON is written with ' for ". */
#pragma once

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "launch/fill.h"
#include "launch/plan.h"
#include "launch/program.h"
#include "launch/spelling.h"
#include "unit.h"

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static struct {
    char folder[32];
    clroof_launch *launch;
    struct arena arena;
    struct signature signature;
    struct plan plan;
    struct program program;
    clroof_error error;
} the;

static inline void forget(void)
{
    plan_free(&the.plan);
    program_free(&the.program);
    arena_free(&the.arena);
    clroof_launch_free(the.launch);
    the.launch = NULL;
}

static inline void enter_scratch(void)
{
    strcpy(the.folder, "/tmp/clroof-launch-XXXXXX"); /* NOLINT: it fits */
    ck_assert(mkdtemp(the.folder) && chdir(the.folder) == 0);
}

static inline int discard(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return status && type >= 0 && walk ? remove(path) : -1;
}

static inline void leave_scratch(void)
{
    forget();
    nftw(the.folder, discard, 8, FTW_DEPTH | FTW_PHYS);
}

static inline void save_bytes(const char *path, const void *bytes, size_t size)
{
    g_autofree char *folder = g_path_get_dirname(path);
    ck_assert(folder_create(folder, &the.error));
    FILE *file = fopen(path, "wb");
    ck_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static inline void save(const char *path, const char *text)
{
    save_bytes(path, text, strlen(text));
}

static inline const char *quoted(const char *text)
{
    char *copy = arena_string(&the.arena, text);
    for (char *at = copy; (at = strchr(at, '\''));)
        *at = '"';
    return copy;
}

/* `settings` is NULL, or keys and values in turn. */
static inline bool open_launch(const char *path, const char *const *settings)
{
    forget();
    the.launch = clroof_launch_open(path, &the.error);
    bool ok = the.launch != NULL;
    for (; ok && settings && *settings; settings += 2)
        ok = clroof_launch_set(the.launch, settings[0], settings[1], &the.error);
    return ok;
}

/* A parameter is "KIND TYPE NAME". The type `body` is a struct with padding. */
static inline json_t *describe_param(const char *declaration)
{
    json_t *words = spelling_split(declaration, ' ');
    json_t *param = json_pack("{sOsOsO}", "kind", json_at(words, "0"), "type", json_at(words, "1"),
                              "name", json_at(words, "2"));
    if (text_equal(get_string(param, "type"), "body"))
        json_put(param, "layout",
                 json_loads(
                     quoted("{'size': 24, 'fields': ["
                            "{'name': 'id', 'scalar': 'char', 'offset': 0, 'count': 1},"
                            "{'name': 'at.xy', 'scalar': 'float', 'offset': 8, 'count': 2},"
                            "{'name': 'at.mass', 'scalar': 'double', 'offset': 16, 'count': 1}]}"),
                     0, NULL));
    json_decref(words);
    return param;
}

static inline void declare(const char *params)
{
    json_t *kernel = json_pack("{ss}", "name", "k"), *list = spelling_split(params, ',');
    for (size_t i = 0; *params && i < json_array_size(list); i++)
        json_array_append_new(put_list(kernel, "params"),
                              describe_param(json_string_value(json_array_get(list, i))));
    ck_assert(signature_read(&the.signature, kernel, &the.arena, &the.error));
    json_decref(kernel);
    json_decref(list);
}

static inline bool plan_for(const char *params)
{
    declare(params);
    return plan_make(&the.plan, the.launch, &the.signature, &the.error);
}

/* Plans a kernel from --arg flags alone. */
static inline bool plan_args(const char *params, const char *const *args)
{
    bool ok = open_launch("k.cl", WORDS("global", "8,4"));
    for (; ok && args && *args; args++)
        ok = clroof_launch_set(the.launch, "arg", quoted(*args), &the.error);
    return ok && plan_for(params);
}

static inline const void *filled(size_t index, size_t size)
{
    void *bytes = arena_array(&the.arena, size, 1);
    ck_assert_msg(plan_fill(&the.plan.args[index], 0, bytes, size, &the.error), "%s",
                  the.error.message);
    return bytes;
}

#define SUCCEEDS(call) ck_assert_msg(call, "%s", the.error.message)

#define REFUSED(call, words)                                                                       \
    do {                                                                                           \
        ck_assert_msg(!(call), "not refused: %s", words);                                          \
        ck_assert_msg(strstr(the.error.message, words), "%s", the.error.message);                  \
    } while (0)

static inline void expect_bytes(const void *made, const void *wanted, size_t size, int line)
{
    ck_assert_msg(memcmp(made, wanted, size) == 0, "line %d: the bytes differ", line);
}

#define ARRAY(type, ...) (type[]){ __VA_ARGS__ }, sizeof((type[]){ __VA_ARGS__ }), __LINE__

/* The argument's first contents start with these values. */
#define HOLDS(index, type, ...)                                                                    \
    expect_bytes(filled(index, sizeof((type[]){ __VA_ARGS__ })), ARRAY(type, __VA_ARGS__))

#define PASSES(index, type, ...) expect_bytes(the.plan.args[index].value, ARRAY(type, __VA_ARGS__))
