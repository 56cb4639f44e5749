"""Writes the man page and the shell completions from what the program's own help says.

Usage: manual.py PROGRAM MAN_PAGE BASH_COMPLETION ZSH_COMPLETION
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

FLAG = re.compile(r"^  (?:(-\w), |    )(--[\w-]+) (\S*) +(.+)$", re.MULTILINE)
PATH_VALUES = {"FILE": "_files", "FOLDER": "_files -/", "DIR": "_files -/"}

MAN_HEAD = r""".SH NAME
clroof \- tell why an OpenCL kernel takes the time that it takes
.SH SYNOPSIS
.B clroof
.I COMMAND
.RI [ OPTION ...]
.SH DESCRIPTION
clroof rewrites a kernel into variants, times them, and sets the result against ceilings measured
on the same device. It needs no hardware counters, privileges or changes to the kernel.
Results go to standard output; progress and errors go to standard error.
.PP
A kernel on a CPU device is native code, and runs with your rights.
.SH COMMANDS"""

MAN_TAIL = r""".SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
A requested check failed.
.TP
.B 2
Bad usage or input, build errors included.
.TP
.B 3
No device, or the kernel or driver failed.
.PP
.B profile
returns the program's own status when that is not 0.
.SH ENVIRONMENT
.TP
.B CLROOF_DEVICE
The device, by index or part of its name. The default is the first GPU, else the first device.
.TP
.B CLROOF_CACHE
The folder for measured ceilings. The default is clroof under $XDG_CACHE_HOME or ~/.cache.
.TP
.B NO_COLOR
Turns colour off.
.SH EXAMPLE
.nf
clroof analyze matmul.cl \-k tiled \-\-global 1024,1024 \-\-local 16,16 \e
    \-\-arg n=1024
.fi
"""


class Flag(NamedTuple):
    short: str
    long: str
    value: str
    help: str

    def names(self) -> list[str]:
        return [name for name in (self.short, self.long) if name]


class Command(NamedTuple):
    name: str
    usage: str
    summary: str
    flags: list[Flag]


def ask(program: str, *words: str) -> str:
    return subprocess.run([program, *words], check=True, capture_output=True, text=True).stdout


def read_commands(program: str) -> list[Command]:
    commands = []
    for name, summary in re.findall(r"^  (\w+) +(.+)$", ask(program, "--help"), re.MULTILINE):
        text = ask(program, name, "--help")
        flags = [Flag(*parts) for parts in FLAG.findall(text)]
        if len(flags) != len(re.findall(r"^ +-", text, re.MULTILINE)):
            sys.exit(f"cannot read every option in the help of `{name}`")
        commands.append(Command(name, text.splitlines()[0].removeprefix("usage: "), summary, flags))
    return commands


def roff(text: str) -> str:
    return r"\&" + text.strip().replace("\\", r"\e").replace("-", r"\-")


def man_page(version: str, commands: list[Command]) -> str:
    lines = [f'.TH CLROOF 1 "" "{version}" "User Commands"', MAN_HEAD]
    for command in commands:
        lines += [f".SS {roff(command.usage)}", roff(command.summary)]
        for flag in command.flags:
            heading = rf"\fB{roff(', '.join(flag.names()))}\fR \fI{roff(flag.value)}\fR"
            lines += [".TP", heading, roff(flag.help)]
    return "\n".join([*lines, MAN_TAIL])


def bash_completion(commands: list[Command]) -> str:
    cases = "\n".join(
        f"    {command.name}) words='{' '.join(flag.long for flag in command.flags)}' ;;"
        for command in commands)
    return f"""# Completes commands and options; for any other word, the shell offers files.
_clroof() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} words=
    case ${{COMP_WORDS[1]}} in
{cases}
    esac
    if ((COMP_CWORD == 1)); then
        words='{" ".join(command.name for command in commands)} --help --version'
    elif [[ $word != -* ]]; then
        words=
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _clroof clroof
"""


def zsh_specs(flag: Flag) -> list[str]:
    said = re.sub(r"([][\\:])", r"\\\1", flag.help)
    label = flag.value.replace(":", r"\:")
    value = f":{label}:{PATH_VALUES.get(flag.value, ' ')}" if flag.value else ""
    return [shlex.quote(f"*{name}[{said}]{value}") for name in flag.names()]


def zsh_completion(commands: list[Command]) -> str:
    summaries = " ".join(shlex.quote(f"{command.name}:{command.summary}") for command in commands)
    lines = ["#compdef clroof", "if ((CURRENT == 2)); then", f"    local -a all=({summaries})",
             "    _describe command all", "    return", "fi", "shift words", "((CURRENT--))",
             "case $words[1] in"]
    for command in commands:
        specs = [spec for flag in command.flags for spec in zsh_specs(flag)]
        words = [f"{command.name}) _arguments -S", *specs, "'*: :_files' ;;"]
        lines.append(" \\\n    ".join(words))
    return "\n".join([*lines, "esac", ""])


def main(program: str, man: str, bash: str, zsh: str) -> None:
    program = str(Path(program).resolve())
    commands = read_commands(program)
    Path(man).write_text(man_page(ask(program, "--version").strip(), commands))
    Path(bash).write_text(bash_completion(commands))
    Path(zsh).write_text(zsh_completion(commands))


if __name__ == "__main__":
    main(*sys.argv[1:])
