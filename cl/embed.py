"""Writes the C table behind base/embedded.h. Usage: embed.py OUTPUT FOLDER FILE..."""

import sys
from pathlib import Path


def table(folder: Path, files: list[Path]) -> str:
    lines = ['#include "base/embedded.h"']
    for number, file in enumerate(files):
        values = ",".join(str(byte) for byte in file.read_bytes() + b"\0")
        lines.append(f"static const unsigned char text{number}[] = {{{values}}};")
    lines.append("const struct embedded_file embedded_files[] = {")
    for number, file in enumerate(files):
        inside = file.resolve().is_relative_to(folder.resolve())
        name = file.resolve().relative_to(folder.resolve()).as_posix() if inside else file.name
        lines.append(f'    {{"{name}", (const char *)text{number}}},')
    lines.append("    {0, 0}\n};\n")
    return "\n".join(lines)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(table(Path(sys.argv[2]), [Path(name) for name in sys.argv[3:]]))
