"""`[tool.uv]`: indexes, sources, constraints and overrides."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from packaging.utils import canonicalize_name

from resolver.readers import pep508
from resolver.readers.declared import UNKNOWN, DeclaredIndex, DeclaredRequirement, IndexRole, InstallStep, join_markers
from resolver.readers.pip_options import Word
from resolver.readers.requirements import PipRun
from resolver.toml_text import TomlValue


def read_flat_indexes(table: TomlValue) -> Iterator[DeclaredIndex]:
    """Yield the indexes under the keys that are named after pip's options. pixi has those keys too."""
    if url := table.get("index-url"):
        yield DeclaredIndex(url.text, IndexRole.MAIN, url.place)
    for key, role in (
        ("extra-index-url", IndexRole.EXTRA),
        ("extra-index-urls", IndexRole.EXTRA),
        ("find-links", IndexRole.LINKS),
    ):
        for item in table.get(key).items():
            yield DeclaredIndex(item.text or item.get("url").text or UNKNOWN, role, item.place)


class UvSettings:
    def __init__(self, table: TomlValue, run: PipRun) -> None:
        def requirements(key: str) -> list[DeclaredRequirement]:
            return [
                requirement for item in table.get(key).items() for requirement in run.parse(Word(item.text, item.place))
            ]

        self._overrides = requirements("override-dependencies")
        self._constraints = [
            requirement._replace(constraint=True) for requirement in requirements("constraint-dependencies")
        ]
        self._sources: dict[str, TomlValue] = {
            canonicalize_name(name): value for name, value in table.get("sources").entries()
        }
        self._named: dict[str, DeclaredIndex] = {}
        self._indexes = [*read_flat_indexes(table), *read_flat_indexes(table.get("pip"))]
        for row in table.get("index").items():
            role = IndexRole.MAIN if row.get("default") else IndexRole.EXTRA
            if row.get("format").text == "flat":
                role = IndexRole.LINKS
            index = self._named[row.get("name").text] = DeclaredIndex(row.get("url").text, role, row.get("url").place)
            if not row.get("explicit"):
                self._indexes.append(index)
        strategy = table.get("index-strategy").text or table.get("pip", "index-strategy").text
        self._first_index = bool(table) and not strategy.startswith("unsafe")

    def make_step(self, requirements: Sequence[DeclaredRequirement], chosen: Collection[str]) -> InstallStep:
        overridden = frozenset(requirement.name for requirement in self._overrides)
        asked = {requirement.name for requirement in requirements}
        kept = [requirement for requirement in requirements if requirement.name not in overridden]
        kept += [requirement._replace(constraint=requirement.name not in asked) for requirement in self._overrides]
        return InstallStep(
            (*(requirement for line in kept for requirement in self._apply_sources(line, chosen)), *self._constraints),
            indexes=tuple(self._indexes),
            first_index=self._first_index,
            overridden=overridden,
        )

    def _apply_sources(
        self, requirement: DeclaredRequirement, chosen: Collection[str]
    ) -> Iterator[DeclaredRequirement]:
        routes, files = [], []
        for source in self._sources[requirement.name].items() if requirement.name in self._sources else ():
            part = source.get("extra").text or source.get("group").text
            if part and canonicalize_name(part) not in chosen:
                continue
            marker = source.get("marker").text or None
            if name := source.get("index").text:
                routes.append((marker, self._named.get(name) or DeclaredIndex(UNKNOWN, IndexRole.MAIN, source.place)))
            else:
                located = pep508.apply_location(requirement, source.get("url").text or source.get("path").text)
                files.append(located._replace(marker=join_markers(requirement.marker, marker), place=source.place))
        yield from files
        yield requirement._replace(routes=(*routes, *requirement.routes))
