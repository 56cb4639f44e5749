#include "launch/spelling.h"

#include <string.h>

#include "base/expr.h"
#include "base/text.h"
#include "launch/datafile.h"
#include "launch/refusal.h"
#include "launch/saved.h"

/* A list of what `read` makes of each piece. */
static json_t *read_pieces(const char *text, char separator, json_t *(*read)(const char *))
{
    json_t *list = json_array();
    long depth = 0;
    for (const char *at = text;; at++) {
        if (!*at || (*at == separator && depth == 0)) {
            g_autofree char *piece = g_strndup(text, (size_t)(at - text));
            json_array_append_new(list, read(g_strstrip(piece)));
            text = at + 1;
        }
        if (!*at)
            return list;
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    }
}

json_t *spelling_split(const char *text, char separator)
{
    return read_pieces(text, separator, json_string_nocheck);
}

/* The length of the sign between two sizes, if one starts at `at`. In "0x10" and "nx" none does. */
static size_t times_sign(const char *word, const char *at)
{
    if (g_str_has_prefix(at, "\xc3\x97"))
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
    g_autoptr(GString) commas = g_string_new(NULL);
    bool bracketed = *text == '[' && g_str_has_suffix(text, "]");
    const char *end = text + strlen(text) - bracketed, *word = text + bracketed;
    for (const char *at = word; at < end;) {
        size_t sign = times_sign(word, at);
        bool in_word = g_ascii_isalnum(*at) || *at == '_' || *at == '.';
        g_string_append_c(commas, sign ? ',' : *at);
        at += sign ? sign : 1;
        word = sign || !in_word ? at : word;
    }
    return spelling_split(commas->str, ',');
}

/* A JSON number if `text` is spelt as one, else the string. */
static json_t *plain(const char *text)
{
    clroof_error ignored;
    g_autofree char *wrapped = g_strdup_printf("[%s]", text);
    bool numeric = *text && !text[strspn(text, DIGITS ".eE+-")];
    json_auto_t *list = numeric ? saved_json(wrapped, "", &ignored) : NULL;
    return list ? json_incref(json_array_get(list, 0)) : json_string_nocheck(text);
}

/* One value stays a value, and several become a list. */
static json_t *plain_or_list(const char *text, char separator)
{
    json_auto_t *list = read_pieces(text, separator, plain);
    return json_incref(json_array_size(list) == 1 ? json_array_get(list, 0) : list);
}

json_t *spelling_member(const char *key, const char *text, clroof_error *error)
{
    if (text_equal(key, "file"))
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
    json_auto_t *object = json_object(), *pieces = spelling_split(text, ',');
    for (size_t i = 0; i < json_array_size(pieces);) {
        const char *piece = json_string_value(json_array_get(pieces, i));
        g_autofree char *key = g_strndup(piece, key_length(piece));
        g_autoptr(GString) value = g_string_new(piece + strlen(key) + 1);
        while ((piece = json_string_value(json_array_get(pieces, ++i))) && !key_length(piece))
            g_string_append_printf(value, ",%s", piece);
        if (json_object_set_new(object, key, spelling_member(key, value->str, error)) != 0)
            return NULL;
    }
    return json_incref(object);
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
    if (!name || text[name] != '[' || !g_str_has_suffix(text, "]"))
        return plain_or_list(text, ',');
    json_t *buffer = json_pack("{ss%}", "type", text, name);
    g_autofree char *count = g_strndup(text + name + 1, strlen(text) - name - 2);
    if (text[name + 1] != ']')
        json_put(buffer, "count", json_string_nocheck(g_strstrip(count)));
    return buffer;
}

/* Reads an integer such as -3, 4k or 2^10, and moves past it. */
static bool read_bound(const char **at, int64_t *value, bool *is_power)
{
    clroof_error ignored;
    struct number number;
    *at += strspn(*at, " ");
    *is_power = g_str_has_prefix(*at, "2^");
    const char *start = *at + 2 * *is_power;
    size_t sign = *start == '-', length = sign + strspn(start + sign, DIGITS "ekKMGi");
    if (!strspn(start + sign, DIGITS))
        return false;
    g_autofree char *word = g_strndup(start, length);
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
    size_t sign = g_str_has_prefix(at, "..") ? 2 : *at == ':';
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
            return refuse(
                error, "cannot read `%.200s`; write 1,2,5 or 1..4 or 32..128+32 or 8..64*2", text);
        json_array_append_new(values, plain(text));
        return true;
    }
    if (series.last < series.first || series.step < 1 + series.multiplies ||
        (series.multiplies && series.first < 1))
        return refuse(error, "the range `%.200s` does not rise to its end", text);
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
    json_auto_t *values = json_array();
    json_auto_t *items = json_is_string(given) ? spelling_split(json_string_value(given), ',')
                                               : spelling_list(given);
    json_t *item;
    bool ok = json_array_size(items) > 0 || refuse(error, "it has no values");
    for (size_t i = 0; ok && (item = json_array_get(items, i)); i++) {
        if (json_is_string(item))
            ok = add_values(values, json_string_value(item), error);
        else if (json_is_boolean(item))
            json_array_append_new(values, json_integer(json_is_true(item)));
        else if (json_is_number(item))
            json_array_append(values, item);
        else
            ok = refuse(error, "its values must be numbers, words or ranges");
        if (ok && json_array_size(values) > PARAM_VALUE_LIMIT)
            ok = refuse(error, "it has more than the limit of %d values", PARAM_VALUE_LIMIT);
    }
    return ok ? json_incref(values) : NULL;
}

char *spelling_show(const json_t *value)
{
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    if (json_is_boolean(value))
        return g_strdup(json_is_true(value) ? "1" : "0");
    /* 0.1 should not read 0.10000000000000001. */
    g_autofree char *brief = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_auto_t *again = json_loads(brief, JSON_DECODE_ANY, NULL);
    return json_equal(again, value) ? g_steal_pointer(&brief) : json_dumps(value, JSON_ENCODE_ANY);
}

json_t *spelling_list(const json_t *value)
{
    return json_is_array(value) ? json_incref((json_t *)value) : json_pack("[O]", value);
}

static void flatten(const json_t *given, json_t *leaves)
{
    if (!json_is_array(given))
        json_array_append(leaves, (json_t *)given);
    for (size_t i = 0; i < json_array_size(given); i++)
        flatten(json_array_get(given, i), leaves);
}

json_t *spelling_flatten(const json_t *given)
{
    json_t *leaves = json_array();
    flatten(given, leaves);
    return leaves;
}
