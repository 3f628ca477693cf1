"""`[tool.uv]`: indexes, sources, constraints and overrides."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from os.path import relpath
from pathlib import Path

from packaging.utils import canonicalize_name

from resolver.build import is_variant_folder
from resolver.findings import Finding, note, warning
from resolver.readers import pep508
from resolver.readers.declared import UNKNOWN, DeclaredIndex, DeclaredRequirement, IndexRole, InstallStep, join_markers
from resolver.readers.pip_options import Word
from resolver.readers.requirements import PipRun
from resolver.spec.source_tables import spell_source
from resolver.toml_text import TomlValue

#: These change what is locked.
_OPTIONS = (
    "exclude-newer",
    "exclude-dependencies",
    "prerelease",
    "resolution",
    "no-binary-package",
    "dependency-metadata",
)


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
    def __init__(self, root: TomlValue, workspace: TomlValue, run: PipRun) -> None:
        """`workspace` is the table of the workspace's root, whose sources a member has too."""
        self._root, table = root, root.get("tool", "uv")
        self._options = tuple((key, str(table.get(key).value)) for key in _OPTIONS if table.get(key))

        def requirements(key: str) -> list[DeclaredRequirement]:
            return [
                requirement for item in table.get(key).items() for requirement in run.parse(Word(item.text, item.place))
            ]

        self._overrides = requirements("override-dependencies")
        #: The group that uv had before `[dependency-groups]`.
        self.dev = requirements("dev-dependencies")
        self._constraints = [
            requirement._replace(constraint=True)
            for requirement in requirements("constraint-dependencies")
            # uv passes over one that has no range.
            if requirement.versions or requirement.location
        ]
        self._sources: dict[str, TomlValue] = {
            canonicalize_name(name): value
            for each in (workspace, table)
            for name, value in each.get("sources").entries()
        }
        self._named: dict[str, DeclaredIndex] = {}
        self._indexes = [*read_flat_indexes(table), *read_flat_indexes(table.get("pip"))]
        self._explicit: list[DeclaredIndex] = []
        for row in (*workspace.get("index").items(), *table.get("index").items()):
            role = IndexRole.MAIN if row.get("default") else IndexRole.EXTRA
            if row.get("format").text == "flat":
                role = IndexRole.LINKS
            index = self._named[row.get("name").text] = DeclaredIndex(row.get("url").text, role, row.get("url").place)
            (self._explicit if row.get("explicit") else self._indexes).append(index)
        strategy = table.get("index-strategy").text or table.get("pip", "index-strategy").text
        self._first_index = bool(table) and not strategy.startswith("unsafe")

    def make_step(
        self, requirements: Sequence[DeclaredRequirement], chosen: Collection[str], named: Collection[str]
    ) -> InstallStep:
        """`named` has what any list of the project asks for. uv uses the sources of those packages everywhere."""
        overridden = frozenset(requirement.name for requirement in self._overrides)
        asked = {requirement.name for requirement in requirements}
        kept = [requirement for requirement in requirements if requirement.name not in overridden]
        kept += [requirement._replace(constraint=requirement.name not in asked) for requirement in self._overrides]
        kept += self._constraints
        for name in sorted({*self._sources} & {*named} - {line.name for line in kept}):
            kept.append(DeclaredRequirement(name, name, self._sources[name].place, constraint=True))
        sourced = [requirement for line in kept for requirement in self._apply_sources(line, chosen)]
        if "torch" not in asked:
            # Nobody says where torch comes from, unless something needs it.
            sourced = [
                line._replace(constraint=False) if line.name == "torch" and line.routes and line.versions else line
                for line in sourced
            ]
        return InstallStep(
            tuple(sourced),
            indexes=tuple(self._indexes),
            first_index=self._first_index,
            overridden=overridden,
            options=self._options,
        )

    def find_unused(self, named: Collection[str]) -> Iterator[Finding]:
        """Yield what is set up for torch, and what uv passes over without a word."""
        limited = {*named, *(line.name for line in (*self._constraints, *self._overrides))}
        if "torch" in self._sources and "torch" not in limited:
            message = "uv ignores the source of torch, which only another package needs"
            hint = 'Add `constraint-dependencies = ["torch>=0"]` to [tool.uv], or run `envresolve pin pyproject.toml`.'
            yield warning("index-ignored", message, hint).at(*self._sources["torch"].place)
        elif "torch" not in self._sources:
            for index in (each for each in self._explicit if is_variant_folder(each.url)):
                message = "uv does not take torch from this index, which is explicit, as no source of torch names it"
                hint = 'Add `torch = { index = "NAME" }` to [tool.uv.sources], or run `envresolve pin pyproject.toml`.'
                # A torch that the project names is judged as the default index's.
                yield (note if "torch" in named else warning)("index-ignored", message, hint).at(*index.place)

    @cached_property
    def _members(self) -> dict[str, str]:
        """The path of each member of the workspace, from the project's folder."""
        from resolver.spec.uv_sources import UvSources

        folder = Path(self._root.place.file).parent
        return {name: relpath(path, folder) for name, path in UvSources(self._root, folder, folder).members.items()}

    def _apply_sources(
        self, requirement: DeclaredRequirement, chosen: Collection[str]
    ) -> Iterator[DeclaredRequirement]:
        routes = []
        for source in self._sources[requirement.name].items() if requirement.name in self._sources else ():
            part = source.get("extra").text or source.get("group").text
            if part and canonicalize_name(part) not in chosen:
                continue
            marker = source.get("marker").text or None
            if name := source.get("index").text:
                routes.append((marker, self._named.get(name) or DeclaredIndex(UNKNOWN, IndexRole.MAIN, source.place)))
                continue
            location = self._members.get(requirement.name, "") if source.get("workspace") else spell_source(source)
            located = pep508.apply_link(requirement, location, bool(source.get("editable") or source.get("workspace")))
            yield located._replace(marker=join_markers(requirement.marker, marker), place=source.place)
            if marker is None:
                return
        yield requirement._replace(routes=(*routes, *requirement.routes))
