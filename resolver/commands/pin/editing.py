"""Putting settings into a pyproject.toml. Each line that `pin` writes has a mark, by which a later run finds it."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

import tomli
import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array

from resolver.commands.pin.settings import Settings

MARK = "envresolve pin"

_MARKED = rf"[ \t]*# {MARK}[ \t]*(?:\n|\Z)"
#: A line with more than one value has some of the user's.
_OWN_LINE = rf"""^[ \t]*(?:"[^"\n]*"|\{{[^{{}}\n]*\}}|\[\{{ extra[^\]\n]*\]|explicit = true),?{_MARKED}"""
_OWN_INDEX = (
    rf"(?:^\n)?^\[\[tool\.uv\.index\]\]{_MARKED}name = (.*)\nurl = .*\nexplicit = true[ \t]*(?:\n|\Z)(?!\s*[\w\"'])"
)
_OWN_LIST = rf"^[\w\"-]+ = \[\n(?:{_OWN_LINE})+\]\n"


class CannotEdit(Exception):
    """The file is laid out in a way in which these lines cannot be added with all else left alone."""


def remove_own_lines(text: str) -> str:
    """Return the text without what `pin` wrote. An index stays if a source of the user's has come to name it."""
    rest = re.sub(f"{_OWN_LIST}|{_OWN_LINE}", "", text, flags=re.MULTILINE)
    named = re.findall(r"""(?m)^[^#\n]*\bindex\s*=\s*["']([^"']*)""", rest)
    return re.sub(_OWN_INDEX, lambda index: index[0] if index[1].strip('"') in named else "", rest, flags=re.MULTILINE)


def make_explicit(text: str, url: str) -> str:
    """Return the text with the user's index of this address made explicit, if it has a table of its own."""
    line = rf"""(?m)^([ \t]*)url\s*=\s*["']{re.escape(url)}["'].*"""
    return re.sub(line, lambda found: f"{found[0]}\n{found[1]}explicit = true  # {MARK}", text, count=1)


def comment_out_source(text: str, key: str) -> str:
    """Return the text with one of the user's sources turned into a comment, or raise CannotEdit."""
    try:
        value = _get_table(tomlkit.parse(text), "tool", "uv", "sources").item(key).as_string()
    except (TOMLKitError, AttributeError) as cause:
        raise CannotEdit from cause
    lines = list(re.finditer(rf"(?m)^[ \t]*[\"']?{re.escape(key)}[\"']?\s*=\s*{re.escape(value)}", text))
    if len(lines) != 1:
        raise CannotEdit
    return text[: lines[0].start()] + re.sub(r"(?m)^", "# ", lines[0][0]) + text[lines[0].end() :]


def add_settings(text: str, settings: Settings) -> str:
    """Return the text with the settings added, or raise CannotEdit."""
    text += "" if not text or text.endswith("\n") else "\n"
    additions: dict[tuple[str, ...], Sequence[object]] = {
        ("project", "optional-dependencies", extra): lines for extra, lines in settings.extras.items()
    }
    additions["tool", "uv", "constraint-dependencies"] = settings.constraints
    additions["tool", "uv", "conflicts"] = [[{"extra": name} for name in settings.extras]] if settings.extras else []
    additions |= {("tool", "uv", "sources", name): rows for name, rows in settings.sources.items()}
    additions["tool", "uv", "index"] = [
        {"name": name, "url": url, "explicit": True} for name, url in settings.indexes.items()
    ]
    edited, expected = text, tomli.loads(text)
    try:
        for (*path, key), values in additions.items():
            if values:
                edited = _add_values(edited, path, key, values)
                table = expected
                for name in path:
                    table = table.setdefault(name, {})
                table.setdefault(key, []).extend(values)
        is_right = tomli.loads(edited) == expected
    except (TOMLKitError, ValueError, AttributeError, TypeError) as cause:
        raise CannotEdit from cause
    rest = iter(edited)
    if not is_right or not all(char in rest for char in re.sub(r"\s", "", text)):
        raise CannotEdit
    return edited


def _add_values(text: str, path: Sequence[str], key: str, values: Sequence[Any]) -> str:
    document = tomlkit.parse(text)
    table = _get_table(document, *path)
    present = table.get(key) if table is not None else None
    if isinstance(present, Array):
        _extend_array(present, values)
    elif key == "index":
        # They come last, since uv asks indexes in order.
        return text + "".join(f"\n[[tool.uv.index]]  # {MARK}\n{tomlkit.dumps(row)}" for row in values)
    elif table is None or not re.search(rf"(?m)^\s*\[{re.escape('.'.join(path))}\]", text):
        # TOML lets a table's own header come after those of the tables within it.
        return f"{text}\n[{'.'.join(path)}]\n{tomlkit.dumps({key: _make_array(values)})}"
    else:
        table[key] = _make_array(values)
    return tomlkit.dumps(document)


def _get_table(document: Any, *path: str) -> Any:
    for name in path:
        document = document.get(name) if document is not None else None
    return document


def _make_array(values: Sequence[object]) -> Array:
    return tomlkit.array("[\n" + "".join(f"    {_spell(value)},  # {MARK}\n" for value in values) + "]")


def _extend_array(array: Array, values: Sequence[object]) -> None:
    ends_on_own_line = re.search(r"\n\s*\]$", array.as_string())
    for value in values:
        array.add_line(tomlkit.value(_spell(value)), comment=MARK)
    if not ends_on_own_line or not re.search(r"\n\s*\]$", array.as_string()):
        array.add_line(indent="")


def _spell(value: object) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{key} = {_spell(each)}" for key, each in value.items()) + " }"
    return f"[{', '.join(map(_spell, value))}]" if isinstance(value, list) else tomlkit.item(value).as_string()


def says_the_same(one: str, other: str) -> bool:
    """Return whether two texts have the same values, in whatever order."""

    def sort(value: object) -> object:
        if isinstance(value, dict):
            return {key: sort(each) for key, each in sorted(value.items())}
        return sorted(json.dumps(sort(each), default=str) for each in value) if isinstance(value, list) else value

    return sort(tomli.loads(one)) == sort(tomli.loads(other))


def restore_line_ends(original: str, edited: str) -> str:
    """Return the edited text, whose newlines are plain, with the original's line ends on the lines that stayed."""
    parts = re.split(r"(\r\n|\r|\n)", original)
    lines, ends, new = parts[::2], [*parts[1::2], ""], edited.split("\n")
    new_ends = [ends[0] or "\n"] * (len(new) - 1) + [""]
    for old_at, new_at, size in SequenceMatcher(None, lines[:-1], new[:-1], autojunk=False).get_matching_blocks():
        new_ends[new_at : new_at + size] = ends[old_at : old_at + size]
    return "".join(line + end for line, end in zip(new, new_ends, strict=True))
