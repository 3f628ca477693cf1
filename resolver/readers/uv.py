"""`[tool.uv]`: indexes, sources, constraints and overrides."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from packaging.utils import canonicalize_name

from resolver.readers import pep508
from resolver.readers.declared import UNKNOWN, Index, Role, Step, Wanted, all_of
from resolver.readers.pip_options import Word
from resolver.readers.requirements import PipRun
from resolver.readers.toml_tables import Value


def flat_indexes(table: Value) -> Iterator[Index]:
    """The keys that are named after pip's options; pixi has them too."""
    if url := table.get("index-url"):
        yield Index(url.text, Role.MAIN, url.place)
    for key, role in (("extra-index-url", Role.EXTRA), ("extra-index-urls", Role.EXTRA), ("find-links", Role.LINKS)):
        for item in table.get(key).items():
            yield Index(item.text or item.get("url").text or UNKNOWN, role, item.place)


class Settings:
    def __init__(self, table: Value, run: PipRun) -> None:
        def requirements(key: str) -> list[Wanted]:
            return [each for item in table.get(key).items() for each in run.parsed(Word(item.text, item.place))]

        self._overrides = requirements("override-dependencies")
        self._constraints = [each._replace(constraint=True) for each in requirements("constraint-dependencies")]
        self._sources: dict[str, Value] = {
            canonicalize_name(name): value for name, value in table.get("sources").entries()
        }
        self._named: dict[str, Index] = {}
        self._indexes = [*flat_indexes(table), *flat_indexes(table.get("pip"))]
        for row in table.get("index").items():
            role = Role.MAIN if row.get("default") else Role.EXTRA
            if row.get("format").text == "flat":
                role = Role.LINKS
            index = self._named[row.get("name").text] = Index(row.get("url").text, role, row.get("url").place)
            if not row.get("explicit"):
                self._indexes.append(index)
        strategy = table.get("index-strategy").text or table.get("pip", "index-strategy").text
        self._first_index = bool(table) and not strategy.startswith("unsafe")

    def step(self, wanted: Sequence[Wanted], chosen: Collection[str]) -> Step:
        overridden = frozenset(each.name for each in self._overrides)
        asked = {each.name for each in wanted}
        kept = [each for each in wanted if each.name not in overridden]
        kept += [each._replace(constraint=each.name not in asked) for each in self._overrides]
        return Step(
            (*(each for one in kept for each in self._sourced(one, chosen)), *self._constraints),
            indexes=tuple(self._indexes),
            first_index=self._first_index,
            overridden=overridden,
        )

    def _sourced(self, wanted: Wanted, chosen: Collection[str]) -> Iterator[Wanted]:
        routes, files = [], []
        for source in self._sources[wanted.name].items() if wanted.name in self._sources else ():
            part = source.get("extra").text or source.get("group").text
            if part and canonicalize_name(part) not in chosen:
                continue
            marker = source.get("marker").text or None
            if name := source.get("index").text:
                routes.append((marker, self._named.get(name) or Index(UNKNOWN, Role.MAIN, source.place)))
            else:
                located = pep508.located(wanted, source.get("url").text or source.get("path").text)
                files.append(located._replace(marker=all_of(wanted.marker, marker), place=source.place))
        yield from files
        yield wanted._replace(routes=(*routes, *wanted.routes))
