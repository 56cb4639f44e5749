/* A simulation is a stream of words: the program, the kernel, six sizes, and for each argument a
 * header in angle brackets that values may follow. # starts a comment. */
#include "launch/sim.h"

#include <stdlib.h>
#include <string.h>

#include "base/expr.h"
#include "base/text.h"
#include "launch/spelling.h"

#define TYPES "char uchar short ushort int uint long ulong half float double"

struct reader {
    const char *at;
    unsigned line;
    struct text word;
    clroof_error *error;
};

static char peek(struct reader *reader)
{
    for (;; reader->at++) {
        if (*reader->at == '#')
            reader->at += strcspn(reader->at, "\n");
        if (!*reader->at || !strchr(" \t\n,", *reader->at))
            return *reader->at;
        reader->line += *reader->at == '\n';
    }
}

/* Valid until the next; "" at a bracket or the end. */
static const char *next_word(struct reader *reader, const char *ends)
{
    peek(reader);
    size_t length = strcspn(reader->at, ends);
    while (length > 0 && strchr(" \t", reader->at[length - 1]))
        length--;
    reader->word.length = 0;
    text_add_bytes(&reader->word, reader->at, length);
    reader->at += length;
    return text_view(&reader->word);
}

static const char *next(struct reader *reader)
{
    return next_word(reader, " \t\n,#<>");
}

static json_t *read_number(const char *word, bool hex, clroof_error *error)
{
    bool bare = hex && !starts_with(word, "0x") && !starts_with(word, "0X");
    /* Oclgrind reads 010 as ten. */
    while (!hex && word[0] == '0' && word[1] >= '0' && word[1] <= '9')
        word++;
    char *text = string_printf("%s%s", bare ? "0x" : "", word), *end;
    struct number number;
    json_t *value = NULL;
    long long whole = strtoll(word, &end, 10);
    if (!text)
        fail_memory(error);
    else if (!hex && *word && !*end && end - word < 18)
        value = json_integer(whole);
    else if (expr_evaluate(text, NULL, &number, error))
        /* A string keeps what JSON's numbers cannot: infinities, and the upper half of ulong. */
        value = number.is_real && number.as.real > -0x1p63 && number.as.real < 0x1p63
                    ? json_real(number.as.real)
                    : json_string(text);
    free(text);
    return value;
}

static bool add_number(json_t *list, const char *word, bool hex, clroof_error *error)
{
    json_t *number = read_number(word, hex, error);
    return number && (json_array_append_new(list, number) == 0 || fail_memory(error));
}

static bool read_sizes(struct reader *reader, json_t *contents, const char *key)
{
    for (int i = 0; i < 3; i++) {
        const char *word = next(reader);
        if (!*word)
            return fail(reader->error, CLROOF_INPUT, "expected three %s sizes", key);
        if (!add_number(put_list(contents, key), word, false, reader->error))
            return false;
    }
    return true;
}

/* The words of a header as an object: "size=4" gives a string and "dump" an empty one. */
static bool read_header(struct reader *reader, json_t *header)
{
    static const char known[] = "size fill range hex null noinit dump ro wo " TYPES;
    reader->at++;
    while (*next(reader)) {
        char *word = reader->word.data, *equals = strchr(word, '=');
        if (equals)
            *equals = '\0';
        if (!check_word(word, known, "word", reader->error))
            return false;
        if (has_word(TYPES, word))
            put_string(header, "type", word);
        else
            put_string(header, word, equals ? equals + 1 : "");
    }
    if (peek(reader) != '>')
        return fail(reader->error, CLROOF_INPUT, "the header has no closing `>`");
    reader->at++;
    return true;
}

static bool read_ramp(const char *text, bool hex, json_t *arg, clroof_error *error)
{
    json_t *parts = spelling_split(text, ':');
    bool ok = json_array_size(parts) == 3 ||
              fail(error, CLROOF_INPUT, "write range=START:STEP:END, not `%.200s`", text);
    for (size_t i = 0; ok && i < 3; i++)
        ok = add_number(put_list(arg, "ramp"), json_string_value(json_array_get(parts, i)), hex,
                        error);
    json_decref(parts);
    return ok;
}

static bool put_parsed(json_t *arg, const char *key, const char *word, bool hex,
                       clroof_error *error)
{
    json_t *number = read_number(word, hex, error);
    put(arg, key, number);
    return number != NULL;
}

static bool read_argument(struct reader *reader, const json_t *header, json_t *args)
{
    clroof_error *error = reader->error;
    if (get(header, "null") || same(get_string(header, "size"), "0"))
        return json_array_append_new(args, json_null()) == 0 || fail_memory(error);
    if (!*get_string(header, "size"))
        return fail(error, CLROOF_INPUT, "the header needs size=BYTES");
    json_t *arg = append_object(args);
    bool hex = get(header, "hex") != NULL;
    if (get(header, "type"))
        put_string(arg, "type", get_string(header, "type"));
    if (!put_parsed(arg, "bytes", get_string(header, "size"), false, error))
        return false;
    if (get(header, "range"))
        return read_ramp(get_string(header, "range"), hex, arg, error);
    if (get(header, "fill") || get(header, "noinit"))
        return put_parsed(arg, "fill", get(header, "fill") ? get_string(header, "fill") : "0", hex,
                          error);
    while (*next(reader))
        if (!add_number(put_list(arg, "values"), reader->word.data, hex, error))
            return false;
    return true;
}

/* The program has a line to itself, so that its name may have spaces, unless more follows it. */
static const char *read_program(struct reader *reader)
{
    peek(reader);
    const char *start = reader->at, *word = next(reader);
    if (ends_with(word, ".cl"))
        return word;
    reader->at = start;
    return next_word(reader, "\n#<");
}

static bool read_simulation(struct reader *reader, json_t *contents)
{
    put_string(contents, "source", read_program(reader));
    put_string(contents, "kernel", next(reader));
    if (!*get_string(contents, "source") || !name_length(get_string(contents, "kernel")))
        return fail(reader->error, CLROOF_INPUT, "expected the program's file, then the kernel");
    bool ok = read_sizes(reader, contents, "global") && read_sizes(reader, contents, "local");
    while (ok && peek(reader)) {
        if (peek(reader) != '<')
            return fail(reader->error, CLROOF_INPUT,
                        "expected a header such as <size=4>, not `%.20s`",
                        *next(reader) ? reader->word.data : ">");
        json_t *header = json_object();
        ok = read_header(reader, header) &&
             read_argument(reader, header, put_list(contents, "args"));
        json_decref(header);
    }
    return ok;
}

json_t *sim_parse(const char *text, const char *path, clroof_error *error)
{
    struct reader reader = { .at = text, .line = 1, .error = error };
    json_t *contents = json_object();
    bool ok = read_simulation(&reader, contents) && (!reader.word.failed || fail_memory(error));
    text_free(&reader.word);
    if (ok)
        return contents;
    error_set(error, error->status, "%s:%u: %s", path, reader.line, error->message);
    json_decref(contents);
    return NULL;
}
