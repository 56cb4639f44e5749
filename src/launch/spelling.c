#include "launch/spelling.h"

#include <stdlib.h>
#include <string.h>

#include "base/expr.h"
#include "base/text.h"
#include "launch/datafile.h"
#include "launch/saved.h"

#define DIGITS "0123456789"
#define SPACE " \t\n"

static json_t *trimmed(const char *start, const char *end)
{
    while (start < end && strchr(SPACE, *start))
        start++;
    while (start < end && strchr(SPACE, end[-1]))
        end--;
    return json_stringn_nocheck(start, (size_t)(end - start));
}

json_t *spelling_split(const char *text, char separator)
{
    json_t *pieces = json_array();
    long depth = 0;
    for (const char *at = text;; at++) {
        if (!*at || (*at == separator && depth == 0)) {
            json_array_append_new(pieces, trimmed(text, at));
            text = at + 1;
        }
        if (!*at)
            return pieces;
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    }
}

/* The length of the sign between two sizes, if one starts at `at`. In "0x10" and "nx" none does. */
static size_t times_sign(const char *word, const char *at)
{
    if (starts_with(at, "\xc3\x97"))
        return 2;
    if (*at != 'x' && *at != 'X')
        return 0;
    if (at > word)
        return strspn(word, DIGITS) && !(at == word + 1 && *word == '0');
    const char *next = at + 1 + strspn(at + 1, " ");
    return next > at + 1 && (strspn(next, DIGITS) || name_length(next));
}

json_t *spelling_sizes(const char *text)
{
    struct text commas = { 0 };
    bool bracketed = *text == '[' && ends_with(text, "]");
    const char *end = text + strlen(text) - bracketed, *word = text + bracketed;
    for (const char *at = word; at < end;) {
        size_t sign = times_sign(word, at);
        bool in_word = strchr(DIGITS ".", *at) || name_length((char[]){ *at, '\0' });
        text_add_bytes(&commas, sign ? "," : at, 1);
        at += sign ? sign : 1;
        word = sign || !in_word ? at : word;
    }
    json_t *sizes = spelling_split(text_view(&commas), ',');
    text_free(&commas);
    return sizes;
}

/* A JSON number if `text` is spelt as one, else the string. */
static json_t *plain(const char *text)
{
    clroof_error ignored;
    char *wrapped =
        *text && !text[strspn(text, DIGITS ".eE+-")] ? string_printf("[%s]", text) : NULL;
    json_t *list = wrapped ? saved_json(wrapped, "", &ignored) : NULL;
    json_t *value = list ? json_incref(json_array_get(list, 0)) : json_string_nocheck(text);
    json_decref(list);
    free(wrapped);
    return value;
}

static json_t *plain_list(const char *text, char separator)
{
    json_t *list = spelling_split(text, separator), *piece;
    size_t i;
    json_array_foreach (list, i, piece)
        json_array_set_new(list, i, plain(json_string_value(piece)));
    return list;
}

/* One value stays a value, and several become a list. */
static json_t *plain_or_list(const char *text, char separator)
{
    json_t *list = plain_list(text, separator);
    if (json_array_size(list) != 1)
        return list;
    json_t *only = json_incref(json_array_get(list, 0));
    json_decref(list);
    return only;
}

json_t *spelling_member(const char *key, const char *text, clroof_error *error)
{
    if (same(key, "file"))
        return json_string_nocheck(text);
    if (*text == '[' || *text == '{')
        return saved_json(text, "the value", error);
    return plain_or_list(text, has_word("range ramp", key) && strchr(text, ':') ? ':' : ',');
}

/* The length of KEY in "KEY=VALUE", or 0. */
static size_t key_length(const char *text)
{
    size_t length = name_length(text);
    while (length && (strspn(text + length, DIGITS ".[]") || name_length(text + length)))
        length++;
    return length && text[length] == '=' && text[length + 1] != '=' ? length : 0;
}

