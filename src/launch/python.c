/* Every operation comes out in brackets, since the two languages rank operators differently. */
#include "launch/python.h"

#include <string.h>

#include "base/expr.h"
#include "base/text.h"
#include "launch/refusal.h"

enum { MOST_VALUES = 1 << 16 };

/* Readers return text in the arena. After a failure every function returns at once, with "". */
struct python {
    const char *text, *at;
    const json_t *lists;
    unsigned depth;
    bool failed;
    struct arena arena;
    clroof_error *error;
};

static const char *read_test(struct python *reader);

static const char *give_up(struct python *reader, const char *problem)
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

/* Moves past a sign or a word if it comes next. */
static bool accept_token(struct python *reader, const char *token)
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
                                          : give_up(reader, "it is too long");
}

static void expect(struct python *reader, const char *token)
{
    if (!accept_token(reader, token))
        give_up(reader, compose(reader, "expected `$1`", token, "", ""));
}

static const char *take(struct python *reader, size_t length)
{
    const char *copy = arena_keep(&reader->arena, g_strndup(reader->at, length));
    reader->at += length;
    return copy;
}

static const char *read_name(struct python *reader)
{
    skip_space(reader);
    size_t length = name_length(reader->at);
    return length ? take(reader, length) : give_up(reader, "expected a number or a name");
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
        return give_up(reader, "no number stands there");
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
    if (!list || !accept_token(reader, ")")) {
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
        return give_up(reader, compose(reader, "clroof has no function `$1`", name, "", ""));
    value = read_test(reader);
    while ((extreme || text_equal(name, "pow")) && accept_token(reader, ","))
        value = compose(reader, "$1($2, $3)", name, value, read_test(reader));
    expect(reader, ")");
    const char *form = text_equal(name, "int")               ? "($2 < 0 ? ceil($2) : floor($2))"
                       : has_word("min max pow float", name) ? "$2"
                                                             : "$1($2)";
    return compose(reader, form, name, value, "");
}

static const char *read_atom(struct python *reader)
{
    if (accept_token(reader, "(")) {
        const char *inner = read_test(reader);
        expect(reader, ")");
        return inner;
    }
    if (strspn(reader->at, DIGITS "."))
        return read_number(reader);
    if (accept_token(reader, "True"))
        return "1";
    if (accept_token(reader, "False"))
        return "0";
    const char *name = read_name(reader);
    if (text_equal(name, "math") && accept_token(reader, "."))
        name = read_name(reader);
    if (has_word("lambda import", name))
        return give_up(reader, "clroof reads expressions, and runs no Python");
    if (accept_token(reader, "("))
        return read_call(reader, name);
    if (!accept_token(reader, "["))
        return name;
    const char *index = read_number(reader);
    expect(reader, "]");
    return literal(reader, *index ? json_at(json_object_get(reader->lists, name), index) : NULL);
}

static const char *nested(struct python *reader, const char *(*read)(struct python *))
{
    if (reader->failed || reader->depth >= EXPR_DEPTH_LIMIT)
        return give_up(reader, "it is nested too deeply");
    reader->depth++;
    const char *value = read(reader);
    reader->depth--;
    return value;
}

static const char *read_factor(struct python *reader)
{
    static const char *const signs[] = { "-", "+", "~" };
    for (size_t i = 0; i < COUNT(signs); i++)
        if (accept_token(reader, signs[i]))
            return compose(reader, "($1$2)", signs[i], nested(reader, read_factor), "");
    const char *base = read_atom(reader);
    return accept_token(reader, "**")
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
        if (binaries[i].level == level && accept_token(reader, binaries[i].sign)) {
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
    bool round = accept_token(reader, "(");
    const char *found = "0", *closing = round ? ")" : "]";
    if (!round)
        expect(reader, "[");
    while (!reader->failed && !accept_token(reader, closing)) {
        found = compose(reader, "$1 || $2 == $3", found, value, read_test(reader));
        if (!accept_token(reader, ",")) {
            expect(reader, closing);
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
    bool negated = accept_token(reader, "not");
    if (accept_token(reader, "in"))
        return compose(reader, negated ? "(!$1)" : "$1", read_membership(reader, left), "", "");
    if (negated)
        return give_up(reader, "expected `in`");
    for (size_t i = 0; i < COUNT(signs);) {
        if (!accept_token(reader, signs[i])) {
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
    return accept_token(reader, "not")
               ? compose(reader, "(!$1)", nested(reader, read_negation), "", "")
               : read_comparison(reader);
}

/* `and` and `or` give one of their operands, not just 0 or 1. */
static const char *read_both(struct python *reader)
{
    const char *value = read_negation(reader);
    while (accept_token(reader, "and"))
        value = compose(reader, "($1 ? $2 : 0)", value, read_negation(reader), "");
    return value;
}

static const char *read_either(struct python *reader)
{
    const char *value = read_both(reader);
    return accept_token(reader, "or")
               ? compose(reader, "($1 ? $1 : $2)", value, nested(reader, read_either), "")
               : value;
}

static const char *read_choice(struct python *reader)
{
    const char *value = read_either(reader);
    if (!accept_token(reader, "if"))
        return value;
    const char *condition = read_either(reader);
    expect(reader, "else");
    return compose(reader, "($1 ? $2 : $3)", condition, value, read_test(reader));
}

static const char *read_test(struct python *reader)
{
    return nested(reader, read_choice);
}

/* Checks that nothing is left, and releases the arena. Returns `value`, or releases that too. */
static json_t *finish(struct python *reader, json_t *value)
{
    skip_space(reader);
    if (*reader->at)
        give_up(reader, "clroof does not read this part of Python");
    arena_free(&reader->arena);
    if (!reader->failed)
        return value;
    json_decref(value);
    return NULL;
}

json_t *python_expression(const char *text, const json_t *lists, clroof_error *error)
{
    struct python reader = { .text = text, .at = text, .lists = lists, .error = error };
    return finish(&reader, json_text(read_test(&reader)));
}

/* A comprehension's variable. */
struct binding {
    const char *name;
    const json_t *value;
};

static bool lookup(void *context, const char *name, struct number *value, clroof_error *error)
{
    const struct binding *binding = context;
    if (!text_equal(name, binding->name) || !json_is_number(binding->value))
        return refuse(error, "`%s` is not a number", name);
    *value = json_is_real(binding->value) ? number_real(json_real_value(binding->value))
                                          : number_integer(json_integer_value(binding->value));
    return true;
}

static struct number evaluate(struct python *reader, const char *expression, struct binding binding)
{
    struct number value = number_integer(0);
    struct expr_names names = { .lookup = lookup, .context = &binding };
    if (!reader->failed && !expr_evaluate(expression, &names, &value, reader->error))
        reader->failed = true;
    return value;
}

/* Takes over `value`. */
static void append(struct python *reader, json_t *list, json_t *value)
{
    if (json_array_append_new(list, value) != 0)
        give_up(reader, "a value is not finite");
    if (json_array_size(list) > MOST_VALUES)
        give_up(reader, "it has more than the limit of 65536 values");
}

static void append_number(struct python *reader, json_t *list, struct number number)
{
    append(reader, list,
           number.is_real ? json_real(number.as.real) : json_integer(number.as.integer));
}

static void read_range(struct python *reader, json_t *list)
{
    int64_t given[3] = { 0 };
    size_t count = 0;
    expect(reader, "(");
    do {
        struct number number = evaluate(reader, read_test(reader), (struct binding){ 0 });
        if (!number_whole(number, &given[count++]))
            give_up(reader, "range() takes integers");
    } while (count < COUNT(given) && accept_token(reader, ","));
    expect(reader, ")");
    int64_t at = count > 1 ? given[0] : 0, end = given[count > 1], step = count > 2 ? given[2] : 1;
    if (step == 0)
        give_up(reader, "range() cannot step by 0");
    for (bool beyond = false; !reader->failed && !beyond && (step > 0 ? at < end : at > end);) {
        append(reader, list, json_integer(at));
        beyond = __builtin_add_overflow(at, step, &at);
    }
}

static void read_sum(struct python *reader, json_t *list);

static void read_comprehension(struct python *reader, const char *element, json_t *list)
{
    struct binding binding = { .name = read_name(reader) };
    json_auto_t *source = json_array();
    expect(reader, "in");
    read_sum(reader, source);
    const char *condition = accept_token(reader, "if") ? read_either(reader) : "1";
    for (size_t i = 0; i < json_array_size(source) && !reader->failed; i++) {
        binding.value = json_array_get(source, i);
        if (number_value(evaluate(reader, condition, binding)) != 0)
            append_number(reader, list, evaluate(reader, element, binding));
    }
}

static bool read_string(struct python *reader, json_t *list)
{
    if (!accept_token(reader, "'") && !accept_token(reader, "\""))
        return false;
    const char stops[] = { reader->at[-1], '\\', '\0' };
    size_t length = strcspn(reader->at, stops);
    if (reader->at[length] != stops[0]) {
        give_up(reader, "a string must end, and have no backslash");
        return true;
    }
    append(reader, list, json_stringn(reader->at, length));
    reader->at += length + 1;
    return true;
}

static void read_items(struct python *reader, const char *closing, json_t *list)
{
    for (bool first = true; !reader->failed && !accept_token(reader, closing); first = false) {
        if (!read_string(reader, list)) {
            const char *item = read_test(reader);
            if (first && accept_token(reader, "for"))
                read_comprehension(reader, item, list);
            else
                append_number(reader, list, evaluate(reader, item, (struct binding){ 0 }));
        }
        if (!accept_token(reader, ",")) {
            expect(reader, closing);
            return;
        }
    }
}

static void read_sum(struct python *reader, json_t *list)
{
    if (++reader->depth > EXPR_DEPTH_LIMIT)
        give_up(reader, "it is nested too deeply");
    do {
        if (accept_token(reader, "range")) {
            read_range(reader, list);
        } else if (accept_token(reader, "list")) {
            expect(reader, "(");
            read_sum(reader, list);
            expect(reader, ")");
        } else if (accept_token(reader, "[")) {
            read_items(reader, "]", list);
        } else if (accept_token(reader, "(")) {
            read_items(reader, ")", list);
        } else {
            give_up(reader, "expected a list, range() or list()");
        }
    } while (accept_token(reader, "+"));
    reader->depth--;
}

json_t *python_list(const char *text, clroof_error *error)
{
    struct python reader = { .text = text, .at = text, .error = error };
    json_t *list = json_array();
    read_sum(&reader, list);
    return finish(&reader, list);
}
