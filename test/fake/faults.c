/* What is asked for: the words of $CLROOF_FAKE, and then the lines of the personality it names. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fake.h"

static char personality[8192];

/* The length of what follows the fault's name, "=VALUE" or nothing, and its start in `rest`. */
static size_t find_in(const char *list, const char *between, const char *name, const char **rest)
{
    size_t length = strlen(name);
    for (const char *at = list; at && (at = strstr(at, name)); at++) {
        if ((at == list || at[-1] == *between) &&
            (at[length] == '=' || strchr(between, at[length]))) {
            *rest = at + length;
            return strcspn(*rest, between);
        }
    }
    *rest = NULL;
    return 0;
}

static void load_personality(void)
{
    const char *name;
    size_t length = find_in(getenv("CLROOF_FAKE"), " ", "as", &name);
    if (!length)
        return;
    char path[4096];
    snprintf(path, sizeof path, "%s/%.*s.txt", PERSONALITIES, (int)length - 1, name + 1);
    FILE *file = fopen(path, "r");
    if (!file || !fread(personality, 1, sizeof personality - 1, file)) {
        perror(path);
        abort();
    }
    fclose(file);
}

static size_t find(const char *name, const char **rest)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_personality);
    size_t length = find_in(getenv("CLROOF_FAKE"), " ", name, rest);
    return *rest ? length : find_in(personality, "\n", name, rest);
}

bool fault(const char *name)
{
    const char *rest;
    find(name, &rest);
    return rest != NULL;
}

bool fault_text(const char *name, char *text, size_t size)
{
    const char *rest;
    size_t length = find(name, &rest);
    if (length)
        snprintf(text, size, "%.*s", (int)length - 1, rest + 1);
    return length > 0;
}

double fault_number(const char *name)
{
    char text[64];
    return fault_text(name, text, sizeof text) ? strtod(text, NULL) : 0;
}
