/* The lessons in cl/rules. Each file opens with a comment, whose first line sums the rule up, and
 * goes on with a kernel `before` that has the fault and a kernel `after` that does not. */
#include "clroof/explain.h"

#include <string.h>

#include "base/embedded.h"
#include "report/terminal.h"

static const char folder[] = "rules/", extension[] = ".cl";

/* The length of the rule's name after the folder, or 0 if the file is not a lesson. */
static int rule_length(const struct embedded_file *file)
{
    bool lesson = starts_with(file->name, folder) && ends_with(file->name, extension);
    return lesson ? (int)(strlen(file->name) - strlen(folder) - strlen(extension)) : 0;
}

static const char *lesson_for(const char *rule, clroof_error *error)
{
    struct text names = { 0 };
    const char *lesson = NULL;
    for (const struct embedded_file *file = embedded_files; file->name; file++) {
        int length = rule_length(file);
        if (!length)
            continue;
        const char *name = file->name + strlen(folder);
        text_printf(&names, "%s%.*s", names.length ? ", " : "", length, name);
        if (strlen(rule) == (size_t)length && starts_with(name, rule))
            lesson = file->text;
    }
    if (!lesson)
        error_set(error, CLROOF_INPUT, "there is no rule `%s`; the rules are %s", rule,
                  text_view(&names));
    text_free(&names);
    return lesson;
}

bool clroof_rule_exists(const char *rule, clroof_error *error)
{
    return lesson_for(rule ? rule : "", error) != NULL;
}

static void list_rules(struct text *out)
{
    for (const struct embedded_file *file = embedded_files; file->name; file++) {
        if (!rule_length(file))
            continue;
        const char *summary = file->text + strspn(file->text, "/* ");
        text_printf(out, "%-19.*s %.*s\n", rule_length(file), file->name + strlen(folder),
                    (int)strcspn(summary, "\n"), summary);
    }
    text_add(out, "\n`clroof explain RULE` teaches one, with a kernel before and after the fix.\n");
}

static void teach(struct text *out, const char *rule, const char *lesson)
{
    const char *code = strstr(lesson, "*/");
    text_printf(out, "%s: ", rule);
    for (const char *line = lesson; *line;) {
        size_t length = strcspn(line, "\n");
        const char *next = line + length + (line[length] != '\0');
        if (line > code) {
            text_printf(out, "%s%.*s\n", length ? "    " : "", (int)length, line);
        } else {
            const char *start = line + strspn(line, "/* ");
            const char *end = next > code ? code - 1 : line + length;
            text_printf(out, "%.*s\n", end > start ? (int)(end - start) : 0, start);
        }
        line = next;
    }
}

char *clroof_explain(const char *rule, clroof_error *error)
{
    const char *lesson = rule ? lesson_for(rule, error) : NULL;
    if (rule && !lesson)
        return NULL;
    struct text out = { 0 };
    if (lesson)
        teach(&out, rule, lesson);
    else
        list_rules(&out);
    char *explanation = text_take(&out);
    if (!explanation)
        fail_memory(error);
    return explanation;
}
