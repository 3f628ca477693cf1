"""The sources and indexes that the user wrote, and what becomes of them."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from packaging.utils import canonicalize_name

from resolver.build import parse_index_variant
from resolver.commands.pin.project import Project
from resolver.commands.pin.settings import Settings
from resolver.findings import Finding, note
from resolver.simulation.markers import evaluate_marker
from resolver.target import Platform
from resolver.toml_text import TomlValue


class OwnSources:
    def __init__(self, project: Project, platforms: Collection[Platform]) -> None:
        self._platforms = platforms
        table = project.root.get("tool", "uv")
        self._indexes = {row.get("name").text: row for row in table.get("index").items()}
        #: Each with its key as typed.
        self.rows = {str(canonicalize_name(key)): (key, value) for key, value in table.get("sources").entries()}

    def list_variants(self, package: str) -> list[str | None]:
        """Return the variant of each source that the targets take, or None for one that is no index of PyTorch's."""
        rows = [row for row in (self.rows[package][1].items() if package in self.rows else ()) if self._applies(row)]
        indexes = (self._indexes.get(row.get("index").text) for row in rows)
        return [parse_index_variant(index.get("url").text) if index else None for index in indexes]

    def _applies(self, row: TomlValue) -> bool:
        return any(evaluate_marker(row.get("marker").text or None, platform, "3.12") for platform in self._platforms)

    def list_open_indexes(self) -> list[TomlValue]:
        """Return the address of each of PyTorch's indexes in which uv looks for every package."""
        rows = (row for row in self._indexes.values() if not {"explicit", "default"} & {*row.value})
        return [row.get("url") for row in rows if row.get("name") and parse_index_variant(row.get("url").text)]

    def find_intricate(self, packages: list[str]) -> TomlValue | None:
        """Return a source that says more than one index can: a file or a repository, or a choice by extra."""
        values = (self.rows[name][1] for name in packages if name in self.rows)
        return next(
            (
                value
                for value in values
                if any(row.get("extra") or row.get("group") or not row.get("index") for row in value.items())
            ),
            None,
        )

    def reuse(self, settings: Settings) -> Iterator[Finding]:
        """Take out of the settings what the user's own lines say already, and give an index a name that is free."""
        wanted = {name: parse_index_variant(url) for name, url in settings.indexes.items()}
        is_plain = len(wanted) == 1 and not settings.extras
        kept = [name for name in settings.sources if is_plain and {*wanted.values()} <= {*self.list_variants(name)}]
        for name in kept:
            del settings.sources[name]
            yield note("own-build", f"your source of {name} has this build, and stays").at(*self.rows[name][1].place)
        if "torch" in kept:
            # A companion must come from wherever torch does.
            for rows in settings.sources.values():
                rows[:] = [{key: value.text for key, value in row.entries()} for row in self.rows["torch"][1].items()]
            settings.indexes.clear()
        for name, url in list(settings.indexes.items()):
            same = (own for own, row in self._indexes.items() if own and row.get("url").text.rstrip("/") == url)
            free = name
            while free in self._indexes:
                free += "-pinned"
            new = next(same, free)
            del settings.indexes[name]
            settings.indexes |= {new: url} if new == free else {}
            for row in (row for rows in settings.sources.values() for row in rows if row["index"] == name):
                row["index"] = new
