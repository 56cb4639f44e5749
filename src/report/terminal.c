#include "report/terminal.h"

#include <string.h>

static void add_plain(struct text *out, const char *string, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)string[i];
        bool control = byte < ' ' || byte == 0x7f;
        text_add_bytes(out, byte == '\t' ? " " : control ? "?" : &string[i], 1);
    }
}

void terminal_plain(struct text *out, const char *string)
{
    add_plain(out, string, strlen(string));
}

void terminal_strong(struct text *out, const char *string, const clroof_style *style)
{
    text_add(out, style->colour ? "\033[1m" : "");
    terminal_plain(out, string);
    text_add(out, style->colour ? "\033[0m" : "");
}

void terminal_paragraph(struct text *out, const char *lead, const char *string)
{
    size_t indent = strlen(lead), column = indent;
    text_add(out, lead);
    for (bool broken = false; *string;) {
        size_t length = strcspn(string, " \n");
        if (broken || (column > indent && column + 1 + length > COLUMNS)) {
            text_add(out, "\n");
            text_repeat(out, ' ', indent);
            column = indent;
        } else if (column > indent) {
            text_add(out, " ");
            column++;
        }
        add_plain(out, string, length);
        column += length;
        broken = string[length] == '\n';
        string += length + (string[length] != '\0');
    }
    text_add(out, "\n");
}
