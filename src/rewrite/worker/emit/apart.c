#include "rewrite/worker/emit/apart.h"

#include <string.h>

#include "base/embedded.h"

/* In the order of variants/apart.cl. */
static const char *const questions[] = { "global_id",  "local_id",   "group_id",     "global_size",
                                         "local_size", "num_groups", "global_offset" };

const char *header_apart(struct kernel *kernel, const char *header)
{
    const char *params = strchr(strstr(header, "kernel void "), '(') + 1;
    const char *function = format(
        kernel, "__attribute__((noinline)) void clroof_body(size_t clroof_ids[][4], %s", params);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%s;\n\n%s\n{\n    size_t ids[][4] = {\n", function, header);
    for (size_t i = 0; i < COUNT(questions); i++)
        g_string_append_printf(out, "        { get_%s(0), get_%s(1), get_%s(2), %d },\n",
                               questions[i], questions[i], questions[i],
                               has_word("global_size local_size num_groups", questions[i]));
    g_string_append(out, "    };\n    clroof_body(ids");
    g_autoptr(GRegex) name = g_regex_new("(\\w+)( /\\*.*?\\*/)?[,)]", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(name, params, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *argument = g_match_info_fetch(match, 1);
        g_string_append_printf(out, ", %s", argument);
    }
    g_string_append_printf(out, ");\n}\n\n%s\n%s", embedded_text("variants/apart.cl"), function);
    return keep_text(kernel, out);
}