/* A piece without a key continues the value before it, as in "values=1,2,3,type=int". */
static json_t *spell_object(const char *text, clroof_error *error)
{
    json_t *object = json_object(), *pieces = spelling_split(text, ',');
    for (size_t i = 0; object && i < json_array_size(pieces);) {
        const char *piece = json_string_value(json_array_get(pieces, i));
        struct text key = { 0 }, value = { 0 };
        text_add_bytes(&key, piece, key_length(piece));
        text_add(&value, piece + key_length(piece) + 1);
        while ((piece = json_string_value(json_array_get(pieces, ++i))) && !key_length(piece))
            text_printf(&value, ",%s", piece);
        json_t *member = spelling_member(text_view(&key), text_view(&value), error);
        if (json_object_set_new(object, text_view(&key), member) != 0) {
            json_decref(object);
            object = NULL;
        }
        text_free(&key);
        text_free(&value);
    }
    json_decref(pieces);
    return object;
}

static bool names_data_file(const char *text)
{
    const char *dot = strrchr(text, '.');
    return dot && has_word(".npy .bin .raw .dat .NPY .BIN .RAW .DAT " ENCODED_FILES, dot);
}

json_t *spelling_argument(const char *text, clroof_error *error)
{
    size_t name = name_length(text);
    if (*text == '[' || *text == '{')
        return saved_json(text, "the value", error);
    if (has_word("null NULL", text))
        return json_null();
    if (key_length(text))
        return spell_object(text, error);
    if (*text == '@' || names_data_file(text))
        return json_pack("{so}", "file", json_string_nocheck(text + (*text == '@')));
    if (!name || text[name] != '[' || !ends_with(text, "]"))
        return plain_or_list(text, ',');
    json_t *buffer = json_pack("{ss%}", "type", text, name);
    if (text[name + 1] != ']')
        put(buffer, "count", trimmed(text + name + 1, text + strlen(text) - 1));
    return buffer;
}

/* Reads an integer such as -3, 4k or 2^10, and moves past it. */
static bool read_bound(const char **at, int64_t *value, bool *is_power)
{
    char word[32];
    clroof_error ignored;
    struct number number;
    *at += strspn(*at, " ");
    *is_power = starts_with(*at, "2^");
    const char *start = *at + 2 * *is_power;
    size_t sign = *start == '-', length = sign + strspn(start + sign, DIGITS "ekKMGi");
    if (!strspn(start + sign, DIGITS) || length >= sizeof word)
        return false;
    memcpy(word, start, length);
    word[length] = '\0';
    *at = start + length + strspn(start + length, " ");
    if (!expr_evaluate(word, NULL, &number, &ignored) || !number_whole(number, value) ||
        (*is_power && (*value < 0 || *value > 62)))
        return false;
    *value = *is_power ? (int64_t)1 << *value : *value;
    return true;
}

struct series {
    int64_t first, last, step;
    bool multiplies;
};

/* A lone integer is a series of one. */
static bool read_series(const char *at, struct series *series)
{
    bool first_is_power, is_power;
    *series = (struct series){ .step = 1 };
    if (!read_bound(&at, &series->first, &first_is_power))
        return false;
    series->last = series->first;
    if (!*at)
        return true;
    size_t sign = starts_with(at, "..") ? 2 : *at == ':';
    at += sign;
    if (!sign || !read_bound(&at, &series->last, &is_power))
        return false;
    if (!*at) {
        series->multiplies = first_is_power && is_power;
        series->step += series->multiplies;
        return true;
    }
    if (!strchr(":+*", *at))
        return false;
    at += *at == ':';
    series->multiplies = *at == '*' || *at == 'x';
    at += series->multiplies || *at == '+';
    return read_bound(&at, &series->step, &is_power) && !*at;
}

