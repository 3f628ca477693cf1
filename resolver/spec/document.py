"""The texts that a spec gives for each key: at its top level, in each group and in each target."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from packaging.utils import canonicalize_name

from resolver.findings import Finding, error, suggest_spelling
from resolver.spec.keys import GROUP_NAME, KEYS, SECTIONS
from resolver.spec.nodes import Node
from resolver.target import TARGET_NAME

_MOST = {"targets": 32, "groups": 100}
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
    "variables": "env",
    "extras": "groups",
}


@dataclass(frozen=True)
class SpecEntry:
    """The texts given for one key, each with its line. A flag has no line, and a key whose shape is wrong no items."""

    items: tuple[tuple[str, int | None], ...]
    line: int | None = None


@dataclass
class Section:
    """The top level, or one target."""

    line: int = 1
    entries: dict[str, SpecEntry] = field(default_factory=dict)


@dataclass
class SpecDocument:
    top: Section = field(default_factory=Section)
    groups: dict[str, SpecEntry] = field(default_factory=dict)
    targets: dict[str, Section] = field(default_factory=dict)
    #: Each has its line, and no file.
    faults: list[Finding] = field(default_factory=list)


def read_document(root: Node) -> SpecDocument:
    """Return what a mapping of the spec's keys gives."""
    return _Reader().read(root)


class _Reader:
    def __init__(self) -> None:
        self._document = SpecDocument()

    def read(self, root: Node) -> SpecDocument:
        document = self._document
        document.top.line = root.line
        for key, node, line in self._list_keys(root):
            if key == "targets":
                for name, own, place in self._list_named(key, node, line):
                    document.targets[name] = self._read_target(name, own, place)
            elif key == "groups":
                for name, own, place in self._list_named(key, node, line):
                    document.groups[name] = self._read_entry("packages", own, place, f"groups.{name}")
            else:
                document.top.entries[key] = self._read_entry(key, node, line, key)
        return document

    def _read_target(self, name: str, node: Node, line: int) -> Section:
        section = Section(line)
        if node.pairs is None and not node.is_blank:
            self._report(
                "bad-value", f"target `{name}` takes a mapping of keys", f"Write `{name}: {{gpu: H100}}`.", line
            )
            section.entries["gpu"] = SpecEntry((), line)
        for key, own, place in self._list_keys(node):
            if key in SECTIONS:
                self._report("unknown-key", f"`{key}` is not a key of a target", "Put it at the top level.", place)
            else:
                section.entries[key] = self._read_entry(key, own, place, key)
        return section

    def _list_keys(self, mapping: Node) -> Iterator[tuple[str, Node, int]]:
        lines: dict[str, int] = {}
        for name, node in mapping.pairs or ():
            typed = "?" if name.text is None else name.text
            key = typed.strip().lower().replace("_", "-")
            if key not in KEYS and key not in SECTIONS:
                hint = suggest_spelling(_SYNONYMS.get(key, key), [*KEYS, *SECTIONS])
                if key == "<<":
                    hint = "The top level gives each target its defaults."
                self._report("unknown-key", f"`{typed}` is not a key of a spec", hint, name.line)
            elif self._is_new(key, name.line, lines):
                yield key, node, name.line

    def _list_named(self, key: str, mapping: Node, line: int) -> Iterator[tuple[str, Node, int]]:
        """Yield each target or group, with its name and line."""
        if mapping.pairs is None and not mapping.is_blank:
            self._report("bad-value", f"`{key}` takes a mapping", SECTIONS[key], line)
        elif len(mapping.pairs or ()) > _MOST[key]:
            self._report("bad-value", f"there are more {key} than the limit of {_MOST[key]}", "", line)
            return
        lines: dict[str, int] = {}
        for typed, node in mapping.pairs or ():
            name = typed.text or ""
            if not re.fullmatch(TARGET_NAME if key == "targets" else GROUP_NAME, name):
                guess = re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-_")[:64]
                message = f"`{name}` is not a name: use up to 64 lower-case letters, digits, `-` and `_`"
                self._report("bad-value", message, f"Did you mean `{guess}`?" if guess else "", typed.line)
            if key == "groups":
                name = canonicalize_name(name)
            if self._is_new(name, typed.line, lines):
                yield name, node, typed.line

    def _is_new(self, key: str, line: int, lines: dict[str, int]) -> bool:
        if key in lines:
            message = f"`{key}` is given twice; the first is on line {lines[key]}"
            self._report("repeated-key", message, "Keep one of them.", line)
            return False
        lines[key] = line
        return True

    def _read_entry(self, key: str, node: Node, line: int, label: str) -> SpecEntry:
        if KEYS[key].pairs:
            return self._read_pairs(key, node, line)
        many, faults_before = KEYS[key].many, len(self._document.faults)
        items = []
        for item in node.items if many and node.items is not None else [node]:
            where = line if item is node else item.line
            if item.text is None:
                takes = "a value or a list of plain values" if many else "a single value"
                self._report("bad-value", f"`{label}` takes {takes}", KEYS[key].description, where)
            elif item.fault:
                self._report("bad-value", f"`{label}` {item.fault[0]}", item.fault[1], where)
            elif not item.is_blank:
                items.append((item.text.strip(), where))
            elif not many:
                self._report("bad-value", f"`{label}` has no value", "Give it one, or remove the line.", where)
        if key == "gpu" and not items and len(self._document.faults) == faults_before:
            self._report("bad-value", "`gpu` has no value", KEYS[key].description, line)
        return SpecEntry(tuple(items), line)

    def _read_pairs(self, key: str, node: Node, line: int) -> SpecEntry:
        if node.is_blank:
            return SpecEntry((), line)
        if node.pairs is None or any(each.text is None for pair in node.pairs for each in pair):
            self._report("bad-value", f"`{key}` takes a mapping", KEYS[key].description, line)
            return SpecEntry((), line)
        items = []
        for name, value in node.pairs:
            word = (name.text or "").strip()
            if value.fault:
                self._report("bad-value", f"`{word}` {value.fault[0]}", value.fault[1], name.line)
            elif " " in word:
                self._report("bad-value", f"{key}: `{word}` is not a name", KEYS[key].description, name.line)
            else:
                items.append((f"{word} {value.text}", name.line))
        return SpecEntry(tuple(items), line)

    def _report(self, code: str, message: str, hint: str, line: int) -> None:
        self._document.faults.append(error(code, message, hint).at(None, line))
