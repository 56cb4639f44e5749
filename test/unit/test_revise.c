/* Changes to a kernel's own source, as the rewriter works them out. */
#include "launches.h"
#include "rewrite/rewriter.h"

/* The kernel `k` is revised. `subjects` is "NAME=VALUE ...". The edited text must compile and hold
 * `wanted`; where that starts with `!`, nothing may be edited, and the rest is in the obstacle. */
struct sample {
    enum revision_kind kind;
    const char *subjects, *source, *wanted;
    int amount;
};

#define K "kernel void k(global float *a, global float *c, int n) {"
#define ID " int i = get_global_id(0); "

static const struct sample samples[] = {
    { REVISE_RESTRICT, "a=0 b=0 c=1",
      "#define IN(name) global const float *name\n"
      "kernel void k(IN(\na), global float *restrict b, global float c[], global float *d) {}",
      "k(IN(\nrestrict a), global float *restrict b, global float c[restrict], global float *d)" },
    { REVISE_RESTRICT, "a=0 c=1", K " c[0] = a[0]; barrier(CLK_GLOBAL_MEM_FENCE); c[2] = c[1]; }",
      "*restrict a, global float *c," },

    { REVISE_SUMS, "c=1", K ID "\n  for (int j = 0; j < n; j++)\n    c[i] += a[j];\n}",
      "\n  float c_sum = c[i];\n  for (int j = 0; j < n; j++)\n    c_sum += a[j];\n"
      "  c[i] = c_sum;\n}" },
    { REVISE_SUMS, "c=1",
      K ID "float c_sum; for (int r = 0; r < n; r++) for (int j = 0; j < n; j++) c[i + r] *= 2; }",
      "r++) { float c_sum2 = c[i + r]; for (int j = 0; j < n; j++) c_sum2 *= 2; "
      "c[i + r] = c_sum2; } }" },
    { REVISE_SUMS, "c=1", K ID "for (int j = 0; j < n; j++) if (i < n) c[i] += a[j]; }",
      "{ if (!c_held) { c_sum = c[i]; c_held = true; } c_sum += a[j]; } "
      "if (c_held) c[i] = c_sum;" },
    { REVISE_SUMS, "c=1", K ID "for (int j = i; j < n; j++) { c[i] += a[j]; } }", "c_held" },
    { REVISE_SUMS, "c=1", K ID "for (int j = 0; j < n; j++) c[i] += c[j]; }", "!" },
    { REVISE_SUMS, "c=1", K ID "for (int j = 0; j < n; j++) { c[i] += a[j]; i++; } }", "!" },
    { REVISE_SUMS, "c=1", K ID "for (int j = 0; j < n; j++) c[i++] += a[j]; }", "!" },
    { REVISE_SUMS, "c=1", K ID "a = c; for (int j = 0; j < n; j++) c[i] += a[j]; }", "!" },
    { REVISE_SUMS, "c=1",
      K ID "for (int j = 0; j < n; j++) { c[i] += 1; barrier(CLK_GLOBAL_MEM_FENCE); } }", "!" },
    { REVISE_SUMS, "c=1", K ID "for (int j = 0; j < n; j++) { c[i] += 1; if (a[j]) return; } }",
      "!" },
    { REVISE_SUMS, "c=1",
      "#define ADD(x) c[i] += x\n" K ID "for (int j = 0; j < n; j++) ADD(a[j]); }", "!macro" },
    { REVISE_SUMS, "c=1", "#define C(x) c[x]\n" K ID "for (int j = 0; j < n; j++) C(i) += a[j]; }",
      "float c_sum = C(i); for (int j = 0; j < n; j++) c_sum += a[j]; C(i) = c_sum;" },

    { REVISE_ROWS, "t=2",
      "#define N 1 << 3\n" K " local float t[2][N /* ] */]\n[N], u[4][4]; t[0][n][n] = 0; }",
      "t[2][N /* ] */]\n[(N) + 2], u[4][4];" },
    { REVISE_ROWS, "t=1",
      "#define TILE(name) local float name[8][8]\n" K " TILE(t); t[n][n] = 0; }", "!macro" },
    { REVISE_ROWS, "t=1", "#define TILE local float t[8][8]\n" K " TILE; t[n][n] = 0; }",
      "#define TILE local float t[8][8 + 1]\n" },
    { REVISE_ROWS, "t=1",
      "void f(local float r[][8], global float g[][8]) {}\n" K
      " local float t[8][8], v[8][4]; f(t, 0); }",
      "r[][8 + 1], global float g[][8]) {}\n" K " local float t[8][8 + 1], v[8][4];" },
    { REVISE_ROWS, "t=1", "typedef float row[8];\n" K " local row t[8]; t[n][n] = 0; }",
      "!typedef" },
    { REVISE_ROWS, "t=1", K " local float t[8][8]; ((local float *)t)[n] = 0; }", "!flat array" },

    { REVISE_EXTENTS, "t=3", "#define N 9\n" K " local float t[N * 2][N]; t[n][n] = 0; }",
      "t[3][N];" },
    { REVISE_EXTENTS, "t=3", K " local float t[9]; t[n] = sizeof t; }", "!" },

    { REVISE_DIVISORS, "n=7 m=2",
      "int f(int x, int by) { return x % by; }\n"
      "kernel void k(global int *c, const int n, int m) {\n  int w = n + 1; c[m] = f(m, w);\n}",
      "*c, int n, int m) {\n  n = 7; /* whatever the host passes */\n  int w" },
    { REVISE_DIVISORS, "n=7", K " c[0] = a[0] / n; }", "!" },
    { REVISE_BOUNDS, "n=7", K " for (int j = 0; j < n; j++) c[j] = 0; }", "{ n = 7;" },
    { REVISE_BOUNDS, "n=7", K ID "c[i * n] = 0; }", "!" },
    { REVISE_SIZES, "n=7", K ID "c[i * n] = 0; }", "{ n = 7;" },
    { REVISE_SIZES, "n=7", K ID "c[mad24(i, n, 1)] = 0; }", "{ n = 7;" },
    { REVISE_SIZES, "n=7", K ID "for (int j = n; j < 9; j++) c[n * 4 + i] = a[n]; }", "!" },

    { REVISE_SHORT_LOOPS, "",
      K "\n  #pragma unroll 1\n  for (int j = 0; j < 8; j++) c[j] = 0;\n"
        "  for (int j = 0; j < n; j++) c[j] = 0; }",
      "\n  #pragma unroll\n  for (int j = 0; j < 8; j++) c[j] = 0;\n  for" },
    { REVISE_SHORT_LOOPS, "", "#define EACH for (int j = 0; j < 8; j++)\n" K " EACH c[j] = 0; }",
      "#define EACH _Pragma(\"unroll\") for" },
    { REVISE_LONG_LOOPS, "",
      K "\n for (int r = 0; r < n; r++)\n  for (int j = 0; j < n; j++) c[j] += r; }",
      "{\n for (int r = 0; r < n; r++)\n  #pragma unroll 8\n  for", 8 },

    { REVISE_LITERALS, "",
      "#define HALF 0.5\n" K " double d = a[0] * 0.3; c[0] = a[0] * HALF * M_PI; c[1] = 0.7; }",
      "HALF 0.5f\n" K " double d = a[0] * 0.3; c[0] = a[0] * HALF * M_PI_F; c[1] = 0.7; }" },
    { REVISE_LITERALS, "", "#define HALF 0.5\n" K " double d = a[0] * HALF; c[0] = a[0] * HALF; }",
      "!double code" },

    { REVISE_FUNCTIONS, "",
      "float other(float x) { return cos(x); }\n#define WAVE(x) sin(x)\n" K
      " c[0] = WAVE(a[0]) + exp((double)n) + pow(a[0], a[1]); }",
      "cos(x); }\n#define WAVE(x) native_sin(x)\n" K
      " c[0] = WAVE(a[0]) + exp((double)n) + pow(a[0], a[1]); }" },
    { REVISE_FUNCTIONS, "", K " c[0] = pow(a[0], a[1]); }", "native_powr(a[0], a[1])", 1 },
};

