/* Parses by precedence climbing into a typed tree, folding constants on the way.
 * Every function returns NULL after a failure and accepts NULL operands, so the first error wins.
 */
#include "base/expr.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

struct parser {
    const char *text, *at;
    const struct expr_names *names;
    bool has_index, failed;
    unsigned depth;
    struct arena *arena;
    clroof_error *error;
};

/* A sign comes before any that is its prefix. */
static const struct binary {
    const char *sign;
    int precedence;
    enum expr_op op;
} binaries[] = {
    { "||", 1, EXPR_EITHER },
    { "&&", 2, EXPR_BOTH },
    { "|", 3, EXPR_OR },
    { "^", 4, EXPR_XOR },
    { "&", 5, EXPR_AND },
    { "==", 6, EXPR_EQUAL },
    { "!=", 6, EXPR_UNEQUAL },
    { "<<", 8, EXPR_LEFT },
    { ">>", 8, EXPR_RIGHT },
    { "<=", 7, EXPR_LESS_EQUAL },
    { ">=", 7, EXPR_GREATER_EQUAL },
    { "<", 7, EXPR_LESS },
    { ">", 7, EXPR_GREATER },
    { "+", 9, EXPR_ADD },
    { "-", 9, EXPR_SUBTRACT },
    { "*", 10, EXPR_MULTIPLY },
    { "/", 10, EXPR_DIVIDE },
    { "%", 10, EXPR_REMAINDER },
};

/* Those without a C function take two operands. */
static const struct function {
    const char *name;
    enum expr_op op;
    double (*call)(double);
} functions[] = {
    { "min", EXPR_MIN },           { "max", EXPR_MAX },           { "pow", EXPR_POWER },
    { "ceil_div", EXPR_CEIL_DIV }, { "round_up", EXPR_ROUND_UP }, { "abs", EXPR_ABS, fabs },
    { "ceil", EXPR_CALL, ceil },   { "floor", EXPR_CALL, floor }, { "round", EXPR_CALL, round },
    { "sqrt", EXPR_CALL, sqrt },   { "exp", EXPR_CALL, exp },     { "log", EXPR_CALL, log },
    { "log2", EXPR_CALL, log2 },   { "sin", EXPR_CALL, sin },     { "cos", EXPR_CALL, cos },
};

static const struct expr *refuse(struct parser *parser, const char *problem)
{
    if (!parser->failed)
        error_set(parser->error, CLROOF_INPUT, "cannot read `%.200s`: %s%s%.20s%s", parser->text,
                  problem, *parser->at ? ", at `" : "", parser->at, *parser->at ? "`" : "");
    parser->failed = true;
    return NULL;
}

static const struct expr *refuse_depth(struct parser *parser)
{
    return refuse(parser, "it is nested more than the limit of 64 deep");
}

static const struct expr *make(struct parser *parser, struct expr shape)
{
    if (parser->failed)
        return NULL;
    bool foldable = shape.operands[0] != NULL;
    for (size_t i = 0; i < COUNT(shape.operands) && shape.operands[i]; i++) {
        const struct expr *operand = shape.operands[i];
        shape.uses_index |= operand->uses_index;
        if (operand->height >= shape.height)
            shape.height = operand->height + 1;
    }
    if (shape.height > 2 * EXPR_DEPTH_LIMIT)
        return refuse_depth(parser);
    shape.text = parser->text;
    union word value;
    if (foldable && !shape.uses_index && expr_run(&shape, 0, 1, &value, parser->error))
        shape = (struct expr){ .is_real = shape.is_real, .value = value, .text = shape.text };
    return arena_copy(parser->arena, &shape, 1, sizeof shape);
}

static const struct expr *constant(struct parser *parser, struct number number)
{
    return make(parser, (struct expr){ .is_real = number.is_real, .value = number.as });
}

static const struct expr *integer(struct parser *parser, int64_t value)
{
    return constant(parser, number_integer(value));
}

static const struct expr *as_real(struct parser *parser, const struct expr *expr)
{
    if (!expr || expr->is_real)
        return expr;
    return make(parser, (struct expr){ .op = EXPR_TO_REAL, .is_real = true, .operands = { expr } });
}

/* 1e6 and ceil(x) are doubles, but stand for integers wherever they are whole. */
static const struct expr *as_integer(struct parser *parser, const struct expr *expr)
{
    int64_t whole;
    if (!expr->is_real)
        return expr;
    if (expr->op == EXPR_CONSTANT && number_whole(number_real(expr->value.real), &whole))
        return integer(parser, whole);
    return refuse(parser,
                  "shifts, bit operators, ceil_div and round_up take integers; cast with (long)");
}

