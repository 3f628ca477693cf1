"""uv.lock: an environment for the project alone, and one for each extra or group."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from resolver.findings import InvalidInput, error
from resolver.readers import poetry
from resolver.readers.declared import (
    DeclaredEnvironment,
    DeclaredFile,
    DeclaredRequirement,
    InstallStep,
    Need,
    Tool,
    join_markers,
)
from resolver.readers.locked_packages import describe_link, describe_release
from resolver.spec import source_tables
from resolver.toml_text import TomlValue, load_toml

_PARTS = {"optional-dependencies": "extra", "dev-dependencies": "group"}


def read(file: str, text: str) -> DeclaredFile:
    root = load_toml(file, text)
    if root.get("version").value not in (1, None):
        message = f"is a lock of version {root.get('version').value}, and only version 1 is read"
        raise InvalidInput(error("syntax", message, "Upgrade envresolve.").at(file, 1))
    rows = root.list_tables("package")
    graph = _Graph(rows)
    registries = (row.get("source", "registry").text for row in rows if "torch" not in row.get("name").text)
    usual = [url for url, _ in Counter(url for url in registries if url and "/whl" not in url).most_common(1)]
    requirements = tuple(_read_package(row, "".join(usual)) for row in rows)

    members = {item.text for item in root.get("manifest", "members").items()}
    own = [at for at, row in enumerate(rows) if _is_root(row) or row.get("name").text in members]
    step = InstallStep(
        requirements,
        solved=True,
        no_deps=True,
        tool=Tool.UV,
        is_universal=True,
        overridden=frozenset(item.get("name").text for item in root.get("manifest", "overrides").items()),
    )
    roots = [at for at in own if _is_root(rows[at])]
    python = poetry.convert_constraint(root.get("requires-python").text) or ""
    marker = " or ".join(f"({item.text})" for item in root.get("supported-markers").items()) or None

    def describe(title: str, extra: str, needs: Sequence[Need]) -> DeclaredEnvironment:
        chosen = step._replace(roots=tuple(needs), needs=graph.needs, extra=extra)
        return DeclaredEnvironment((chosen,), title, python, marker=marker)

    # uv installs the root project. Each other member is installed when it is asked for. A lock may also be of a
    # script, or of a workspace that is no project, and then has packages that nothing in it needs.
    loose = [Need(at, graph.get_fork(at)) for at in graph.list_unneeded() if at not in own]
    first = [*(Need(at, None) for at in roots or own), *loose]
    environments = [describe("", "", first)]
    for at in own:
        name = rows[at].get("name").text
        needs = first if at in roots else [Need(at, None)]
        if at not in roots:
            environments.append(describe(f"member {name}", "", needs))
        for key, kind in _PARTS.items():
            for part, listed in rows[at].get(key).entries():
                extra = f"{kind}-{len(name)}-{name}-{part}"
                environments.append(describe(f"{kind} {part}", extra, [*needs, *graph.list_needs(listed)]))
    return DeclaredFile(tuple(environments), name=rows[roots[0]].get("name").text if roots else None)


def _is_root(row: TomlValue) -> bool:
    return "." in (row.get("source", "editable").text, row.get("source", "virtual").text)


def _read_package(row: TomlValue, default_index: str) -> DeclaredRequirement:
    name, source, place = row.get("name").text, row.get("source"), row.place
    if index := source.get("registry").text:
        files = (
            each.get("url").text or each.get("path").text
            for key in ("wheels", "sdist")
            for each in row.get(key).items()
        )
        requirement = describe_release(
            name, row.get("version").text, place, "" if index == default_index else index, files
        )
    elif source.get("git"):
        requirement = describe_link(name, source_tables.spell_locked_git(source.get("git").text), place)
    elif source.get("virtual"):
        # It is only a list of requirements.
        requirement = DeclaredRequirement(name, name, place, constraint=True)
    else:
        location = next((value.text for key, value in source.entries() if key != "subdirectory"), "")
        location = source_tables.add_subdirectory(location, source.get("subdirectory").text)
        requirement = describe_link(name, location, place, bool(source.get("editable")))
    return requirement


class _Graph:
    def __init__(self, rows: Sequence[TomlValue]) -> None:
        self._rows = rows
        self._by_name: dict[str, list[int]] = {}
        for at, row in enumerate(rows):
            self._by_name.setdefault(row.get("name").text, []).append(at)
        self.needs = tuple(tuple(self.list_needs(row.get("dependencies"))) for row in rows)

    def list_unneeded(self) -> list[int]:
        optional = (listed for row in self._rows for key in _PARTS for _, listed in row.get(key).entries())
        needs = (*self.needs, *map(self.list_needs, optional))
        return sorted({*range(len(self._rows))} - {need.position for own in needs for need in own})

    def get_fork(self, position: int) -> str | None:
        """Return where the package is the one of its name that is installed."""
        return " or ".join(item.text for item in self._rows[position].get("resolution-markers").items()) or None

    def list_needs(
        self, listed: TomlValue, outer: str | None = None, seen: set[tuple[int, str]] | None = None
    ) -> Iterator[Need]:
        """Yield what a list of dependencies brings, with the packages of the extras that it names."""
        for item in listed.items():
            own = item.get("marker").text or None
            marker = join_markers(outer, own) if outer else own
            for child in (found := self._find(item)):
                yield Need(child, marker if len(found) == 1 else join_markers(marker, self.get_fork(child)))
                expanded = set() if seen is None else seen
                for extra in item.get("extra").items():
                    if (child, extra.text) not in expanded:
                        expanded.add((child, extra.text))
                        optional = self._rows[child].get("optional-dependencies", extra.text)
                        yield from self.list_needs(optional, marker, expanded)

    def _find(self, item: TomlValue) -> list[int]:
        """Return the package that a dependency means. Where a name has several, it gives the version and source."""
        named = self._by_name.get(item.get("name").text, [])
        if len(named) < 2:
            return named
        keys = [key for key in ("version", "source") if item.get(key)]
        return [at for at in named if all(self._rows[at].get(key).value == item.get(key).value for key in keys)]
