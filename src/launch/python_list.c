#include "launch/python_list.h"

#include <string.h>

#include "base/expr.h"
#include "base/text.h"
#include "launch/python.h"

enum { MOST_VALUES = 1 << 16 };

/* A comprehension's variable. */
struct binding {
    const char *name;
    const json_t *value;
};

static bool lookup(void *context, const char *name, struct number *value, clroof_error *error)
{
    const struct binding *binding = context;
    if (!text_equal(name, binding->name) || !json_is_number(binding->value))
        return fail(error, CLROOF_INPUT, "`%s` is not a number", name);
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
        python_refuse(reader, "a value is not finite");
    if (json_array_size(list) > MOST_VALUES)
        python_refuse(reader, "it has more than the limit of 65536 values");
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
    python_expect(reader, "(");
    do {
        struct number number = evaluate(reader, python_test(reader), (struct binding){ 0 });
        if (!number_whole(number, &given[count++]))
            python_refuse(reader, "range() takes integers");
    } while (count < COUNT(given) && python_accept(reader, ","));
    python_expect(reader, ")");
    int64_t at = count > 1 ? given[0] : 0, end = given[count > 1], step = count > 2 ? given[2] : 1;
    if (step == 0)
        python_refuse(reader, "range() cannot step by 0");
    for (bool beyond = false; !reader->failed && !beyond && (step > 0 ? at < end : at > end);) {
        append(reader, list, json_integer(at));
        beyond = __builtin_add_overflow(at, step, &at);
    }
}

static void read_sum(struct python *reader, json_t *list);

static void read_comprehension(struct python *reader, const char *element, json_t *list)
{
    struct binding binding = { .name = python_name(reader) };
    json_auto_t *source = json_array();
    python_expect(reader, "in");
    read_sum(reader, source);
    const char *condition = python_accept(reader, "if") ? python_either(reader) : "1";
    for (size_t i = 0; i < json_array_size(source) && !reader->failed; i++) {
        binding.value = json_array_get(source, i);
        if (number_value(evaluate(reader, condition, binding)) != 0)
            append_number(reader, list, evaluate(reader, element, binding));
    }
}

static bool read_string(struct python *reader, json_t *list)
{
    if (!python_accept(reader, "'") && !python_accept(reader, "\""))
        return false;
    const char stops[] = { reader->at[-1], '\\', '\0' };
    size_t length = strcspn(reader->at, stops);
    if (reader->at[length] != stops[0]) {
        python_refuse(reader, "a string must end, and have no backslash");
        return true;
    }
    append(reader, list, json_stringn(reader->at, length));
    reader->at += length + 1;
    return true;
}

static void read_items(struct python *reader, const char *closing, json_t *list)
{
    for (bool first = true; !reader->failed && !python_accept(reader, closing); first = false) {
        if (!read_string(reader, list)) {
            const char *item = python_test(reader);
            if (first && python_accept(reader, "for"))
                read_comprehension(reader, item, list);
            else
                append_number(reader, list, evaluate(reader, item, (struct binding){ 0 }));
        }
        if (!python_accept(reader, ",")) {
            python_expect(reader, closing);
            return;
        }
    }
}

static void read_sum(struct python *reader, json_t *list)
{
    if (++reader->depth > EXPR_DEPTH_LIMIT)
        python_refuse(reader, "it is nested too deeply");
    do {
        if (python_accept(reader, "range")) {
            read_range(reader, list);
        } else if (python_accept(reader, "list")) {
            python_expect(reader, "(");
            read_sum(reader, list);
            python_expect(reader, ")");
        } else if (python_accept(reader, "[")) {
            read_items(reader, "]", list);
        } else if (python_accept(reader, "(")) {
            read_items(reader, ")", list);
        } else {
            python_refuse(reader, "expected a list, range() or list()");
        }
    } while (python_accept(reader, "+"));
    reader->depth--;
}

json_t *python_list(const char *text, clroof_error *error)
{
    struct python reader = { .text = text, .at = text, .error = error };
    json_t *list = json_array();
    read_sum(&reader, list);
    return python_finish(&reader, list);
}
