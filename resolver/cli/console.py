"""Results on stdout; findings and progress on stderr. With --json, one object on stdout and nothing else."""

from __future__ import annotations

import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TextIO

from resolver.findings import Finding, Severity

_STYLES = {Severity.ERROR: "bold red", Severity.WARNING: "bold yellow", Severity.NOTE: "bold cyan"}


def make_printable(text: str) -> str:
    """Escape control characters, since text from specs and indexes must not drive the terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


class Console:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        #: The keys that this command's object has even on failure.
        self.skeleton: Mapping[str, object] = {}
        #: The findings of a command's earlier steps, which its one object must hold too.
        self.earlier: Sequence[Finding] = ()

    def report(
        self, findings: Sequence[Finding], result: Mapping[str, object] | None = None, *, as_result: bool = False
    ) -> None:
        """Print the findings. With `as_result` they are what was asked for, and so go to stdout."""
        stream = sys.stdout if as_result else sys.stderr
        if self.as_json:
            whole = {
                **self.skeleton,
                **(result or {}),
                "findings": [finding.to_json() for finding in (*self.earlier, *findings)],
            }
            self.print_verbatim(json.dumps(whole, indent=2) + "\n")
            return
        for finding in findings:
            place = "".join(f"{part}:" for part in (finding.file, finding.line) if part is not None)
            first, *rest = finding.message.split("\n")
            _write(
                stream,
                place and f"{place} ",
                (f"{finding.severity}[{finding.code}]", _STYLES[finding.severity]),
                f" {first}",
            )
            for line in rest:
                _write(stream, f"  - {line}")
            for line in filter(None, finding.hint.split("\n")):
                _write(stream, ("  hint:", "cyan"), f" {line}")

    def tell(self, findings: Sequence[Finding]) -> None:
        """Print the findings of an early step now, or with --json keep them for the one object."""
        if self.as_json:
            self.earlier = [*self.earlier, *findings]
        else:
            self.report(findings)

    def print_verbatim(self, text: str) -> None:
        """Print a file's text, with the same line ends on Windows too."""
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(newline="\n")
        with _ignore_broken_pipe(sys.stdout):
            print(text, end="", flush=True)

    def say(self, *lines: str) -> None:
        for line in () if self.as_json else lines:
            _write(sys.stdout, line)

    def log(self, line: str) -> None:
        """Note a step of a long task where stderr is a log, and so shows no progress."""
        if not (self.as_json or sys.stderr.isatty()):
            _write(sys.stderr, line)

    def print_fields(self, rows: Iterable[tuple[str, str]]) -> None:
        for label, text in () if self.as_json else rows:
            _write(sys.stdout, (f"  {label:<10}", "bold"), text)

    def print_list(self, label: str, lines: Iterable[str]) -> None:
        self.print_fields((label if number == 0 else "", line) for number, line in enumerate(lines))

    def print_table(self, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        """Print a table, wrapped to fit a terminal. Elsewhere a row is one line, for grep."""
        if self.as_json:
            return
        cells = [list(map(make_printable, row)) for row in rows]
        if not sys.stdout.isatty():
            widths = [max(map(len, column)) for column in zip(columns, *cells, strict=True)]
            self.say(*("  ".join(map(str.ljust, row, widths)).rstrip() for row in (columns, *cells)))
            return
        from rich.console import Console as Rich
        from rich.table import Column, Table

        table = Table(*(Column(name, overflow="fold") for name in columns), box=None, pad_edge=False)
        for row in cells:
            table.add_row(*row)
        Rich(markup=False, highlight=False, emoji=False).print(table)

    @contextmanager
    def show_progress(self, text: str) -> Iterator[Callable[[str], None]]:
        """Yield a function that shows what is going on, where stderr is a terminal."""
        if not sys.stderr.isatty():
            yield lambda _: None
            return
        from rich.console import Console as Rich
        from rich.text import Text

        with Rich(stderr=True).status(Text(text)) as status:
            yield lambda update: status.update(Text(make_printable(update), no_wrap=True, overflow="ellipsis"))


def _write(stream: TextIO, *parts: str | tuple[str, str]) -> None:
    """Write one line, made of plain texts and (text, style) pairs."""
    encoding = stream.encoding or "utf-8"
    pairs = [(part, "") if isinstance(part, str) else part for part in parts]
    pairs = [
        (make_printable(text).encode(encoding, "backslashreplace").decode(encoding), style) for text, style in pairs
    ]
    if stream.isatty() and any(style for _, style in pairs):
        from rich.console import Console as Rich
        from rich.text import Text

        Rich(file=stream).print(Text.assemble(*pairs), soft_wrap=True)
    else:
        with _ignore_broken_pipe(stream):
            print("".join(text for text, _ in pairs), file=stream, flush=True)


@contextmanager
def _ignore_broken_pipe(stream: TextIO) -> Iterator[None]:
    """Go on if a reader such as `head` has seen enough, so that the command still ends with its own exit code."""
    try:
        yield
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
