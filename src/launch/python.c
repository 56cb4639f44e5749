/* Every operation comes out in brackets, since the two languages rank operators differently. */
#include "launch/python.h"

#include <string.h>

#include "base/expr.h"
#include "base/text.h"

const char *python_refuse(struct python *reader, const char *problem)
{
    if (!reader->failed)
        error_set(reader->error, CLROOF_INPUT, "cannot read `%.200s`: %s%s%.20s%s", reader->text,
                  problem, *reader->at ? ", at `" : "", reader->at, *reader->at ? "`" : "");
    reader->failed = true;
    return "";
}

static void skip_space(struct python *reader)
{
    reader->at += strspn(reader->at, " \t\r\n");
}

bool python_accept(struct python *reader, const char *token)
{
    skip_space(reader);
    size_t length = strlen(token);
    if (reader->failed || !g_str_has_prefix(reader->at, token) ||
        (name_length(token) && name_length(reader->at) != length))
        return false;
    reader->at += length;
    return true;
}

/* `form` with each $1, $2 and $3 replaced. */
static const char *compose(struct python *reader, const char *form, const char *first,
                           const char *second, const char *third)
{
    const char *const parts[] = { first, second, third };
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *form; form++) {
        if (*form == '$')
            g_string_append(text, parts[*++form - '1']);
        else
            g_string_append_c(text, *form);
    }
    return text->len <= EXPR_LENGTH_LIMIT ? arena_string(&reader->arena, text->str)
                                          : python_refuse(reader, "it is too long");
}

void python_expect(struct python *reader, const char *token)
{
    if (!python_accept(reader, token))
        python_refuse(reader, compose(reader, "expected `$1`", token, "", ""));
}

static const char *take(struct python *reader, size_t length)
{
    const char *copy = arena_keep(&reader->arena, g_strndup(reader->at, length));
    reader->at += length;
    return copy;
}

const char *python_name(struct python *reader)
{
    skip_space(reader);
    size_t length = name_length(reader->at);
    return length ? take(reader, length) : python_refuse(reader, "expected a number or a name");
}

static const char *read_number(struct python *reader)
{
    size_t length = strspn(reader->at, DIGITS ".");
    const char *rest = reader->at + length;
    if ((*rest == 'e' || *rest == 'E') && (rest[1] == '-' || rest[1] == '+'))
        length += 2 + strspn(rest + 2, DIGITS);
    return take(reader, length + name_length(reader->at + length));
}

static const char *literal(struct python *reader, const json_t *value)
{
    if (!json_is_number(value))
        return python_refuse(reader, "no number stands there");
    char digits[48] = "";
    json_dumpb(value, digits, sizeof digits - 1, JSON_ENCODE_ANY);
    return compose(reader, "($1)", digits, "", "");
}

/* max(NAME) is the largest of a parameter's values. */
static const char *read_extreme_of_list(struct python *reader, bool largest)
{
    const char *start = reader->at;
    skip_space(reader);
    const json_t *list = json_object_getn(reader->lists, reader->at, name_length(reader->at));
    reader->at += name_length(reader->at);
    if (!list || !python_accept(reader, ")")) {
        reader->at = start;
        return NULL;
    }
    const json_t *best = json_array_get(list, 0);
    for (size_t i = 1; i < json_array_size(list); i++)
        if ((get_number(json_array_get(list, i), "") > get_number(best, "")) == largest)
            best = json_array_get(list, i);
    return literal(reader, best);
}

static const char *read_call(struct python *reader, const char *name)
{
    bool extreme = has_word("min max", name);
    const char *value = extreme ? read_extreme_of_list(reader, text_equal(name, "max")) : NULL;
    if (value)
        return value;
    if (!extreme && !has_word("abs int float pow ceil floor sqrt log2", name))
        return python_refuse(reader, compose(reader, "clroof has no function `$1`", name, "", ""));
    value = python_test(reader);
    while ((extreme || text_equal(name, "pow")) && python_accept(reader, ","))
        value = compose(reader, "$1($2, $3)", name, value, python_test(reader));
    python_expect(reader, ")");
    const char *form = text_equal(name, "int")               ? "($2 < 0 ? ceil($2) : floor($2))"
                       : has_word("min max pow float", name) ? "$2"
                                                             : "$1($2)";
    return compose(reader, form, name, value, "");
}

static const char *read_atom(struct python *reader)
{
    if (python_accept(reader, "(")) {
        const char *inner = python_test(reader);
        python_expect(reader, ")");
        return inner;
    }
    if (strspn(reader->at, DIGITS "."))
        return read_number(reader);
    if (python_accept(reader, "True"))
        return "1";
    if (python_accept(reader, "False"))
        return "0";
    const char *name = python_name(reader);
    if (text_equal(name, "math") && python_accept(reader, "."))
        name = python_name(reader);
    if (has_word("lambda import", name))
        return python_refuse(reader, "clroof reads expressions, and runs no Python");
    if (python_accept(reader, "("))
        return read_call(reader, name);
    if (!python_accept(reader, "["))
        return name;
    const char *index = read_number(reader);
    python_expect(reader, "]");
    return literal(reader, *index ? json_at(json_object_get(reader->lists, name), index) : NULL);
}

