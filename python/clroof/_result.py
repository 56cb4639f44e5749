"""What a command found, as data and as reports."""

import contextlib
import ctypes
import html
import json
import os
from typing import Any, Iterator, Literal, Mapping, Optional, get_args

from ._errors import InputError
from ._library import Path, Style, c_string, call, free, library

# In the order of clroof_format.
Format = Literal["text", "json", "csv", "markdown", "svg", "html", "sarif", "junit"]

# In a frame, the report's styles and the notebook's cannot reach each other, nor can MathJax take a
# kernel's `$` for a formula. The frame runs no script; the notebook's side keeps it as tall as its
# page. The base keeps the report's own links within it.
FRAME = ('<iframe title="clroof report" sandbox="allow-same-origin" srcdoc="{}" '
         'style="width:100%;height:600px;border:0" onload="'
         "const page = this.contentDocument.documentElement; new ResizeObserver(() => "
         "{{ this.style.height = page.offsetHeight + 1 + 'px' }}).observe(page)\"></iframe>")
BASE = '<base href="about:srcdoc">'


def render(handle: int, format: Format, style: Optional[Style] = None) -> str:
    if format not in get_args(Format):
        raise InputError(f"there is no format {format!r}; choose {', '.join(get_args(Format))}")
    text = call("clroof_render", handle, get_args(Format).index(format), style)
    try:
        return ctypes.string_at(text).decode(errors="replace")
    finally:
        free(text)


@contextlib.contextmanager
def opened(function: str, *arguments: Any) -> Iterator[int]:
    handle = call(function, *arguments)
    try:
        yield handle
    finally:
        library.clroof_result_free(handle)


class Result(Mapping[str, Any]):
    """A mapping with the keys of docs/results.md. It prints as the terminal's report, and shows as
    the full one in a notebook. It is plain data, so it can be pickled."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._document: dict[str, Any] = json.loads(text)
        self._opened: Optional[str] = None

    def __getitem__(self, key: str) -> Any:
        return self._document[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._document)

    def __len__(self) -> int:
        return len(self._document)

    @property
    def kernels(self) -> list[dict[str, Any]]:
        """One for each launch and target, or for each row of a sweep."""
        return list(self["kernels"])

    @property
    def passed(self) -> bool:
        """Whether `check` found no fault, and left nothing unchecked."""
        if "check" not in self:
            raise AttributeError(f"a result of `{self.get('command')}` has no `passed`; run check")
        return bool(self["check"]["passed"])

    def render(self, format: Format = "text", *, source: bool = False, colour: bool = False) -> str:
        """The report. In text, `source` adds the kernel annotated line by line."""
        with opened("clroof_result_parse", self._text.encode()) as handle:
            return render(handle, format, Style(colour=colour, source=source))

    def save(self, path: Path, *, source: bool = False) -> None:
        """Writes .txt, .json, .csv, .md, .svg, .html, .sarif or .xml (JUnit)."""
        if self._opened == os.path.realpath(path):
            raise InputError(f"{os.fspath(path)} is the launch's own file; save under another name")
        with opened("clroof_result_parse", self._text.encode()) as handle:
            call("clroof_save", handle, c_string(path), Style(source=source))

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def __repr__(self) -> str:
        return f"<clroof.Result of {self.get('command')}, kernels: {len(self.kernels)}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        return FRAME.format(html.escape(self.render("html").replace("<head>", "<head>" + BASE, 1)))


def result_of(function: str, *arguments: Any) -> Result:
    with opened(function, *arguments) as handle:
        return Result(render(handle, "json"))


def load(path: Path) -> Result:
    """Opens a result that was saved as JSON."""
    return result_of("clroof_result_load", c_string(path))
