"""From the normal form of a spec, as a lock holds it, back to texts and to a spec."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from packaging.specifiers import SpecifierSet

from resolver.matrix.loading import Knowledge
from resolver.spec.document import Section, SpecDocument, SpecEntry
from resolver.spec.keys import KEYS
from resolver.spec.model import OwnProject, Spec
from resolver.spec.reader import SpecReader


def list_texts(normal: Mapping[str, Any]) -> dict[str, list[str]]:
    """Return the texts of each key that has a value."""
    texts = {}
    for key in KEYS:
        value = normal.get(key)
        if isinstance(value, dict):
            value = [f"{name} {text}" for name, text in value.items()]
        if value:
            texts[key] = list(map(str, value if isinstance(value, list) else [value]))
    return texts


def restore_spec(normal: Mapping[str, Any], path: Path, known: Knowledge) -> Spec:
    """Return the spec as it was locked, or raise InvalidInput. `path` is where its file lies, or lay."""

    def to_entries(texts: Mapping[str, list[str]]) -> dict[str, SpecEntry]:
        return {key: SpecEntry(tuple((text, 1) for text in own), 1) for key, own in texts.items()}

    document = SpecDocument(Section(1, to_entries(list_texts(normal))), to_entries(normal.get("groups", {})))
    name, _, version = normal.get("project", "").partition(" ")
    return replace(
        SpecReader(path, document, None, known).read({})[None],
        paths=dict(line.split(" ") for line in normal.get("paths", ())),
        python_range=SpecifierSet(normal.get("requires-python", "")),
        project=OwnProject(name, version or None) if name else None,
    )
