"""An installation that has been moved. test/release.sh makes the slower checks."""

import json
import os
import re
import shlex
import subprocess

import pytest

from harness import BUILD, ROOT, SCALE, clroof, write


def run(*words, env=None, **settings):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, timeout=300,
                          env={**os.environ, "CLROOF_DEVICE": "portable", **(env or {})},
                          **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def build_option(name):
    options = json.loads((BUILD / "meson-info" / "intro-buildoptions.json").read_text())
    return next(option["value"] for option in options if option["name"] == name)


def commands():
    return re.findall(r"^  (\w+) ", clroof("--help").stdout, re.MULTILINE)


def flags_of(command):
    return re.findall(r"^  (?:-\w, |    )(--[\w-]+)", clroof(command, "--help").stdout, re.M)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", folder / "staged")
    return (folder / "staged" / build_option("prefix").lstrip("/")).rename(folder / "moved")


def test_the_program_uses_the_library_and_helpers_that_moved_with_it(prefix):
    assert "Portable" in run(prefix / "bin/clroof", "devices", "--json", cwd="/").stdout
    library = re.search(r"libclroof\S* => (\S+)", run("ldd", prefix / "bin/clroof").stdout)[1]
    assert library.startswith(str(prefix))


def test_the_library_exports_only_its_own_names_and_loads_no_driver(prefix):
    library = next(prefix.rglob("libclroof.so"))
    names = run("nm", "-D", "--defined-only", "--format=just-symbols", library).stdout.split()
    assert "clroof_analyze" in names
    assert [name for name in names if not name.startswith(("clroof_", "_"))] == []
    assert not re.search("OpenCL|LLVM", run("ldd", library).stdout)


@pytest.mark.parametrize("compiler", ["cc -x c -std=c11", "c++ -x c++ -std=c++11"])
def test_each_public_header_compiles_alone(prefix, tmp_path, compiler):
    headers = sorted(header.name for header in (prefix / "include/clroof").iterdir())
    assert "clroof.h" in headers
    sources = [write(tmp_path / f"{name}.c", f"#include <clroof/{name}>\n" * 2) for name in headers]
    run(*compiler.split(), "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
        f"-I{prefix}/include", *sources)


def test_one_header_brings_all_the_others(prefix):
    folder = prefix / "include/clroof"
    used = run("cc", "-MM", f"-I{prefix}/include", folder / "clroof.h").stdout
    assert [header.name for header in folder.iterdir() if str(header) not in used] == []


def test_the_manuals_example_builds_with_pkg_config_and_analyses(prefix, tmp_path, cached_roof):
    example = re.search(r"```c\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)[1]
    search = {"PKG_CONFIG_PATH": str(next(prefix.rglob("pkgconfig")))}
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "clroof", env=search).stdout)
    libdir = run("pkg-config", "--variable=libdir", "clroof", env=search).stdout.strip()
    assert libdir.startswith(str(prefix))
    if build_option("b_sanitize") != "none":
        flags.append("-fsanitize=" + build_option("b_sanitize"))
    run("cc", "-Wall", "-Werror", write(tmp_path / "example.c", example), *flags,
        f"-Wl,-rpath,{libdir}", "-o", tmp_path / "example")
    said = run(tmp_path / "example", write(tmp_path / "scale.cl", SCALE), "4096").stdout
    assert re.fullmatch(r"time: \S+ s\nfp32: 4096\nbound: [a-z-]+\n", said)


def test_the_man_page_is_clean_and_names_every_option(prefix):
    page = run("groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix / "share/man/man1/clroof.1")
    assert page.stderr == ""
    for command in commands():
        assert f"clroof {command}" in page.stdout
        assert all(flag in page.stdout for flag in flags_of(command))


@pytest.mark.parametrize("typed, offered", [("ana", ["analyze"]), ("analyze --glo", ["--global"]),
                                            ("devices --glo", []), ("analyze mat", [])])
def test_bash_completes_commands_and_their_own_options(prefix, typed, offered):
    script = ('source "$0"; COMP_WORDS=(clroof "$@"); COMP_CWORD=$#; _clroof; '
              'echo "${COMPREPLY[@]}"')
    completion = prefix / "share/bash-completion/completions/clroof.bash"
    assert run("bash", "-c", script, completion, *typed.split()).stdout.split() == offered


def test_zsh_is_given_each_commands_options(prefix):
    script = ('_arguments() { print -rl -- "$@" }; words=(clroof "$1" -); CURRENT=3; source "$0"')
    completion = prefix / "share/zsh/site-functions/_clroof"
    for command in commands():
        specs = run("zsh", "-fc", script, completion, command).stdout
        assert re.findall(r"^\*(--[\w-]+)\[", specs, re.MULTILINE) == flags_of(command)
