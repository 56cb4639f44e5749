/* A SYCL kernel's symbol is the mangled type of its name or lambda, often inside the runtime's own
 * templates. Spelt out whole, that fills a page; so the user's part is picked from it. */
#include "base/demangle.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_DEPTH = 2, MOST_LAMBDAS = 8 };

struct span {
    const char *at, *end;
};

static bool opens_with(struct span text, const char *start)
{
    return (size_t)(text.end - text.at) >= strlen(start) && !memcmp(text.at, start, strlen(start));
}

static bool contains(struct span text, const char *part)
{
    return memmem(text.at, (size_t)(text.end - text.at), part, strlen(part)) != NULL;
}

/* Takes what comes before the first `mark` outside all brackets, and the mark. */
static struct span take(struct span *text, const char *mark)
{
    struct span part = { text->at, text->at };
    for (int depth = 0; part.end < text->end; part.end++) {
        if (depth <= 0 && opens_with((struct span){ part.end, text->end }, mark))
            break;
        depth += (strchr("<({[", *part.end) != NULL) - (strchr(">)}]", *part.end) != NULL);
    }
    text->at = part.end < text->end ? part.end + strlen(mark) : text->end;
    return part;
}

/* One step of `a::b<c>(d)::e`. */
struct scope {
    struct span name, arguments;
    bool function, lambda;
};

static struct scope take_scope(struct span *text)
{
    struct span whole = take(text, "::"), head = take(&whole, "(");
    struct scope scope = { .function = head.end < whole.end, .lambda = opens_with(head, "{") };
    scope.name = take(&head, "<");
    scope.arguments = take(&head, ">");
    return scope;
}

static bool is_runtimes(struct span type)
{
    return opens_with(type, "sycl::") || opens_with(type, "hipsycl::") || opens_with(type, "std::");
}

static bool is_plain(struct span type)
{
    static const char words[] =
        " void bool char short int long signed unsigned float double true false _Float16 ";
    char word[16];
    int length = (int)strcspn(type.at, " ,*&<>:(");
    snprintf(word, sizeof word, " %.*s ", length, type.at);
    return strstr(words, word) ||
           !(isalpha((unsigned char)*type.at) || *type.at == '_' || opens_with(type, "(anonymous"));
}

/* The first type of the user's among the runtime's template arguments. */
static bool find_users(struct span type, bool lambda, struct span *found)
{
    if (!is_runtimes(type)) {
        *found = type;
        return !is_plain(type) && (!lambda || contains(type, "{lambda"));
    }
    /* An operator's or container's arguments name no kernel. */
    while (type.at < type.end && !opens_with(type, "std::"))
        for (struct span list = take_scope(&type).arguments; list.at < list.end;)
            if (find_users(take(&list, ", "), lambda, found))
                return true;
    return false;
}

static void put(FILE *out, struct span text)
{
    while (text.end > text.at && text.end[-1] == ' ')
        text.end--;
    fwrite(text.at, 1, (size_t)(text.end - text.at), out);
}

static void put_type(FILE *out, struct span type, int depth);

static void put_scope(FILE *out, struct scope scope, int depth)
{
    put(out, scope.name);
    if (scope.arguments.at == scope.arguments.end)
        return;
    fputs(depth < SHOWN_DEPTH ? "<" : "<...", out);
    for (struct span list = scope.arguments; depth < SHOWN_DEPTH && list.at < list.end;) {
        put_type(out, take(&list, ", "), depth + 1);
        fputs(list.at < list.end ? "," : "", out);
    }
    fputc('>', out);
}

/* Whether a scope helps to tell the kernel from others. */
static bool is_telling(struct scope scope, bool named)
{
    bool main = opens_with(scope.name, "main") && scope.name.end - scope.name.at == 4;
    bool call = scope.function && opens_with(scope.name, "operator");
    return scope.name.at < scope.name.end && !scope.lambda && !call &&
           (!named || !(scope.function || main) || scope.arguments.at < scope.arguments.end);
}

static void put_type(FILE *out, struct span type, int depth)
{
    if (is_plain(type)) {
        /* An enumerator is spelt as a cast of its number. */
        const char *cast =
            *type.at == '(' ? memrchr(type.at, ')', (size_t)(type.end - type.at)) : NULL;
        type.at = cast && cast + 1 < type.end ? cast + 1 : type.at;
        put(out, type);
        return;
    }
    struct scope last = { 0 };
    for (struct span rest = type; rest.at < rest.end;)
        last = take_scope(&rest);
    bool runtimes = is_runtimes(type) && !last.lambda;
    long numbers[MOST_LAMBDAS];
    size_t lambdas = 0;
    for (const char *gap = ""; type.at < type.end;) {
        struct scope scope = take_scope(&type);
        const char *number = memrchr(scope.name.at, '#', (size_t)(scope.name.end - scope.name.at));
        if (last.lambda && number && lambdas < MOST_LAMBDAS)
            numbers[lambdas++] = strtol(number + 1, NULL, 10);
        if (type.at == type.end ? !scope.lambda : !runtimes && is_telling(scope, !last.lambda)) {
            fputs(gap, out);
            put_scope(out, scope, depth);
            gap = "::";
        }
    }
    while (lambdas && numbers[lambdas - 1] == 1)
        lambdas--;
    for (size_t i = 0; i < lambdas; i++)
        fprintf(out, "%c%ld", i ? '.' : '#', numbers[i]);
}

/* The C++ library is opened by name, so that nothing links to it for this. */
static char *spell_out(const char *symbol)
{
    void *library = strncmp(symbol, "_Z", 2) == 0 ? dlopen("libstdc++.so.6", RTLD_LAZY) : NULL;
    char *(*demangle)(const char *, char *, size_t *, int *) = NULL;
    void *function = library ? dlsym(library, "__cxa_demangle") : NULL;
    memcpy(&demangle, &function, sizeof function);
    int status;
    return demangle ? demangle(symbol, NULL, NULL, &status) : NULL;
}

/* The C++ library gives up on long symbols, such as those of reductions. They still hold the name
 * of the user's function, behind the Z that opens a local type. */
static char *spell_out_function(const char *symbol)
{
    char part[256] = "_", *whole = NULL;
    for (const char *at = symbol + 2; !whole && (at = strchr(at, 'Z')); at++) {
        const char *name = at + 1 + strspn(at + 1, "NKL");
        if (!isdigit((unsigned char)*name) || strncmp(name, "4sycl", 5) == 0)
            continue;
        for (size_t i = 0; !whole && at[i] && i + 2 < sizeof part; i++) {
            part[i + 1] = at[i];
            part[i + 2] = '\0';
            whole = spell_out(part);
        }
    }
    return whole;
}

char *demangle_kernel(const char *symbol)
{
    static const char lead[] = "typeinfo name for ";
    char *whole = spell_out(symbol), *name = NULL;
    if (!whole && strncmp(symbol, "_ZTS", 4) == 0)
        whole = spell_out_function(symbol);
    size_t size = 0;
    FILE *out = whole ? open_memstream(&name, &size) : NULL;
    if (out) {
        struct span type = { whole, whole + strlen(whole) }, users;
        type.at += opens_with(type, lead) ? strlen(lead) : opens_with(type, "void ") ? 5 : 0;
        /* A reduction's value type may be the user's too, and comes before the lambda. */
        bool unnamed = contains(type, "::auto_name");
        bool found = find_users(type, unnamed, &users) || find_users(type, false, &users);
        put_type(out, found ? users : type, 0);
        fclose(out);
    }
    free(whole);
    if (size)
        return name;
    free(name);
    return strdup(symbol);
}
