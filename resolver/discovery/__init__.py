"""Finding what the matrix lacks on the indexes, as rows to lay over it. `lock` and `matrix update` both use this."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from packaging.version import Version

from resolver.build import Source, get_accelerator
from resolver.discovery import companions, listing
from resolver.discovery.folders import list_likely_variants
from resolver.discovery.listing import ListedBuild
from resolver.discovery.rows import make_wheel_row
from resolver.discovery.wheel_reader import WheelReader
from resolver.findings import Finding
from resolver.matrix.builds import Matrix
from resolver.matrix.rows import expand_pythons
from resolver.net.http import Unreachable
from resolver.target import Accelerator, Platform

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import WheelRow


@dataclass(frozen=True)
class Scope:
    """Which releases and builds to look for. By default, that is all of them."""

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


def discover(matrix: Matrix, reader: WheelReader, scope: Scope) -> Discovery:
    return _Search(matrix, reader, scope).run()


class _Search:
    def __init__(self, matrix: Matrix, reader: WheelReader, scope: Scope) -> None:
        self._matrix, self._reader, self._client, self._scope = matrix, reader, reader.client, scope
        self._since = Version(matrix.document["pypi_since"]["torch"])
        self._found = Discovery()

    def run(self) -> Discovery:
        scope, found = self._scope, self._found
        if scope.accelerators:
            self._client.workers.submit(lambda: listing.list_whole_index(self._client, lambda _: False))
        pypi = self._find_pypi_builds()
        index = self._find_index_wheels(pypi) if scope.accelerators else []
        names = [
            name
            for name in self._matrix.companions.names
            if pypi or index or scope.companions is None or name in scope.companions
        ]
        for name in names:
            self._client.workers.submit(partial(self._client.fetch_page, self._client.addresses.locate_main_page(name)))
        self._add("pypi_builds", pypi)
        self._add("index_wheels", index)
        on_pypi = {name: companions.find_on_pypi(name, scope.platforms, self._matrix, self._reader) for name in names}
        self._add("pypi_companions", {name: rows for name, rows in on_pypi.items() if rows})
        if scope.accelerators and not found.unreachable:
            variants = {*scope.variants, *(row["variant"] for row in index)}
            paired = self._matrix.with_layer(found.layer)
            on_index = {
                name: companions.find_on_index(name, variants, scope.platforms, paired, self._reader) for name in names
            }
            own = {name: rows for name, rows in on_index.items() if rows}
            self._add("index_companions", own)
        days = [row["released"] for row in _list_rows(found.layer) if "released" in row]
        self._add("date", max(days, default=None))
        found.findings += self._reader.findings
        return found

    def _add(self, table: str, rows: object) -> None:
        if rows:
            self._found.layer[table] = rows

    def _has_gained(self, listed: ListedBuild, known: Collection[str]) -> bool:
        """Return whether a known release has new wheels. Those for a new Python can come weeks after the rest."""
        wanted = self._scope.pythons
        return any(python not in known and (wanted is None or python in wanted) for python in listed.pythons)

    def _find_pypi_builds(self) -> list[dict[str, Any]]:
        def is_new(listed: ListedBuild) -> bool:
            known = self._matrix.on_pypi.get(listed.version)
            wheel = known["wheels"].get(listed.platform.value) if known else None
            return wheel is None or self._has_gained(listed, expand_pythons(wheel["python"]))

        # The ranking needs to know linux-64's variant on every platform.
        platforms = {*self._scope.platforms, Platform.LINUX}
        listed = listing.list_main_index(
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

    def _find_index_wheels(self, pypi: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
        matrix, scope = self._matrix, self._scope

        def wanted(version: Version) -> bool:
            return version > matrix.listed_to and scope.releases(version)

        def serves(variant: str) -> bool:
            kind = get_accelerator(variant)
            return kind in scope.accelerators or (kind is Accelerator.CPU and Accelerator.MPS in scope.accelerators)

        def is_new(listed: ListedBuild) -> bool:
            builds = matrix.list_release_builds(listed.version, listed.platform)
            known = [build for build in builds if (build.source, build.variant) == (Source.PYTORCH, listed.variant)]
            # A team's build lies in a folder of its own, and the official one says nothing of it.
            return not known or (known[0].folder == listed.variant and self._has_gained(listed, known[0].pythons))

        try:
            listed = listing.list_whole_index(self._client, wanted)
        except Unreachable as failure:
            # Only here: once the index has listed a build, failing to read it must not pass for its absence.
            self._found.unreachable = failure
            return []
        if listed is None:
            on_pypi = (wheel["variant"] for row in pypi for wheel in row["wheels"].values())
            folders = set(filter(serves, {*list_likely_variants(matrix), *scope.variants, *on_pypi}))
            listed = list(listing.list_folders(self._client, "torch", folders, wanted))
        self._found.index_has_torch = bool(listed)
        listed = [each for each in listed if each.platform in scope.platforms and serves(each.variant or "cpu")]
        rows: dict[tuple[str, str], dict[str, Any]] = {}
        known = {(row["torch"], row["variant"]): row["wheels"] for row in matrix.document["index_wheels"]}
        for each, wheel in self._read([each for each in listed if each.pythons and is_new(each)]):
            key = str(each.version), wheel["variant"]
            row = {"torch": key[0], "variant": key[1], "evidence": "wheel", "wheels": dict(known.get(key, {}))}
            rows.setdefault(key, row)["wheels"][each.platform.value] = wheel
        return list(rows.values())

    def _read(self, builds: Sequence[ListedBuild]) -> Iterator[tuple[ListedBuild, WheelRow]]:
        reader = self._reader
        reader.prefetch(listed.files[0] for listed in builds)
        for listed in builds:
            # On PyTorch's index the folder names the build, so a wheel that cannot be read still counts.
            file = listed.files[0]
            wheel = reader.read(file) if listed.variant else reader.read_required(file)
            said = wheel.variant if wheel else None
            if listed.variant and said not in (None, listed.variant):
                reader.pass_over(file, f"it lies in the folder {listed.variant}, and says that it is a {said} build")
            elif variant := listed.variant or said:
                yield listed, make_wheel_row(variant, listed.platform, listed.pythons, listed.glibc, wheel)
            elif wheel:
                reader.pass_over(file, "it does not say its variant")


def _list_rows(layer: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield from layer.get("pypi_builds", ())
    for rows in layer.get("pypi_companions", {}).values():
        yield from rows
