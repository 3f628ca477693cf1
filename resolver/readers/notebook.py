"""Jupyter notebooks: the shell commands of the code cells, in order. Outputs and text cells are passed over."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from resolver.findings import InvalidInput, Place, error
from resolver.readers.declared import DeclaredFile
from resolver.readers.kinds import INSTALL_COMMAND
from resolver.readers.pip_options import Word
from resolver.readers.script import end_session, start_session
from resolver.readers.shell import PLACEHOLDER, Script, group_continued_lines
from resolver.readers.ways import Way, read_every_way

_SOURCE = re.compile(r'"source"\s*:\s*')
_SHELL_CELL = re.compile(r"%%(script +)?(bash|sh|shell|system)\b")
#: IPython also takes a magic without its sign.
_ESCAPE = re.compile(r"\s*(?:\w+ *= *)?(?:!+|%(?=\w)|(?=(?:pip3?|conda|mamba|micromamba|uv) +[a-z]))")
_SYSTEM_CALL = re.compile(r"""(?:os|get_ipython\(\))\.system\(f?(["'])(.*)\1\)""")


class _Command(NamedTuple):
    script: Script
    #: The line of Python under which it is indented.
    condition: Place | None


def read(file: str, text: str) -> DeclaredFile:
    cells = list(_list_code_cells(file, text))
    if not any(INSTALL_COMMAND.search(line.text) for cell in cells for line in cell):
        return DeclaredFile(())
    commands = [command for cell in cells for command in _list_commands(cell)]

    def read_way(way: Way) -> DeclaredFile:
        session, variables = start_session(file, way), dict[str, Word]()
        for script, condition in commands:
            if condition is None or way.decide(str(condition)):
                session.run(script, variables)
        return end_session(session)

    return read_every_way(file, read_way)


def _list_code_cells(file: str, text: str) -> Iterator[list[Word]]:
    try:
        notebook = json.loads(text)
    except ValueError as cause:
        problem = f"is not valid JSON: {getattr(cause, 'msg', cause)}"
        raise InvalidInput(error("syntax", problem).at(file, getattr(cause, "lineno", 1))) from cause
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise InvalidInput(error("syntax", "has no `cells`", "Save it as a notebook of format 4.").at(file, 1))
    # The parser gives no lines, so each cell's source is found again in the text.
    starts, line, counted = _SOURCE.finditer(text), 1, 0
    for cell in cells:
        source = cell.get("source") if isinstance(cell, dict) else None
        if not isinstance(source, str | list):
            continue
        start = next((at.end() for at in starts if json.JSONDecoder().raw_decode(text, at.end())[0] == source), counted)
        line, counted = line + text.count("\n", counted, start), start
        step = int(bool(re.compile(r"\[[ \t]*\n").match(text, start)))
        parts = [source] if isinstance(source, str) else source
        if cell.get("cell_type") == "code":
            yield [
                Word(each, Place(file, line + step * number))
                for number, part in enumerate(parts, 1)
                for each in str(part).replace("\0", "").splitlines()
            ]


def _list_commands(cell: Sequence[Word]) -> Iterator[_Command]:
    if len(cell) > 1 and _SHELL_CELL.match(cell[0].text):
        yield _Command(Script.from_lines(cell[1:]), None)
    elif cell and not re.match(r"%%(?!capture|time)", cell[0].text):
        header = None
        for first, *rest in group_continued_lines(cell):
            if re.match(r"\s*(if|elif|else|except)\b.*:", first.text):
                header = first.place
            if escape := _ESCAPE.match(line := _SYSTEM_CALL.sub(r"!\2", first.text)):
                own = re.sub(r"^env +(\w+)[ =]", r"\1=", line[escape.end() :])
                # IPython fills in `{name}` from Python's variables.
                lines = [first._replace(text=own), *rest]
                filled = [Word(re.sub(r"(?<!\$)\{[^{}]*\}", PLACEHOLDER, text), place) for text, place in lines]
                is_optional = first.text[0].isspace() and INSTALL_COMMAND.search(own)
                yield _Command(Script.from_lines(filled), header if is_optional else None)
