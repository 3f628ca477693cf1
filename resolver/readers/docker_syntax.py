"""A Dockerfile's instructions. dockerfile-parse knows no heredocs, and loses the lines inside a continuation."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from resolver.findings import InvalidInput, Place, error
from resolver.readers.pip_options import Word
from resolver.readers.text import split_lines

#: Stands where a continuation was taken out: a new line of the file, and nothing to the shell.
JOINT = "\1"

_NAMES = """ADD ARG CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL MAINTAINER ONBUILD RUN SHELL STOPSIGNAL USER
VOLUME WORKDIR"""
HEREDOC = re.compile(r"""(?:^|(?<=[\s\x01]))<<-?(["']?)([A-Za-z_]\w*)\1""")


class Instruction(NamedTuple):
    name: str
    #: Such as `--from=build`.
    flags: list[str]
    #: Without the flags, and with `JOINT` for each line that was joined or skipped.
    text: str
    place: Place
    heredocs: list[list[Word]]

    @property
    def flat(self) -> str:
        return self.text.replace(JOINT, "").strip()


def parse_instructions(file: str, text: str) -> Iterator[Instruction]:
    """Yield the file's instructions, or raise InvalidInput."""
    directive = re.match(r"(?i)(?:#.*=.*\n)*?#\s*escape\s*=\s*(\S)", text)
    escape = directive[1] if directive else "\\"
    lines = iter(split_lines(file, text))
    for first, place in lines:
        if _is_blank(first):
            continue
        joined = first.rstrip()
        while joined.endswith(escape):
            joined = joined[:-1] + JOINT
            for line, _ in lines:
                if not _is_blank(line):
                    joined += line.rstrip()
                    break
                joined += JOINT
        match = re.match(r"\s*([^\s\x01]+)((?:[\s\x01]+--[a-z][^\s\x01]*)*)(.*)", joined, re.DOTALL)
        name = match[1].upper() if match else ""
        if match is None or name not in _NAMES.split():
            hint = f"If it goes on from the line before, end that line with `{escape}`."
            raise InvalidInput(
                error("syntax", f"`{first.split()[0]}` is not a Dockerfile instruction", hint).at(*place)
            )
        ends = [end for _, end in HEREDOC.findall(match[3])] if name in ("RUN", "COPY", "ADD") else []
        yield Instruction(
            name,
            match[2].replace(JOINT, " ").split(),
            JOINT * match[2].count(JOINT) + match[3],
            place,
            [list(_read_heredoc(end, lines)) for end in ends],
        )


def _is_blank(line: str) -> bool:
    return line.strip()[:1] in ("", "#")


def _read_heredoc(end: str, lines: Iterator[Word]) -> Iterator[Word]:
    for line in lines:
        if line.text.strip() == end:
            return
        yield line