static bool add_values(json_t *values, const char *text, clroof_error *error)
{
    struct series series;
    if (!read_series(text, &series)) {
        if (!*text || strstr(text, ".."))
            return fail(error, CLROOF_INPUT,
                        "cannot read `%.200s`; write 1,2,5 or 1..4 or 32..128+32 or 8..64*2", text);
        return json_array_append_new(values, plain(text)) == 0 || fail_memory(error);
    }
    if (series.last < series.first || series.step < 1 + series.multiplies ||
        (series.multiplies && series.first < 1))
        return fail(error, CLROOF_INPUT, "the range `%.200s` does not rise to its end", text);
    int64_t value = series.first;
    for (bool past = false; !past && value <= series.last;) {
        json_array_append_new(values, json_integer(value));
        past = series.multiplies ? __builtin_mul_overflow(value, series.step, &value)
                                 : __builtin_add_overflow(value, series.step, &value);
        past |= json_array_size(values) > PARAM_VALUE_LIMIT;
    }
    return true;
}

json_t *spelling_values(const json_t *given, clroof_error *error)
{
    json_t *values = json_array(), *item;
    json_t *items = json_is_string(given)  ? spelling_split(json_string_value(given), ',')
                    : json_is_array(given) ? json_incref((json_t *)given)
                                           : json_pack("[O]", given);
    bool ok = json_array_size(items) > 0 || fail(error, CLROOF_INPUT, "it has no values");
    for (size_t i = 0; ok && (item = json_array_get(items, i)); i++) {
        if (json_is_string(item))
            ok = add_values(values, json_string_value(item), error);
        else if (json_is_boolean(item))
            json_array_append_new(values, json_integer(json_is_true(item)));
        else if (json_is_number(item))
            json_array_append(values, item);
        else
            ok = fail(error, CLROOF_INPUT, "its values must be numbers, words or ranges");
        if (ok && json_array_size(values) > PARAM_VALUE_LIMIT)
            ok = fail(error, CLROOF_INPUT, "it has more than the limit of %d values",
                      PARAM_VALUE_LIMIT);
    }
    json_decref(items);
    if (!ok)
        json_decref(values);
    return ok ? values : NULL;
}

void spelling_show(const json_t *value, struct text *out)
{
    if (json_is_string(value) || json_is_boolean(value)) {
        text_add(out, json_is_string(value) ? json_string_value(value)
                      : json_is_true(value) ? "1"
                                            : "0");
        return;
    }
    /* 0.1 should not read 0.10000000000000001. */
    char *brief = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_t *again = brief ? json_loads(brief, JSON_DECODE_ANY, NULL) : NULL;
    char *exact = json_equal(again, value) ? NULL : json_dumps(value, JSON_ENCODE_ANY);
    text_add(out, exact ? exact : brief ? brief : "");
    json_decref(again);
    free(brief);
    free(exact);
}

bool check_word(const char *word, const char *known, const char *what, clroof_error *error)
{
    if (!strchr(word, ' ') && has_word(known, word))
        return true;
    const char *words[32];
    size_t count = 0;
    struct text list = { 0 };
    json_t *pieces = spelling_split(known, ' ');
    for (; count < COUNT(words) && count < json_array_size(pieces); count++) {
        words[count] = json_string_value(json_array_get(pieces, count));
        text_printf(&list, "%s%s", count ? ", " : "", words[count]);
    }
    const char *near = nearest_word(word, words, count);
    if (near)
        error_set(error, CLROOF_INPUT, "unknown %s `%.200s`; did you mean `%s`?", what, word, near);
    else
        error_set(error, CLROOF_INPUT, "unknown %s `%.200s`; use one of: %s", what, word,
                  text_view(&list));
    text_free(&list);
    json_decref(pieces);
    return false;
}

bool check_keys(const json_t *object, const char *known, clroof_error *error)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value)
        if (!same(key, "comment") && !check_word(key, known, "key", error))
            return false;
    return true;
}

bool within(bool ok, const char *kind, const char *name, clroof_error *error)
{
    if (!ok)
        error_set(error, error->status, "%s%s`%.200s`: %s", kind, *kind ? " " : "", name,
                  error->message);
    return ok;
}
