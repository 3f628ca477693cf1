"""A spec's YAML or TOML as one kind of tree, of text and line numbers. Nothing is converted, so 2.10 stays 2.10."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

from resolver.files import read_text
from resolver.findings import InvalidInput, error

if TYPE_CHECKING:
    from resolver.toml_text import TomlValue

SIZE_LIMIT = 256 << 10
_MOST_BRACKETS = 50
# The deepest values are those of a list, under a key, of a target, under `targets`.
_DEPTH = 4


@dataclass(frozen=True)
class Node:
    """It has one of `text`, `items` and `pairs`, or none if it lies too deep."""

    line: int
    text: str | None = None
    items: Sequence[Node] | None = None
    pairs: Sequence[tuple[Node, Node]] | None = None
    is_blank: bool = False
    #: Why its text is not what was typed, as the end of a sentence, and a hint.
    fault: tuple[str, str] | None = None


def read_yaml(path: Path) -> Node | None:
    """Return the file's root, or None if it is empty. Raise InvalidInput."""

    # An alias is its anchor's node again, so it is converted once.
    @cache
    def convert(node: Any, depth: int) -> Node:
        line = node.start_mark.line + 1
        if node.id == "scalar":
            # YAML reads the start of an unquoted `!=2.9` as a tag.
            is_tagged = str(node.tag).startswith("!")
            fault = ("starts with `!`, which YAML drops", "Put the value in quotes.") if is_tagged else None
            is_blank = not node.value.strip() or (not node.style and node.value in ("null", "~"))
            return Node(line, node.value, is_blank=is_blank, fault=fault)
        if depth == _DEPTH:
            return Node(line)
        if node.id == "sequence":
            return Node(line, items=[convert(item, depth + 1) for item in node.value])
        return Node(line, pairs=[(convert(key, _DEPTH), convert(value, depth + 1)) for key, value in node.value])

    # Text that is copied from a web page has no-break spaces, which YAML takes for letters.
    root = _compose(read_text(path, SIZE_LIMIT).replace("\N{NO-BREAK SPACE}", " "), str(path))
    return None if root is None else convert(root, 0)


def convert_toml(value: TomlValue, depth: int = 0) -> Node:
    line, found = value.place.line, value.value
    if isinstance(found, float):
        from resolver.toml_text import QUOTE_IT

        return Node(line, str(found), fault=("takes text", QUOTE_IT))
    if not isinstance(found, list | dict):
        text = str(found).lower() if isinstance(found, bool) else str(found)
        return Node(line, text, is_blank=not text.strip())
    if depth == _DEPTH:
        return Node(line)
    if isinstance(found, list):
        return Node(line, items=[convert_toml(item, depth + 1) for item in value.items()])
    pairs = [(Node(each.place.line, key), convert_toml(each, depth + 1)) for key, each in value.entries()]
    return Node(line, pairs=pairs)


def _compose(text: str, file: str) -> Any:
    from resolver.yaml_text import YamlSyntaxError, compose_yaml

    too_deep = InvalidInput(error("bad-yaml", "the spec is nested too deeply").at(file))
    # The parser's time grows with the square of this depth.
    depths = accumulate(1 if each in "[{" else -1 for each in re.findall(r"[][{}]", text))
    if max(depths, default=0) > _MOST_BRACKETS:
        raise too_deep
    try:
        return compose_yaml(text)
    except RecursionError:
        raise too_deep from None
    except YamlSyntaxError as cause:
        lines = text.split("\n")
        hint = _suggest_syntax_fix(lines[min(cause.line, len(lines)) - 1])
        raise InvalidInput(
            error("bad-yaml", f"the spec is not valid YAML: {cause}", hint).at(file, cause.line)
        ) from cause


def _suggest_syntax_fix(line: str) -> str:
    if "\t" in line:
        return "YAML takes spaces, not tabs."
    if re.search(r"(:|-|,|\[)\s*[>|*@]", line):
        return 'Put a value that starts with a sign in quotes: ">=2.4".'
    return "Each line reads `key: value`; check its brackets, quotes and indentation."
