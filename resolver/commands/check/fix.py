"""`--fix`: edits that leave every other byte of a file alone."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from resolver.files import decode_text, encode_like, read_bytes, write_all
from resolver.readers.text import KEEP_BYTES
from resolver.simulation.problem import Edit


def edit_line(line: str, edit: Edit, line_end: str = "\n") -> str | None:
    """Return the edited line, or None if the edit does not find its one place in it."""
    code = re.split(r"(?<=\s)#", line)[0]
    matches = list(re.finditer(edit.pattern, code))
    if len(matches) != 1:
        return None
    if edit.inserts:
        return f"{matches[0]['old']}{edit.new}{line_end}{line}"
    start, end = matches[0].span("old")
    return f"{line[:start]}{edit.new}{line[end:]}"


def apply_edits(edits: Sequence[Edit]) -> list[Edit]:
    """Make at most one edit a line, and return those made. A line is left alone where two edits of it disagree."""
    by_file: dict[str, dict[int, list[Edit]]] = {}
    for edit in dict.fromkeys(edits):
        by_file.setdefault(edit.place.file, {}).setdefault(edit.place.line, []).append(edit)
    contents: dict[Path, bytes] = {}
    made: list[Edit] = []
    for file, by_line in by_file.items():
        original = read_bytes(Path(file))
        text, made_here = _edit_text(decode_text(original, KEEP_BYTES), by_line)
        if made_here:
            contents[Path(file)] = encode_like(original, text, KEEP_BYTES)
            made += made_here
    write_all(contents)
    return made


def _edit_text(text: str, by_line: dict[int, list[Edit]]) -> tuple[str, list[Edit]]:
    body = text.lstrip("\ufeff")
    pieces = re.split(r"(\r\n|\r|\n)", body)
    lines, ends = pieces[::2], [*pieces[1::2], ""]
    made: list[Edit] = []
    for number, (edit, *others) in by_line.items():
        if number > len(lines) or any(other.pattern == edit.pattern for other in others):
            continue
        if edit.inserts and any(earlier.new == edit.new for earlier in made):
            continue
        new_line = edit_line(lines[number - 1], edit, ends[number - 1] or ends[0] or "\n")
        if new_line is not None:
            lines[number - 1] = new_line
            made.append(edit)
    return text.removesuffix(body) + "".join(line + end for line, end in zip(lines, ends, strict=True)), made
