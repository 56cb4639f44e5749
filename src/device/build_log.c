#include "device/build_log.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static const char unnamed[] = "<kernel>:";

/* `name` points after the opening quote of a directive's file name. */
static void add_name(GString *out, const char *name)
{
    for (; *name && *name != '"' && *name != '\n'; name++) {
        name += name[0] == '\\' && name[1];
        g_string_append_c(out, *name);
    }
}

static void add_place(GString *out, const char *source, unsigned long physical)
{
    const char *name = NULL;
    unsigned long line = 1;
    for (unsigned long at = 1; at < physical && source; at++, line++) {
        if (g_str_has_prefix(source, "#line ")) {
            char *rest;
            line = strtoul(source + strlen("#line "), &rest, 10) - 1;
            name = g_str_has_prefix(rest, " \"") ? rest + 2 : name;
        }
        source = strchr(source, '\n');
        source = source ? source + 1 : NULL;
    }
    if (name && source) {
        add_name(out, name);
        g_string_append_printf(out, ":%lu", line);
    } else {
        g_string_append_printf(out, "%s%lu", unnamed, physical);
    }
}

char *build_log_locate(const char *log, const char *source)
{
    GString *out = g_string_new(NULL);
    for (const char *found; (found = strstr(log, unnamed));) {
        const char *number = found + strlen(unnamed);
        size_t digits = strspn(number, "0123456789");
        g_string_append_len(out, log, (digits ? found : number) - log);
        if (digits)
            add_place(out, source, strtoul(number, NULL, 10));
        log = number + digits;
    }
    return g_string_free(g_string_append(out, log), FALSE);
}
