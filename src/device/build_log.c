#include "device/build_log.h"

#include <stdlib.h>
#include <string.h>

static const char unnamed[] = "<kernel>:";

/* `name` points after the opening quote of a directive's file name. */
static void add_name(struct text *out, const char *name)
{
    for (; *name && *name != '"' && *name != '\n'; name++) {
        name += name[0] == '\\' && name[1];
        text_add_bytes(out, name, 1);
    }
}

static void add_place(struct text *out, const char *source, unsigned long physical)
{
    const char *name = NULL;
    unsigned long line = 1;
    for (unsigned long at = 1; at < physical && source; at++, line++) {
        if (starts_with(source, "#line ")) {
            char *rest;
            line = strtoul(source + strlen("#line "), &rest, 10) - 1;
            name = starts_with(rest, " \"") ? rest + 2 : name;
        }
        source = strchr(source, '\n');
        source = source ? source + 1 : NULL;
    }
    if (name && source) {
        add_name(out, name);
        text_printf(out, ":%lu", line);
    } else {
        text_printf(out, "%s%lu", unnamed, physical);
    }
}

void build_log_locate(struct text *out, const char *log, const char *source)
{
    for (const char *found; (found = strstr(log, unnamed));) {
        const char *number = found + strlen(unnamed);
        size_t digits = strspn(number, "0123456789");
        text_add_bytes(out, log, (size_t)((digits ? found : number) - log));
        if (digits)
            add_place(out, source, strtoul(number, NULL, 10));
        log = number + digits;
    }
    text_add(out, log);
}
