"""A spec's YAML as text and line numbers. Nothing is converted, so 2.10 stays 2.10."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from resolver.files import read_text
from resolver.findings import Finding, InvalidInput, error, suggest_spelling
from resolver.spec.keys import KEYS

_LIMIT = 256 << 10
_MOST_BRACKETS = 50
_SYNONYMS = {
    "pytorch": "torch",
    "dependencies": "packages",
    "requirements": "packages",
    "device": "gpu",
    "os": "platform",
    "index-url": "indexes",
    "extra-index-url": "indexes",
    "no-binary": "compile",
    "no-build-isolation": "compile",
}
_EXAMPLE = "The shortest spec is one line, such as `gpu: H100`."


@dataclass(frozen=True)
class SpecEntry:
    """The texts given for one key, each with its line. A flag has no line."""

    items: tuple[tuple[str, int | None], ...]
    line: int | None = None


def read_entries(path: Path) -> tuple[dict[str, SpecEntry], list[Finding]]:
    """Return the entries of the known keys, and the faults of the rest. A key whose shape is wrong has no items."""
    from ruamel.yaml.nodes import MappingNode, ScalarNode

    file = str(path)
    # Text that is copied from a web page has no-break spaces, which YAML takes for letters.
    root = _compose(read_text(path, _LIMIT).replace("\N{NO-BREAK SPACE}", " "), file)
    if not isinstance(root, MappingNode):
        cause = "is empty" if root is None else "is not a mapping of `key: value` lines"
        raise InvalidInput(error("bad-yaml", f"the spec {cause}", _EXAMPLE).at(file, 1))
    entries: dict[str, SpecEntry] = {}
    problems = []
    for key_node, node in root.value:
        line = key_node.start_mark.line + 1
        typed = key_node.value if isinstance(key_node, ScalarNode) else "?"
        key = typed.strip().lower().replace("_", "-")
        if key not in KEYS:
            problems.append(
                error(
                    "unknown-key", f"`{typed}` is not a key of a spec", suggest_spelling(_SYNONYMS.get(key, key), KEYS)
                ).at(file, line)
            )
        elif key in entries:
            message = f"`{key}` is given twice; the first is on line {entries[key].line}"
            problems.append(error("repeated-key", message, "Keep one of them.").at(file, line))
        else:
            entries[key], faults = _read_entry(key, node, line)
            problems += [fault.at(file, fault.line) for fault in faults]
    return entries, problems


def _read_entry(key: str, node: Any, line: int) -> tuple[SpecEntry, list[Finding]]:
    from ruamel.yaml.nodes import ScalarNode, SequenceNode

    if KEYS[key].pairs:
        return _read_pairs(key, node, line)
    many = KEYS[key].many
    items, faults = [], []
    for item in node.value if many and isinstance(node, SequenceNode) else [node]:
        where = line if item is node else item.start_mark.line + 1
        if not isinstance(item, ScalarNode):
            takes = "a value or a list of plain values" if many else "a single value"
            faults.append(error("bad-value", f"`{key}` takes {takes}", KEYS[key].description).at(None, where))
        elif str(item.tag).startswith("!"):
            # YAML reads the start of an unquoted `!=2.9` as a tag.
            faults.append(
                error("bad-value", f"`{key}` starts with `!`, which YAML drops", "Put the value in quotes.").at(
                    None, where
                )
            )
        elif item.value.strip() and not (not item.style and item.value in ("null", "~")):
            items.append((item.value.strip(), where))
        elif not many:
            faults.append(
                error("bad-value", f"`{key}` has no value", "Give it one, or remove the line.").at(None, where)
            )
    if key == "gpu" and not items and not faults:
        faults.append(error("bad-value", "`gpu` has no value", KEYS[key].description).at(None, line))
    return SpecEntry(tuple(items), line), faults


def _read_pairs(key: str, node: Any, line: int) -> tuple[SpecEntry, list[Finding]]:
    from ruamel.yaml.nodes import MappingNode, ScalarNode

    if isinstance(node, ScalarNode) and node.value in ("", "null", "~"):
        return SpecEntry((), line), []
    if not isinstance(node, MappingNode) or not all(
        isinstance(each, ScalarNode) for pair in node.value for each in pair
    ):
        return SpecEntry((), line), [
            error("bad-value", f"`{key}` takes a mapping", KEYS[key].description).at(None, line)
        ]
    items = ((f"{name.value.strip()} {value.value.strip()}", name.start_mark.line + 1) for name, value in node.value)
    return SpecEntry(tuple(items), line), []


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
