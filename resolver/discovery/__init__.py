"""Finding what the matrix lacks on the indexes, as rows to lay over it. `lock` and `matrix update` both use this."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from packaging.version import Version

from resolver.build import Source, accelerator_of
from resolver.discovery import companions, listing
from resolver.discovery.folders import likely_variants
from resolver.discovery.listing import Listed
from resolver.discovery.rows import wheel_row
from resolver.discovery.wheel_reader import Reader
from resolver.findings import Finding
from resolver.matrix.builds import Matrix
from resolver.matrix.rows import expand_pythons
from resolver.net.http import Unreachable
from resolver.target import Accelerator, Platform

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import WheelRow


@dataclass(frozen=True)
class Scope:
    """By default, everything."""

    releases: Callable[[Version], bool] = lambda _: True
    platforms: Collection[Platform] = tuple(Platform)
    #: Those whose builds are looked for on PyTorch's index. With none, it is not contacted.
    accelerators: Collection[Accelerator] = tuple(Accelerator)
    #: Folders of that index to look in, besides those that it is seen to have.
    variants: Collection[str] = ()
    #: The companions to look at although torch has nothing new; None for all.
    companions: Collection[str] | None = None
    #: A known build is read again once it has gained a wheel for one of these; None for any.
    pythons: Collection[str] | None = None


@dataclass
class Discovery:
    #: Only the tables that have something new.
    layer: dict[str, Any] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    #: Set where PyTorch's index could not be connected to, so that the layer has PyPI's rows alone.
    unreachable: Unreachable | None = None
    #: Whether that index lists any torch of the scope, new or not.
    index_has_torch: bool = False


def discover(matrix: Matrix, reader: Reader, scope: Scope) -> Discovery:
    return _Search(matrix, reader, scope).run()


class _Search:
    def __init__(self, matrix: Matrix, reader: Reader, scope: Scope) -> None:
        self._matrix, self._reader, self._client, self._scope = matrix, reader, reader.client, scope
        self._since = Version(matrix.document["pypi_since"]["torch"])
        self._found = Discovery()

    def run(self) -> Discovery:
        scope, found = self._scope, self._found
        if scope.accelerators:
            self._client.workers.soon(lambda: listing.on_whole_index(self._client, lambda _: False))
        pypi = self._pypi_builds()
        index = self._index_wheels(pypi) if scope.accelerators else []
        names = [
            name
            for name in self._matrix.companions.names
            if pypi or index or scope.companions is None or name in scope.companions
        ]
        for name in names:
            self._client.workers.soon(partial(self._client.page, self._client.addresses.main_page(name)))
        self._add("pypi_builds", pypi)
        self._add("index_wheels", index)
        on_pypi = {name: companions.from_pypi(name, scope.platforms, self._matrix, self._reader) for name in names}
        self._add("pypi_companions", {name: rows for name, rows in on_pypi.items() if rows})
        if scope.accelerators and not found.unreachable:
            variants = {*scope.variants, *(row["variant"] for row in index)}
            paired = self._matrix.extended(found.layer)
            on_index = {
                name: companions.from_index(name, variants, scope.platforms, paired, self._reader) for name in names
            }
            own = {name: rows for name, rows in on_index.items() if rows}
            self._add("index_companions", own)
        days = [row["released"] for row in _rows(found.layer) if "released" in row]
        self._add("date", max(days, default=None))
        found.findings += self._reader.findings
        return found

    def _add(self, table: str, rows: object) -> None:
        if rows:
            self._found.layer[table] = rows

    def _has_gained(self, listed: Listed, known: Collection[str]) -> bool:
        """A release's wheels are uploaded one by one, and those for a new Python can come weeks later."""
        wanted = self._scope.pythons
        return any(python not in known and (wanted is None or python in wanted) for python in listed.pythons)

    def _pypi_builds(self) -> list[dict[str, Any]]:
        def is_new(each: Listed) -> bool:
            known = self._matrix.on_pypi.get(each.version)
            wheel = known["wheels"].get(each.platform.value) if known else None
            return wheel is None or self._has_gained(each, expand_pythons(wheel["python"]))

        # The ranking needs to know linux-64's variant on every platform.
        platforms = {*self._scope.platforms, Platform.LINUX}
        listed = listing.on_main_index(
            self._client, "torch", lambda version: version >= self._since and self._scope.releases(version)
        )
        rows: dict[Version, dict[str, Any]] = {}
        for each, wheel in self._read(
            [each for each in listed if each.platform in platforms and each.pythons and is_new(each)]
        ):
            row = rows.setdefault(each.version, {"torch": str(each.version), **each.dated, "evidence": "wheel"})
            known = self._matrix.on_pypi.get(each.version)
            row.setdefault("wheels", dict(known["wheels"]) if known else {})[each.platform.value] = wheel
        return list(rows.values())

    def _index_wheels(self, pypi: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
        matrix, scope = self._matrix, self._scope

        def wanted(version: Version) -> bool:
            return version > matrix.listed_to and scope.releases(version)

        def serves(variant: str) -> bool:
            kind = accelerator_of(variant)
            return kind in scope.accelerators or (kind is Accelerator.CPU and Accelerator.MPS in scope.accelerators)

        def is_new(each: Listed) -> bool:
            builds = matrix.builds_of(each.version, each.platform)
            known = [build for build in builds if (build.source, build.variant) == (Source.PYTORCH, each.variant)]
            # A team's build lies in a folder of its own, and the official one says nothing of it.
            return not known or (known[0].folder == each.variant and self._has_gained(each, known[0].pythons))

        try:
            listed = listing.on_whole_index(self._client, wanted)
        except Unreachable as failure:
            # Only here: once the index has listed a build, failing to read it must not pass for its absence.
            self._found.unreachable = failure
            return []
        if listed is None:
            on_pypi = (wheel["variant"] for row in pypi for wheel in row["wheels"].values())
            folders = set(filter(serves, {*likely_variants(matrix), *scope.variants, *on_pypi}))
            listed = list(listing.in_folders(self._client, "torch", folders, wanted))
        self._found.index_has_torch = bool(listed)
        listed = [each for each in listed if each.platform in scope.platforms and serves(each.variant or "cpu")]
        rows: dict[tuple[str, str], dict[str, Any]] = {}
        known = {(row["torch"], row["variant"]): row["wheels"] for row in matrix.document["index_wheels"]}
        for each, wheel in self._read([each for each in listed if each.pythons and is_new(each)]):
            key = str(each.version), wheel["variant"]
            row = {"torch": key[0], "variant": key[1], "evidence": "wheel", "wheels": dict(known.get(key, {}))}
            rows.setdefault(key, row)["wheels"][each.platform.value] = wheel
        return list(rows.values())

    def _read(self, builds: Sequence[Listed]) -> Iterator[tuple[Listed, WheelRow]]:
        reader = self._reader
        reader.soon(each.files[0] for each in builds)
        for each in builds:
            # On PyTorch's index the folder names the build, so a wheel that cannot be read still counts.
            file = each.files[0]
            wheel = reader.read(file) if each.variant else reader.needed(file)
            said = wheel.variant if wheel else None
            if each.variant and said not in (None, each.variant):
                reader.pass_over(file, f"it lies in the folder {each.variant}, and says that it is a {said} build")
            elif variant := each.variant or said:
                yield each, wheel_row(variant, each.platform, each.pythons, each.glibc, wheel)
            elif wheel:
                reader.pass_over(file, "it does not say its variant")


def _rows(layer: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield from layer.get("pypi_builds", ())
    for rows in layer.get("pypi_companions", {}).values():
        yield from rows
