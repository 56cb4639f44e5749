/* Padding an array where the user declared it. */
#include <string.h>

#include "rewrite/declaration.h"
#include "unit.h"

/* Each source declares `t` on its line 2. What is wanted is a part of the changed text, or of the
 * error. */
static const struct {
    const char *source, *wanted;
    int rank;
} cases[] = {
    { "kernel void k() {\n local float t[16][80 + PAD]; t[x][y] = 0; }",
      " local float t[16][(80 + PAD) + 2]; t[x][y] = 0; }", 2 },
    { "kernel void k() {\n local float at[4][4], t [N]\n  [1 << sizes[2]], u[4][4]; t[x][y]; }",
      " local float at[4][4], t [N]\n  [(1 << sizes[2]) + 2], u[4][4]; t[x][y]; }", 2 },
    { "kernel void k() {\n /* t[1][1]; */ local float t[2][N /* ] */][N]; t[0][x][y]; }",
      "/* t[1][1]; */ local float t[2][N /* ] */][(N) + 2]; t[0][x][y]; }", 3 },
    { "kernel void k() { printf(\"/*\");\n local float t[N][N]; t[x][y]; /* */ }",
      "t[N][(N) + 2]; t[x][y];", 2 },
    { "void f(void) { float t[8][8]; } kernel void k() {\n local float t[8][8]; t[x][y]; }",
      "float t[8][8]; } kernel void k() {\n local float t[8][(8) + 2];", 2 },
    { "kernel void k() {\n local float t[8][8];\n#undef T\n T(x, y); }\n#define T(a, b) \\\n "
      "t[a][b]",
      "t[8][(8) + 2];", 2 },

    /* Pointers to rows, and what else they may point to. */
    { "kernel void k(global float (*g)[N]) {\n local float t[N][N], u[N][N], v[N][M];\n"
      " local float (*p)[N] = t, (*q)[N] = u; }",
      "(*g)[N]) {\n local float t[N][(N) + 2], u[N][(N) + 2], v[N][M];\n"
      " local float (*p)[(N) + 2] = t, (*q)[(N) + 2] = u; }",
      2 },
    { "void f(local float r[][N], global float g[][N]) {} kernel void k() {\n"
      " local float t[N][N]; f(t, 0); }",
      "r[][(N) + 2], global float g[][N]) {} kernel void k() {\n local float t[N][(N) + 2];", 2 },
    { "kernel void k() {\n local float t[N][N], u[N][N]; t[x][y] = sizeof t; }",
      "t[N][(N) + 2], u[N][N];", 2 },

    { "kernel void k() {\n TILE(t);\n t[x][y] = 0; }", "a macro or typedef hides", 2 },
    { "kernel void k() {\n local row t[8]; t[x][y] = 0; }", "a macro or typedef hides", 2 },
    { "kernel void k() {\n local float t[8][8]; local float *p = &t[0][0]; p[i] = 0; }\n"
      "kernel void other() { local float t[8][8]; t[x][y] = 0; }",
      "as a flat array", 2 },
    { "kernel void k() {\n local float t[8][8]; ((local float *)t)[i] = 0; }", "as a flat array",
      2 },
    { "kernel void k() { local float t[8][8]; }", "is not in the source", 2 },
};

static char *widened(const char *text, const char *file, int rank, clroof_error *error)
{
    struct object array = { "t", .extents = { 8, 8, rank > 2 ? 8 : 0 }, .place = { file, 2 } };
    return declarations_widen(text, &(struct wider_rows){ &array, 2 }, 1, error);
}

START_TEST(only_the_rows_change)
{
    clroof_error error;
    g_autofree char *text = g_strconcat("#line 1 \"k.cl\"\n", cases[_i].source, NULL);
    g_autofree char *changed = widened(text, "k.cl", cases[_i].rank, &error);
    const char *found = changed ? changed : error.message;
    ck_assert_msg(strstr(found, cases[_i].wanted), "%s", found);
}
END_TEST

#define HEADER(row) "#line 1 \"a\\\"b.h\"\nkernel void K() {\nlocal T t[8][" row "]; t[x][y]; }\n"
#define MAIN "#line 2 \"k.cl\"\nkernel void k() { local T t[8][8]; t[x][y]; }\n"

START_TEST(a_header_changes_wherever_it_is_included)
{
    clroof_error error;
    g_autofree char *changed = widened(HEADER("8") MAIN HEADER("8"), "a\"b.h", 2, &error);
    ck_assert_pstr_eq(changed, HEADER("(8) + 2") MAIN HEADER("(8) + 2"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, only_the_rows_change, 0, COUNT(cases));
    tcase_add_test(tests, a_header_changes_wherever_it_is_included);
}