static const struct expr *pair(struct parser *parser, enum expr_op op, const struct expr *left,
                               const struct expr *right)
{
    if (!left || !right)
        return NULL;
    bool integral = op >= EXPR_LEFT && op <= EXPR_ROUND_UP;
    bool real = !integral && (left->is_real || right->is_real || op == EXPR_POWER);
    left = real ? as_real(parser, left) : as_integer(parser, left);
    right = real ? as_real(parser, right) : as_integer(parser, right);
    return make(
        parser,
        (struct expr){ .op = op, .is_real = real && op < EXPR_LESS, .operands = { left, right } });
}

static const struct expr *truth(struct parser *parser, const struct expr *expr)
{
    return expr && expr->op >= EXPR_LESS ? expr
                                         : pair(parser, EXPR_UNEQUAL, expr, integer(parser, 0));
}

static const struct expr *choice(struct parser *parser, const struct expr *condition,
                                 const struct expr *yes, const struct expr *no)
{
    if (!condition || !yes || !no)
        return NULL;
    bool real = yes->is_real || no->is_real;
    struct expr shape = { .op = EXPR_CHOOSE, .is_real = real };
    shape.operands[0] = condition->is_real ? truth(parser, condition) : condition;
    shape.operands[1] = real ? as_real(parser, yes) : yes;
    shape.operands[2] = real ? as_real(parser, no) : no;
    return make(parser, shape);
}

static void skip_space(struct parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
}

static bool accept(struct parser *parser, const char *token)
{
    skip_space(parser);
    bool found = g_str_has_prefix(parser->at, token);
    parser->at += found ? strlen(token) : 0;
    return found;
}

static void expect(struct parser *parser, const char *sign, const char *problem)
{
    if (!accept(parser, sign))
        refuse(parser, problem);
}

static const struct expr *parse_suffix(struct parser *parser, struct number number)
{
    static const char scales[] = "KMGT";
    const char *scale = *parser->at ? strchr(scales, *parser->at == 'k' ? 'K' : *parser->at) : NULL;
    const struct expr *expr = constant(parser, number);
    if (scale && parser->at[1] != 'i' && parser->names && parser->names->decimal_is_plausible)
        return refuse(parser, "the suffix could count in 1000s or 1024s; write 4e6 or 4Mi");
    if (scale) {
        parser->at += 1 + (parser->at[1] == 'i');
        expr = pair(parser, EXPR_MULTIPLY, expr, integer(parser, 1LL << 10 * (scale - scales + 1)));
    } else {
        parser->at += strspn(parser->at, number.is_real ? "fFhH" : "uUlL");
    }
    if (name_length(parser->at))
        return refuse(parser, "a number takes only the suffixes k, M and G");
    return expr;
}

static const struct expr *parse_number(struct parser *parser)
{
    const char *start = parser->at;
    bool hex = g_str_has_prefix(start, "0x") || g_str_has_prefix(start, "0X");
    char *real_end, *end;
    double real = g_ascii_strtod(start, &real_end);
    errno = 0;
    unsigned long long whole = strtoull(start, &end, hex ? 16 : 10);
    bool is_real = real_end > end || errno == ERANGE || (!hex && whole > INT64_MAX);
    if (!is_real && !hex && *start == '0' && end > start + 1)
        return refuse(parser, "a leading 0 could mean octal, or a comma in 1,000; write neither");
    if (isinf(real))
        return refuse(parser, "the number is too large");
    parser->at = is_real ? real_end : end;
    return parse_suffix(parser, is_real ? number_real(real) : number_integer((int64_t)whole));
}

static const struct expr *parse_choice(struct parser *parser);

static const struct expr *parse_call(struct parser *parser, const char *name)
{
    const struct function *function = functions;
    while (function < functions + COUNT(functions) && !text_equal(function->name, name))
        function++;
    if (function == functions + COUNT(functions))
        return refuse(parser, "the functions are min, max, abs, ceil, floor, round, pow, sqrt, "
                              "exp, log, log2, sin, cos, ceil_div and round_up");
    const struct expr *first = parse_choice(parser), *second = NULL;
    if (!function->call) {
        expect(parser, ",", "the function takes two operands");
        second = parse_choice(parser);
    }
    expect(parser, ")", "expected `)`");
    if (!first || !function->call)
        return pair(parser, function->op, first, second);
    if (function->op == EXPR_ABS && !first->is_real)
        return make(parser, (struct expr){ .op = EXPR_ABS, .operands = { first } });
    return make(parser, (struct expr){ .op = EXPR_CALL,
                                       .is_real = true,
                                       .function = function->call,
                                       .operands = { as_real(parser, first) } });
}

