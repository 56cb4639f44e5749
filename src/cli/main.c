#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "signals.h"

static const struct command *const commands[] = {
    &analyze_command, &fix_command,    &devices_command, &targets_command,  &roof_command,
    &profile_command, &sweep_command,  &check_command,   &verify_command,   &compare_command,
    &lab_command,     &report_command, &explain_command, &selftest_command,
};

static void print_overview(FILE *stream)
{
    fputs("clroof tells why an OpenCL kernel takes the time that it takes.\n\n"
          "usage: clroof COMMAND [OPTION...]\n\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`clroof COMMAND --help` lists a command's options.\n", stream);
}

static const struct command *command_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}

static int run(struct task *task, const struct command *command, int argc, char **argv)
{
    if (!words_parse(task, command, argc, argv))
        return EXIT_BAD_INPUT;
    if (flag_value(task, "help")) {
        print_help(command);
        return 0;
    }
    int status = read_shared_flags(task, command);
    return status ? status : command->run(task);
}

static int refuse_command(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (is_slip_for(name, commands[i]->name))
            return refuse("there is no command `%s`; did you mean `%s`?", name, commands[i]->name);
    if (*name)
        complain("there is no command `%s`\n", name);
    print_overview(stderr);
    return EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    const struct command *command = command_named(name);
    if (command) {
        __attribute__((cleanup(task_free))) struct task task = { 0 };
        return signals_status(finish_output(run(&task, command, argc - 1, argv + 1)));
    }
    if (strcmp(name, "--version") == 0)
        printf("clroof %s\n", clroof_version());
    else if (strcmp(name, "--help") != 0 && strcmp(name, "-h") != 0 && strcmp(name, "help") != 0)
        return refuse_command(name);
    else if (argc > 2 && command_named(argv[2]))
        print_help(command_named(argv[2]));
    else
        print_overview(stdout);
    return finish_output(0);
}
