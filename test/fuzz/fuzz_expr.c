/* Expressions. A block of indices must give what each index gives alone. */
#include <math.h>
#include <stdlib.h>

#include "base/expr.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    clroof_error error;
    struct arena arena = { 0 };
    union word block[5], one;
    char *text = fuzz_text(data, size);
    const struct expr *expr = text ? expr_compile(text, NULL, &arena, &error) : NULL;
    bool ran = expr && expr_run(expr, 0, COUNT(block), block, &error);
    for (size_t i = 0; ran && i < COUNT(block); i++)
        if (!expr_run(expr, i, 1, &one, &error) ||
            (one.integer != block[i].integer && !(expr->is_real && isnan(one.real))))
            abort();
    arena_free(&arena);
    free(text);
    return 0;
}
