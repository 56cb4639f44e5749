/* The rules' lessons, cl/rules/NAME.cl. Each opens with a comment, whose first line sums the rule
 * up, and goes on with a kernel `before` that has the fault and a kernel `after` that does not. */
#include "clroof/explain.h"

#include <string.h>

#include "base/embedded.h"
#include "base/text.h"
#include "model/rules.h"

static const char *lesson_of(const struct rule *rule)
{
    g_autofree char *file = g_strdup_printf("rules/%s.cl", rule->name);
    return embedded_text(file);
}

static const struct rule *rule_named(const char *name, clroof_error *error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const struct rule *rule = rules; rule->name; rule++) {
        if (text_equal(rule->name, name))
            return rule;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", rule->name);
    }
    error_set(error, CLROOF_INPUT, "there is no rule `%s`; the rules are %s", name, names->str);
    return NULL;
}

bool clroof_rule_exists(const char *rule, clroof_error *error)
{
    return rule_named(rule ? rule : "", error) != NULL;
}

static char *list_rules(void)
{
    GString *out = g_string_new(NULL);
    for (const struct rule *rule = rules; rule->name; rule++) {
        const char *summary = lesson_of(rule) + strlen("/* ");
        g_string_append_printf(out, "%-19s %.*s\n", rule->name, (int)strcspn(summary, "\n"),
                               summary);
    }
    g_string_append(
        out, "\n`clroof explain RULE` teaches one, with a kernel before and after the fix.\n");
    return g_string_free(out, FALSE);
}

/* The comment becomes prose, and the code is indented. */
static char *teach(const struct rule *rule)
{
    g_auto(GStrv) parts = g_strsplit(lesson_of(rule), "*/", 2);
    g_auto(GStrv) prose = g_strsplit(g_strchomp(parts[0]), "\n", -1);
    g_auto(GStrv) code = g_strsplit(g_strchomp(parts[1]) + 1, "\n", -1);
    GString *out = g_string_new(rule->name);
    g_string_append(out, ": ");
    for (char **line = prose; *line; line++)
        g_string_append_printf(out, "%s\n", *line + strspn(*line, "/* "));
    for (char **line = code; *line; line++)
        g_string_append_printf(out, "%s%s\n", **line ? "    " : "", *line);
    return g_string_free(out, FALSE);
}

char *clroof_explain(const char *rule, clroof_error *error)
{
    if (!rule)
        return list_rules();
    const struct rule *found = rule_named(rule, error);
    return found ? teach(found) : NULL;
}
