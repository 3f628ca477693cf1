"""What the releases of a compiled package need, read from their wheels for Linux x86_64."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from functools import cache, partial
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import ZipFile

from packaging.requirements import Requirement
from packaging.version import Version

from resolver.binaries.library import Library, find_cxx11_abi, read_library, read_named_libraries
from resolver.binaries.loading import Loaded, follow_needs
from resolver.matrix.schema.binaries import BinaryRow, CompiledRow, KernelsRow
from resolver.net.http import read_chunks, report_unexpected
from surveys.bisection import fill_by_bisection
from surveys.needs import write_torch_ranges
from surveys.releases import (
    SINCE,
    Release,
    find_current,
    get_torch_day,
    list_recent_releases,
    list_torch_builds,
    open_client,
)
from surveys.sandbox import Sandbox

_ROW_KEYS = ("first", "last", "read", "missing")


@dataclass
class Facts:
    """A row less its releases."""

    fields: dict[str, Any]
    #: Which symbol stands for the missing ones does not tell two rows apart.
    missing: str = field(default="", compare=False)


class BinarySurvey:
    def __init__(self, settings: Mapping[str, Any], sandbox: Sandbox) -> None:
        self._settings, self._sandbox = settings, sandbox
        self._read_exports = cache(self._install_and_read_exports)

    def survey(self, name: str, earlier: Sequence[BinaryRow]) -> CompiledRow:
        """Read a release of each half year, and bisect between those that differ. `earlier` are not read again."""
        releases = list_recent_releases(name)
        read = {
            version: Facts({key: value for key, value in row.items() if key not in _ROW_KEYS}, row.get("missing", ""))
            for row in earlier
            for version in row["read"]
        }

        def measure(index: int, *_: Facts) -> Facts:
            version = str(releases[index].version)
            if version not in read:
                read[version] = self._read_release(name, releases[index])
                print(name, version, read[version].fields, flush=True)
            return read[version]

        days = [date(year, month, 1) for year in range(SINCE.year, date.today().year + 1) for month in (1, 7)]
        seeds = {len(releases) - 1, *(find_current(releases, day) for day in days)}
        seeds |= {index for index, release in enumerate(releases) if str(release.version) in read}
        found = fill_by_bisection({index: measure(index) for index in sorted(seeds)}, measure)
        rows: list[Any] = []
        for facts, run in groupby(found, key=found.__getitem__):
            versions = [str(releases[index].version) for index in run]
            row = {"first": versions[0], "last": versions[-1], "read": [each for each in versions if each in read]}
            rows.append(row | facts.fields | ({"missing": facts.missing} if facts.missing else {}))
        return CompiledRow(rows=rows)

    def _read_release(self, name: str, release: Release) -> Facts:
        settings = self._settings["packages"][name]
        with _download(release) as (wheel, folder):
            extract = cache(lambda member: Path(wheel.extract(member, folder)))
            members = {PurePosixPath(member).name: member for member in wheel.namelist()}
            mains = [extract(member) for member in wheel.namelist() if re.fullmatch(settings["main"], member)]
            loaded = follow_needs(mains, lambda needed: extract(members[needed]) if needed in members else None)
            facts: dict[str, Any] = {
                "uses_torch": any(re.match(r"lib(torch|c10)", needed) for needed in loaded.outside),
                "links": self._list_links(loaded, settings),
                "executable_stack": loaded.executable_stack,
                "kernels": [] if settings.get("kernels") == "optional" else _list_kernels(mains, loaded, settings),
            }
            for member in filter(partial(re.fullmatch, settings.get("secondary", "")), wheel.namelist()):
                facts["kernels"].append({**_describe_kernels(read_library(extract(member))), "secondary": True})
            symbols = loaded.list_torch_needs()
        if symbols and not _pins_torch(release):
            facts |= self._match_torch(symbols, release)
        facts = {key: value for key, value in facts.items() if value}
        if (abi := find_cxx11_abi(symbols)) is not None:
            facts["cxx11_abi"] = abi
        return Facts(facts, facts.pop("missing", ""))

    def _list_links(self, loaded: Loaded, settings: Mapping[str, Any]) -> list[str]:
        """Return NVIDIA's libraries that it needs and does not hold. One that takes torch's CUDA has no fixed ones."""
        if "for_cuda" in settings:
            return []
        names = set(loaded.outside)
        if "opens" in settings:
            named = {name for path in loaded.libraries for name in read_named_libraries(path)}
            names |= set(filter(partial(re.fullmatch, settings["opens"]), named))
        # A renamed cuDNN is a stub, which opens the real one's parts by their own names.
        stubs = (re.match(r"(libcudnn)-\w+(\.so\.[0-9]+)", path.name) for path in loaded.libraries)
        names |= {stub[1] + stub[2] for stub in stubs if stub}
        return sorted(name for name in names if re.match(self._settings["nvidia"], name))

    def _match_torch(self, symbols: frozenset[str], release: Release) -> dict[str, str]:
        builds = list_torch_builds()
        missing = [symbols - self._read_exports(build.torch) for build in builds]
        fitting = [index for index, lacked in enumerate(missing) if not lacked]
        if len(fitting) == len(builds):
            return {}
        nearest = min(filter(None, missing), key=len)
        torches = [build.torch for build in builds]
        if not fitting:
            # It was built for a release that was not read, which cannot be later than the wheel.
            fitting = [index for index, build in enumerate(builds) if get_torch_day(build) <= release.day]
            fitting += [len(fitting)] if fitting and len(fitting) < len(builds) else []
        return {
            "torch": write_torch_ranges(fitting, torches) or f"<{torches[0].major}",
            "missing": min(nearest, key=len),
        }

    def _install_and_read_exports(self, torch: Version) -> frozenset[str]:
        self._sandbox.install(f"torch=={torch}")
        libraries = {path.name: path for path in self._sandbox.prefix.glob("lib/*/site-packages/torch/lib/*")}
        return follow_needs([libraries["libtorch_python.so"]], libraries.get).read_torch_exports()


@contextmanager
def _download(release: Release) -> Iterator[tuple[ZipFile, Path]]:
    """Give a wheel and a folder to unpack it in, and delete both afterwards."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / release.wheel.filename

        def save(response: Any) -> None:
            if response.status_code != 200:
                raise report_unexpected(response)
            with path.open("wb") as file:
                file.writelines(read_chunks(response))

        open_client().http.request(release.wheel.url, save, {"Accept-Encoding": "identity"})
        with ZipFile(path) as wheel:
            yield wheel, Path(folder)