static const struct expr *parse_name(struct parser *parser, size_t length)
{
    g_autofree char *name = g_strndup(parser->at, length);
    parser->at += length;
    if (accept(parser, "("))
        return parse_call(parser, name);
    if (parser->has_index && text_equal(name, "i"))
        return make(parser, (struct expr){ .op = EXPR_INDEX, .uses_index = true });
    if (has_word("true false", name))
        return integer(parser, *name == 't');
    struct number value;
    const struct expr_names *names = parser->names;
    if (!names || !names->lookup)
        error_set(parser->error, CLROOF_INPUT, "`%.200s` is not a number", name);
    else if (names->lookup(names->context, name, &value, parser->error))
        return constant(parser, value);
    if (has_word("inf nan INFINITY NAN", name))
        return constant(parser, number_real(strchr("iI", *name) ? INFINITY : NAN));
    parser->failed = true;
    return NULL;
}

static const struct expr *parse_unary(struct parser *parser);

static const struct expr *truncated(struct parser *parser, const struct expr *expr)
{
    if (!expr || !expr->is_real)
        return expr;
    return make(parser, (struct expr){ .op = EXPR_TO_INTEGER, .operands = { expr } });
}

static const struct expr *parse_operand(struct parser *parser)
{
    if (accept(parser, "(long)") || accept(parser, "(int)"))
        return truncated(parser, parse_unary(parser));
    if (accept(parser, "(double)") || accept(parser, "(float)"))
        return as_real(parser, parse_unary(parser));
    if (accept(parser, "+"))
        return parse_unary(parser);
    if (accept(parser, "-"))
        return pair(parser, EXPR_MULTIPLY, parse_unary(parser), integer(parser, -1));
    if (accept(parser, "~"))
        return pair(parser, EXPR_XOR, parse_unary(parser), integer(parser, -1));
    if (accept(parser, "!"))
        return pair(parser, EXPR_EQUAL, parse_unary(parser), integer(parser, 0));
    if (accept(parser, "(")) {
        const struct expr *inner = parse_choice(parser);
        expect(parser, ")", "expected `)`");
        return inner;
    }
    if (strspn(parser->at + (*parser->at == '.'), DIGITS))
        return parse_number(parser);
    size_t length = name_length(parser->at);
    return length ? parse_name(parser, length) : refuse(parser, "expected a number or a name");
}

static const struct expr *parse_unary(struct parser *parser)
{
    if (parser->failed || parser->depth > EXPR_DEPTH_LIMIT)
        return refuse_depth(parser);
    parser->depth++;
    const struct expr *expr = parse_operand(parser);
    parser->depth--;
    return expr;
}

static const struct binary *next_binary(struct parser *parser)
{
    skip_space(parser);
    for (size_t i = 0; i < COUNT(binaries); i++)
        if (g_str_has_prefix(parser->at, binaries[i].sign))
            return &binaries[i];
    return NULL;
}

static const struct expr *parse_binary(struct parser *parser, int precedence)
{
    const struct expr *left = parse_unary(parser);
    const struct binary *binary;
    while (left && (binary = next_binary(parser)) && binary->precedence >= precedence) {
        parser->at += strlen(binary->sign);
        const struct expr *right = parse_binary(parser, binary->precedence + 1);
        if (binary->op == EXPR_BOTH)
            left = choice(parser, left, truth(parser, right), integer(parser, 0));
        else if (binary->op == EXPR_EITHER)
            left = choice(parser, left, integer(parser, 1), truth(parser, right));
        else
            left = pair(parser, binary->op, left, right);
    }
    return left;
}

static const struct expr *parse_choice(struct parser *parser)
{
    const struct expr *condition = parse_binary(parser, 0);
    if (!condition || !accept(parser, "?"))
        return condition;
    parser->depth++;
    const struct expr *yes = parse_choice(parser);
    expect(parser, ":", "expected `:`");
    const struct expr *no = parse_choice(parser);
    parser->depth--;
    return choice(parser, condition, yes, no);
}

static const struct expr *parse(struct parser parser)
{
    parser.at = "";
    if (strnlen(parser.text, EXPR_LENGTH_LIMIT + 1) > EXPR_LENGTH_LIMIT)
        return refuse(&parser, "it is longer than the limit of 4096 characters");
    parser.text = parser.at = arena_string(parser.arena, parser.text);
    const struct expr *expr = parse_choice(&parser);
    skip_space(&parser);
    if (*parser.at)
        refuse(&parser, *parser.at == '=' ? "equality is `==`" : "expected an operator");
    return parser.failed ? NULL : expr;
}

const struct expr *expr_compile(const char *text, const struct expr_names *names,
                                struct arena *arena, clroof_error *error)
{
    return parse((struct parser){
        .text = text, .names = names, .has_index = true, .arena = arena, .error = error });
}

bool expr_evaluate(const char *text, const struct expr_names *names, struct number *value,
                   clroof_error *error)
{
    struct arena arena = { 0 };
    const struct expr *expr =
        parse((struct parser){ .text = text, .names = names, .arena = &arena, .error = error });
    bool ok = expr && expr_run(expr, 0, 1, &value->as, error);
    value->is_real = ok && expr->is_real;
    arena_free(&arena);
    return ok;
}