static const char *nested(struct python *reader, const char *(*read)(struct python *))
{
    if (reader->failed || reader->depth >= EXPR_DEPTH_LIMIT)
        return python_refuse(reader, "it is nested too deeply");
    reader->depth++;
    const char *value = read(reader);
    reader->depth--;
    return value;
}

static const char *read_factor(struct python *reader)
{
    static const char *const signs[] = { "-", "+", "~" };
    for (size_t i = 0; i < COUNT(signs); i++)
        if (python_accept(reader, signs[i]))
            return compose(reader, "($1$2)", signs[i], nested(reader, read_factor), "");
    const char *base = read_atom(reader);
    return python_accept(reader, "**")
               ? compose(reader, "pow($1, $2)", base, nested(reader, read_factor), "")
               : base;
}

/* Loosest first, and a sign before any that is its prefix. Python's // and % round down. */
static const struct binary {
    int level;
    const char *sign, *form;
} binaries[] = {
    { 0, "|", "($1 | $2)" },
    { 1, "^", "($1 ^ $2)" },
    { 2, "&", "($1 & $2)" },
    { 3, "<<", "($1 << $2)" },
    { 3, ">>", "($1 >> $2)" },
    { 4, "+", "($1 + $2)" },
    { 4, "-", "($1 - $2)" },
    { 5, "*", "($1 * $2)" },
    { 5, "//", "floor(1.0 * $1 / $2)" },
    { 5, "/", "(1.0 * $1 / $2)" },
    { 5, "%", "(($1 % $2 + $2) % $2)" },
};

static const char *read_arithmetic(struct python *reader, int level)
{
    if (level > binaries[COUNT(binaries) - 1].level)
        return read_factor(reader);
    const char *value = read_arithmetic(reader, level + 1);
    for (size_t i = 0; i < COUNT(binaries);) {
        if (binaries[i].level == level && python_accept(reader, binaries[i].sign)) {
            value =
                compose(reader, binaries[i].form, value, read_arithmetic(reader, level + 1), "");
            i = 0;
        } else {
            i++;
        }
    }
    return value;
}

static const char *read_membership(struct python *reader, const char *value)
{
    bool round = python_accept(reader, "(");
    const char *found = "0", *closing = round ? ")" : "]";
    if (!round)
        python_expect(reader, "[");
    while (!reader->failed && !python_accept(reader, closing)) {
        found = compose(reader, "$1 || $2 == $3", found, value, python_test(reader));
        if (!python_accept(reader, ",")) {
            python_expect(reader, closing);
            break;
        }
    }
    return compose(reader, "($1)", found, "", "");
}

/* a < b < c means a < b and b < c. */
static const char *read_comparison(struct python *reader)
{
    static const char *const signs[] = { "==", "!=", "<=", ">=", "<", ">" };
    const char *left = read_arithmetic(reader, 0), *chain = NULL;
    bool negated = python_accept(reader, "not");
    if (python_accept(reader, "in"))
        return compose(reader, negated ? "(!$1)" : "$1", read_membership(reader, left), "", "");
    if (negated)
        return python_refuse(reader, "expected `in`");
    for (size_t i = 0; i < COUNT(signs);) {
        if (!python_accept(reader, signs[i])) {
            i++;
            continue;
        }
        const char *right = read_arithmetic(reader, 0);
        const char *link = compose(reader, "($1 $2 $3)", left, signs[i], right);
        chain = chain ? compose(reader, "($1 && $2)", chain, link, "") : link;
        left = right;
        i = 0;
    }
    return chain ? chain : left;
}

static const char *read_negation(struct python *reader)
{
    return python_accept(reader, "not")
               ? compose(reader, "(!$1)", nested(reader, read_negation), "", "")
               : read_comparison(reader);
}

/* `and` and `or` give one of their operands, not just 0 or 1. */
static const char *read_both(struct python *reader)
{
    const char *value = read_negation(reader);
    while (python_accept(reader, "and"))
        value = compose(reader, "($1 ? $2 : 0)", value, read_negation(reader), "");
    return value;
}

const char *python_either(struct python *reader)
{
    const char *value = read_both(reader);
    return python_accept(reader, "or")
               ? compose(reader, "($1 ? $1 : $2)", value, nested(reader, python_either), "")
               : value;
}

static const char *read_choice(struct python *reader)
{
    const char *value = python_either(reader);
    if (!python_accept(reader, "if"))
        return value;
    const char *condition = python_either(reader);
    python_expect(reader, "else");
    return compose(reader, "($1 ? $2 : $3)", condition, value, python_test(reader));
}

const char *python_test(struct python *reader)
{
    return nested(reader, read_choice);
}

json_t *python_finish(struct python *reader, json_t *value)
{
    skip_space(reader);
    if (*reader->at)
        python_refuse(reader, "clroof does not read this part of Python");
    arena_free(&reader->arena);
    if (!reader->failed)
        return value;
    json_decref(value);
    return NULL;
}

json_t *python_expression(const char *text, const json_t *lists, clroof_error *error)
{
    struct python reader = { .text = text, .at = text, .lists = lists, .error = error };
    return python_finish(&reader, json_text(python_test(&reader)));
}