def _pins_torch(release: Release) -> bool:
    needs = map(Requirement, open_client().fetch_metadata(release.wheel).requires)
    return any(
        need.name == "torch" and "==" in str(need.specifier) and "extra" not in str(need.marker) for need in needs
    )


def _list_kernels(mains: Sequence[Path], loaded: Loaded, settings: Mapping[str, Any]) -> list[KernelsRow]:
    """Return the GPU code of the library with the most of it, or of each CUDA release's library."""
    if "for_cuda" not in settings:
        largest = max(loaded.libraries.values(), key=lambda library: len(library.fatbins), default=None)
        return [_describe_kernels(largest)] if largest and largest.archs else []
    rows: dict[tuple[str, ...], KernelsRow] = {}
    for path in sorted(mains):
        if cuda := re.search(settings["for_cuda"], path.name):
            row = rows.setdefault(loaded.libraries[path].archs, _describe_kernels(loaded.libraries[path]))
            row.setdefault("for_cuda", []).append(f"{cuda[1]}.{cuda[2]}")
            # Each library's PTX is as new as the torch that it serves.
            row.pop("ptx", None)
    return list(rows.values())


def _describe_kernels(library: Library) -> KernelsRow:
    row = KernelsRow(archs=list(library.archs))
    if library.ptx_isa:
        row["ptx"] = library.ptx_isa
    return row
