/* The lessons. A kernel's rule has cl/rules/NAME.cl, which opens with a comment and goes on with a
 * kernel `before` that has the fault and a kernel `after` that does not. The others are prose in
 * cl/lessons, each under a line with `#` and its names. A lesson's first line sums it up. */
#include "clroof/explain.h"

#include <string.h>

#include "base/arena.h"
#include "base/embedded.h"
#include "base/text.h"
#include "result/list.h"

static const struct chapter {
    const char *file, *title;
    bool of_findings;
} chapters[] = {
    { "lessons/program-rules.txt", "Findings about a program", true },
    { "lessons/kernel-verdicts.txt", "Verdicts on a kernel" },
    { "lessons/program-verdicts.txt", "Verdicts on a program" },
    { "lessons/hazards.txt", "Hazards that `clroof verify` names" },
};

struct lesson {
    const char *name, *names; /* the usual one; and all, with spaces between */
    const char *text;
    const struct chapter *chapter; /* NULL for a kernel's rule */
};

typedef LIST(struct lesson) lesson_list;

/* The comment becomes prose, and the code is indented. */
static char *text_of_rule(const char *file)
{
    g_auto(GStrv) parts = g_strsplit(file, "*/", 2);
    g_auto(GStrv) prose = g_strsplit(g_strchomp(parts[0]), "\n", -1);
    g_auto(GStrv) code = g_strsplit(g_strchomp(parts[1]) + 1, "\n", -1);
    GString *out = g_string_new(NULL);
    for (char **line = prose; *line; line++)
        g_string_append_printf(out, "%s\n", *line + strspn(*line, "/* "));
    for (char **line = code; *line; line++)
        g_string_append_printf(out, "%s%s\n", **line ? "    " : "", *line);
    return g_string_free(out, FALSE);
}

static const char *up_to(const char *stops, const char *text, struct arena *arena)
{
    return arena_keep(arena, g_strndup(text, strcspn(text, stops)));
}

static lesson_list all_lessons(struct arena *arena)
{
    lesson_list lessons = { 0 };
    for (const struct embedded_file *file = embedded_files; file->name; file++) {
        if (!g_str_has_prefix(file->name, "rules/"))
            continue;
        const char *name = up_to(".", file->name + strlen("rules/"), arena);
        LIST_ADD(arena, &lessons, { name, name, arena_keep(arena, text_of_rule(file->text)) });
    }
    for (const struct chapter *chapter = chapters; chapter < chapters + COUNT(chapters);
         chapter++) {
        g_auto(GStrv) entries = g_strsplit(embedded_text(chapter->file) + strlen("# "), "\n# ", -1);
        for (char **entry = entries; *entry; entry++)
            LIST_ADD(arena, &lessons,
                     { up_to(" \n", *entry, arena), up_to("\n", *entry, arena),
                       arena_string(arena, strchr(*entry, '\n') + 1), chapter });
    }
    return lessons;
}

static string_list names_of(const lesson_list *lessons, bool only_rules, struct arena *arena)
{
    string_list names = { 0 };
    LIST_EACH (lesson, lessons)
        if (!only_rules || !lesson->chapter || lesson->chapter->of_findings)
            LIST_ADD(arena, &names, lesson->name);
    return names;
}

static void refuse_name(const char *kind, const char *name, string_list names, struct arena *arena,
                        clroof_error *error)
{
    LIST_ADD(arena, &names, NULL);
    g_autofree char *all = g_strjoinv(", ", (char **)names.items);
    error_set(error, CLROOF_INPUT, "there is no %s `%.200s`; choose from %s", kind, name, all);
}

bool clroof_rule_exists(const char *rule, clroof_error *error)
{
    struct arena arena = { 0 };
    lesson_list lessons = all_lessons(&arena);
    string_list rules = names_of(&lessons, true, &arena);
    bool exists = list_holds(&rules, rule ? rule : "");
    if (!exists)
        refuse_name("rule", rule ? rule : "", rules, &arena, error);
    arena_free(&arena);
    return exists;
}

static void list_lessons(GString *out, const lesson_list *lessons)
{
    const struct chapter *open = NULL;
    LIST_EACH (lesson, lessons) {
        if (!lesson->chapter) {
            g_string_append_printf(out, "%-19s %.*s\n", lesson->name,
                                   (int)strcspn(lesson->text, "\n"), lesson->text);
            continue;
        }
        bool full = out->len - (size_t)(strrchr(out->str, '\n') - out->str) > 60;
        if (lesson->chapter != open)
            g_string_append_printf(out, "\n%s:\n  %s", lesson->chapter->title, lesson->name);
        else
            g_string_append_printf(out, ",%s%s", full ? "\n  " : " ", lesson->name);
        open = lesson->chapter;
    }
    g_string_append(out, "\n\n`clroof explain NAME` teaches one.\n");
}

/* A name may be copied from a report, as "[race]" or "local memory", and may have two meanings. */
static void teach(GString *out, const char *typed, const lesson_list *lessons)
{
    g_autofree char *name = g_strdelimit(g_ascii_strdown(typed, -1), "[]", ' ');
    g_strdelimit(g_strstrip(name), " ", '-');
    LIST_EACH (lesson, lessons)
        if (has_word(lesson->names, name))
            g_string_append_printf(out, "%s%s: %s", out->len ? "\n" : "", name, lesson->text);
}

char *clroof_explain(const char *rule, clroof_error *error)
{
    struct arena arena = { 0 };
    lesson_list lessons = all_lessons(&arena);
    GString *out = g_string_new(NULL);
    if (rule)
        teach(out, rule, &lessons);
    else
        list_lessons(out, &lessons);
    if (!out->len)
        refuse_name("rule or verdict", rule, names_of(&lessons, false, &arena), &arena, error);
    arena_free(&arena);
    return g_string_free(out, !out->len);
}
