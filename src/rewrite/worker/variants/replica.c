#include "rewrite/worker/variants/replica.h"

static void mark_line(struct emitter *e, const struct node *node)
{
    g_autoptr(GString) file = g_string_new(node->place.file);
    g_string_replace(file, "\\", "\\\\", 0);
    g_string_replace(file, "\"", "\\\"", 0);
    if (node->place.line)
        g_string_append_printf(e->body, "#line %d \"%s\"\n", node->place.line,
                               g_strdelimit(file->str, "\r\n", ' '));
}

static bool mark_instruction(struct emitter *e, const struct node *node)
{
    mark_line(e, node);
    return false;
}

void write_replica(struct kernel *kernel, const json_t *request, json_t *reply)
{
    (void)request;
    emit_kernel(kernel, &(struct variant){ .instruction = mark_instruction, .branch = mark_line },
                reply);
    /* An instruction may take several lines, each of which needs the directive. */
    g_auto(GStrv) lines = g_strsplit(get_string(reply, "source"), "\n", 0);
    g_autoptr(GString) text = g_string_new(NULL);
    const char *directive = NULL;
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, "#line "))
            directive = *line;
        else
            g_string_append_printf(text, "%s%s%s\n", or_empty(directive), directive ? "\n" : "",
                                   *line);
    put_string(reply, "source", text->str);
}
