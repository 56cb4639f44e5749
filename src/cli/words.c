/* Splitting a command's words into flags and operands, and its help. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

static const struct flag help_flag = { "help", 'h', NULL, "show this text" };

/* Finds the flag that `word` starts with, and points `*attached` at a value in the same word. */
static bool flag_matches(const struct flag *flag, const char *word, const char **attached)
{
    size_t length = strlen(flag->name);
    if (word[1] != '-') {
        *attached = word[2] ? word + 2 : NULL;
        return word[1] == flag->letter;
    }
    if (strncmp(word + 2, flag->name, length) != 0)
        return false;
    *attached = word[2 + length] == '=' ? word + 3 + length : NULL;
    return *attached || word[2 + length] == '\0';
}

static const struct flag *flag_of(const struct command *command, const char *word,
                                  const char **attached)
{
    for (const struct flag *const *list = command->flags; *list; list++)
        for (const struct flag *flag = *list; flag->name; flag++)
            if (flag_matches(flag, word, attached))
                return flag;
    return flag_matches(&help_flag, word, attached) ? &help_flag : NULL;
}

bool is_slip_for(const char *typed, const char *word)
{
    while (*typed && *typed == *word)
        typed++, word++;
    const char *typed_rest = typed + (*typed != 0), *word_rest = word + (*word != 0);
    bool swapped = *typed && *word && typed[0] == word[1] && typed[1] == word[0];
    return strcmp(typed_rest, word_rest) == 0 || strcmp(typed_rest, word) == 0 ||
           strcmp(typed, word_rest) == 0 || (swapped && strcmp(typed + 2, word + 2) == 0);
}

static bool refuse_flag(const struct command *command, const char *word)
{
    char typed[64];
    const char *name = word + strspn(word, "-");
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(name, "="), name);
    for (const struct flag *const *list = command->flags; *list; list++)
        for (const struct flag *flag = *list; flag->name; flag++)
            if (is_slip_for(typed, flag->name))
                return complain("%s has no option `%s`; did you mean `--%s`?", command->name, word,
                                flag->name);
    return complain("%s has no option `%s`; see `clroof %s --help`", command->name, word,
                    command->name);
}

static bool check_operands(const struct words *words, const struct command *command)
{
    if (flag_value(words, "help"))
        return true;
    if (words->operand_count > command->max_operands)
        return complain("`%s` is one word too many\nusage: clroof %s [OPTION...] %s",
                        words->operands[command->max_operands], command->name, command->operands);
    if (words->operand_count < command->min_operands)
        return complain("too few arguments\nusage: clroof %s [OPTION...] %s", command->name,
                        command->operands);
    return true;
}

bool words_parse(struct words *words, const struct command *command, char **argv)
{
    size_t count = 0;
    while (argv[count])
        count++;
    *words = (struct words){ .flags = calloc(count + 1, sizeof *words->flags),
                             .operands = calloc(count + 1, sizeof *words->operands) };
    if (!words->flags || !words->operands)
        return complain("out of memory");
    for (bool flags_ended = false; *argv; argv++) {
        char *word = *argv;
        if (flags_ended || word[0] != '-' || word[1] == '\0') {
            words->operands[words->operand_count++] = word;
            flags_ended = flags_ended || command->runs_program;
            continue;
        }
        flags_ended = strcmp(word, "--") == 0;
        if (flags_ended)
            continue;
        const char *value = NULL;
        const struct flag *flag = flag_of(command, word, &value);
        if (!flag)
            return refuse_flag(command, word);
        if (value && !flag->value)
            return complain("--%s takes no value, in `%s`", flag->name, word);
        if (!value && flag->value && !(value = *++argv))
            return complain("%s needs a value: %s", word, flag->value);
        words->flags[words->flag_count++] = (struct given){ flag, value ? value : "" };
    }
    return check_operands(words, command);
}

void words_free(struct words *words)
{
    free(words->flags);
    free(words->operands);
}

const char *flag_value(const struct words *words, const char *name)
{
    for (size_t i = words->flag_count; i-- > 0;)
        if (strcmp(words->flags[i].flag->name, name) == 0)
            return words->flags[i].value;
    return NULL;
}

bool flag_number(const struct words *words, const char *name, double *value)
{
    const char *text = flag_value(words, name);
    if (!text)
        return true;
    char *end;
    *value = strtod(text, &end);
    return (*end == '\0' && *value > 0 && isfinite(*value)) ||
           complain("--%s takes a number above 0, not `%s`", name, text);
}

static void print_flag(const struct flag *flag)
{
    int width = flag->letter ? printf("  -%c, ", flag->letter) : printf("      ");
    width += printf("--%s %s", flag->name, flag->value ? flag->value : "");
    printf("%*s%s\n", width < 28 ? 28 - width : 1, "", flag->help);
}

void print_help(const struct command *command)
{
    printf("usage: clroof %s [OPTION...] %s\n\n%s\n\n", command->name, command->operands,
           command->summary);
    for (const struct flag *const *list = command->flags; *list; list++)
        for (const struct flag *flag = *list; flag->name; flag++)
            print_flag(flag);
    print_flag(&help_flag);
}
