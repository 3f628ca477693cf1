"""Where a uv project takes its packages from, in the terms of a spec."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from packaging.markers import InvalidMarker, Marker, UndefinedComparison, UndefinedEnvironmentName
from packaging.utils import canonicalize_name

from resolver.build import WHEEL_VARIANT
from resolver.files import read_text
from resolver.findings import Finding, InvalidInput, error, warning
from resolver.spec.source_tables import spell_source
from resolver.toml_text import TomlValue, load_toml


@dataclass(frozen=True)
class UvSource:
    name: str
    #: The spec's key that takes it, `constraints` or `indexes`, and the text for that key.
    key: str
    text: str
    line: int


class UvSources:
    """The sources of one pyproject.toml. `home` is the spec's folder, and `folder` that of this file."""

    def __init__(self, root: TomlValue, folder: Path, home: Path) -> None:
        self._root, self._folder, self._home = root, folder, home
        self._table = root.get("tool", "uv")
        self._rows = {
            str(canonicalize_name(name)): list(rows.items()) for name, rows in self._table.get("sources").entries()
        }
        self._indexes = {row.get("name").text: row for row in self._table.get("index").items()}

    def has_source(self, name: str) -> bool:
        return name in self._rows

    def find_variants(self) -> dict[str, str]:
        """Return the variant of torch that each extra or group takes from an index of its own."""
        found = {}
        for row in self._rows.get("torch", ()):
            index = self._indexes.get(row.get("index").text)
            folder = index.get("url").text.rstrip("/").rpartition("/")[2] if index else ""
            if _get_part(row) and re.fullmatch(WHEEL_VARIANT, folder):
                found[_get_part(row)] = folder
        return found

    def list_sources(
        self, names: Iterable[str], parts: Collection[str], markers: Mapping[str, str]
    ) -> Iterator[UvSource]:
        """Yield the sources of these packages, and of what the local ones among them need in turn."""
        pending = [(name, self, 0) for name in sorted(names)]
        seen = set()
        for name, owner, line in pending:
            if name in seen:
                continue
            seen.add(name)
            for row in owner._rows.get(name, ()):
                if _get_part(row) not in ("", *parts):
                    continue
                place = line or row.place.line
                folder = owner._locate(name, row, self.members)
                if source := owner._convert(name, row, folder, markers):
                    yield UvSource(name, *source, place)
                if folder and (inner := self._open(folder)):
                    # A member of a workspace has the root's sources, unless it names its own.
                    needs = inner._list_needs()
                    pending += [(each, inner if inner.has_source(each) else self, place) for each in needs]

    def warn_of_open_indexes(self) -> Iterator[Finding]:
        """Warn of each index in which uv looks for any package. A spec binds an index to names."""
        rows = [row.get("url") for row in self._table.get("index").items() if not row.get("explicit")]
        rows += [self._table.get("index-url"), *self._table.get("extra-index-url").items()]
        for url in (*rows, *self._table.get("find-links").items()):
            if url.text and not self._is_torchs(url.text):
                message = "uv looks in this index for any package, and envresolve only for those that a source names"
                hint = (
                    "Bind its packages under `indexes` or `find-links`. ENVRESOLVE_INDEX_URL replaces the main index."
                )
                yield warning("open-index", message, hint).at(*url.place)

    def _convert(
        self, name: str, row: TomlValue, folder: Path | None, markers: Mapping[str, str]
    ) -> tuple[str, str] | None:
        marker = row.get("marker").text
        if row.get("index"):
            index = self._indexes.get(row.get("index").text)
            if index is None:
                raise _report(row, f"the source of {name} names an index that [[tool.uv.index]] lacks")
            url = index.get("url").text
            if self._is_torchs(url) or not _holds(marker, markers, row):
                return None
            return "find-links" if index.get("format").text == "flat" else "indexes", f"{name} {url}"
        if folder:
            is_editable = row.get("editable").value if "editable" in row.value else bool(row.get("workspace"))
            link = f"{Path(os.path.relpath(folder, self._home)).as_posix()}{'#editable' if is_editable else ''}"
        elif row.get("git") or row.get("url"):
            link = spell_source(row)
        else:
            raise _report(row, f"the source of {name} has no `index`, `git`, `url`, `path` or `workspace`")
        return "constraints", f"{name} @ {link} ; {marker}" if marker else f"{name} @ {link}"

    def _locate(self, name: str, row: TomlValue, members: Mapping[str, Path]) -> Path | None:
        """Return the path of a local source."""
        if row.get("workspace"):
            if name not in members:
                raise _report(row, f"{name} is not a member of the workspace")
            return members[name]
        return self._folder / row.get("path").text if row.get("path").text else None

    @cached_property
    def members(self) -> dict[str, Path]:
        """The members of the workspace that this project is the root of, or else lies in."""
        for folder in (self._folder, *self._folder.absolute().parents):
            root = self._open(folder)
            if root and (table := root._table.get("workspace")):
                patterns = [item.text for item in table.get("members").items() if not Path(item.text).is_absolute()]
                found = [folder, *(path for each in patterns if Path(each).name for path in sorted(folder.glob(each)))]
                return {member._name: member._folder for member in map(self._open, found) if member}
        return {self._name: self._folder}

    @property
    def _name(self) -> str:
        return canonicalize_name(self._root.get("project", "name").text)

    def _open(self, folder: Path) -> UvSources | None:
        path = folder / "pyproject.toml"
        return UvSources(load_toml(str(path), read_text(path)), folder, self._home) if path.is_file() else None

    def _list_needs(self) -> list[str]:
        project = self._root.get("project")
        lists = [project.get("dependencies"), *(each for _, each in project.get("optional-dependencies").entries())]
        return [
            canonicalize_name(re.split(r"[^\w.-]", item.text.strip())[0]) for each in lists for item in each.items()
        ]

    def _is_torchs(self, url: str) -> bool:
        """Return whether an index is one of PyTorch's, which the target chooses among."""
        of_torch = (self._indexes.get(row.get("index").text) for row in self._rows.get("torch", ()))
        return "pytorch" in url or any(index.get("url").text == url for index in of_torch if index)


def _get_part(row: TomlValue) -> str:
    return canonicalize_name(row.get("extra").text or row.get("group").text)


def _holds(marker: str, markers: Mapping[str, str], row: TomlValue) -> bool:
    try:
        return not marker or Marker(marker).evaluate(dict(markers))
    except (InvalidMarker, UndefinedComparison, UndefinedEnvironmentName):
        raise _report(row, f"`{marker}` is not a marker") from None


def _report(row: TomlValue, message: str) -> InvalidInput:
    return InvalidInput(error("bad-value", message).at(*row.place))