static struct rewriter *compiled(const char *text)
{
    struct device_facts facts = BLANK(device_facts);
    facts.extensions = "cl_khr_fp64";
    facts.fp64 = true;
    struct program program = { text, "", (const char *[]){ NULL } };
    struct rewriter *rewriter = rewriter_open(&program, &facts, NULL, NULL, &the.error);
    ck_assert_msg(rewriter && rewriter_choose(rewriter, "k", &the.error), "%s\n%s",
                  the.error.message, text);
    return rewriter;
}

static struct revision_request request_for(const struct sample *sample)
{
    struct revision_request request = { sample->kind, .amount = sample->amount };
    g_auto(GStrv) words = g_strsplit_set(sample->subjects, " =", 0);
    for (char **word = words; *word; word += 2)
        LIST_ADD(&the.arena, &request.subjects,
                 { arena_string(&the.arena, word[0]), strtol(word[1], NULL, 10) });
    return request;
}

static const struct revision *revised(const struct sample *sample, const char *text)
{
    struct rewriter *rewriter = compiled(text);
    struct revision_request request = request_for(sample);
    const struct revision *revision = rewriter_revise(rewriter, &request, &the.arena, &the.error);
    rewriter_close(rewriter);
    SUCCEEDS(revision);
    return revision;
}

START_TEST(only_what_is_safe_changes)
{
    const struct sample *sample = &samples[_i];
    g_autofree char *text = g_strconcat("#line 1 \"k.cl\"\n", sample->source, "\n", NULL);
    const struct revision *revision = revised(sample, text);
    g_autofree char *edited = edits_apply(&revision->edits, text);
    if (*sample->wanted == '!') {
        ck_assert_msg(!revision->edits.count, "%s", edited);
        ck_assert_ptr_nonnull(strstr(or_empty(revision->obstacle), sample->wanted + 1));
    } else {
        ck_assert_msg(strstr(edited, sample->wanted), "%s", edited);
        rewriter_close(compiled(edited));
    }
    forget();
}
END_TEST

#define HEADER(call) "#line 1 \"a\\\"b.h\"\nfloat NAME(float x) { return " call "(x); }\n"
#define PROGRAM(call)                                                                              \
    "#define NAME f\n" HEADER(call) "#line 2 \"k.cl\"\n#undef NAME\n#define NAME g\n" HEADER(      \
        call) "#line 5 \"k.cl\"\n" K " c[0] = f(n); }\nkernel void other(float x) { f(x); }\n"

START_TEST(a_header_changes_wherever_it_is_included)
{
    const struct revision *revision =
        revised(&(struct sample){ REVISE_FUNCTIONS, "" }, PROGRAM("sin"));
    g_autofree char *edited = edits_apply(&revision->edits, PROGRAM("sin"));
    ck_assert_str_eq(edited, PROGRAM("native_sin"));
    ck_assert(revision->shared);
    forget();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, only_what_is_safe_changes, 0, COUNT(samples));
    tcase_add_test(tests, a_header_changes_wherever_it_is_included);
}
