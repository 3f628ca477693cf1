"""What an update adds to a matrix, and what it leaves for a person to add."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from packaging.version import Version

from resolver.build import Build
from resolver.findings import Finding, note, warning
from resolver.matrix.builds import Matrix
from resolver.matrix.rows import compress_pythons
from resolver.target import Platform

_COMPARED = ("pythons", "archs", "cudnn", "glibc", "cxx11_abi", "pins")


@dataclass(frozen=True)
class MatrixDifference:
    added: tuple[Build, ...]
    #: Each as it is now, with the facts that changed.
    changed: tuple[tuple[Build, tuple[str, ...]], ...]
    removed: tuple[Build, ...]
    #: Each new release: its name, its version, and the torch that it loads beside, if that is known.
    companions: tuple[tuple[str, Version, str | None], ...]

    def format_lines(self) -> Iterator[str]:
        yield from (f"+ {_name_build(build)}: {_format_facts(build)}" for build in self.added)
        yield from (
            f"~ {_name_build(build)}: {', '.join(facts)} changed; {_format_facts(build)}"
            for build, facts in self.changed
        )
        yield from (f"- {_name_build(build)}" for build in self.removed)
        for name, version, torch in self.companions:
            yield f"+ {name} {version}: " + (f"for torch{torch}" if torch else "its torch is unknown")

    def list_findings(self, matrix: Matrix) -> Iterator[Finding]:
        for cuda in sorted(
            {build.cuda for build in self.added if build.cuda and not matrix.hardware.knows(build.cuda)}
        ):
            if matrix.hardware.knows_family(cuda):
                yield note("unknown-cuda", f"`toolkits` lacks CUDA {cuda}, so it takes its family's driver floor")
            else:
                yield warning("unknown-cuda", f"`driver_floors` lacks CUDA {cuda.major}, so its driver is unknown")
        for name, version, torch in self.companions:
            if torch is None:
                message = f"{name} {version} names no torch, so it is not offered until `companions` pairs it"
                yield warning("unpaired", message)

    def to_json(self) -> dict[str, Any]:
        return {
            "builds": [build.to_json() for build in self.added],
            "changed": [{**build.to_json(), "changed": list(facts)} for build, facts in self.changed],
            "removed": [build.to_json() for build in self.removed],
            "companions": [{"name": name, "version": str(at), "torch": torch} for name, at, torch in self.companions],
        }


def compare_matrices(old: Matrix, new: Matrix) -> MatrixDifference:
    before, after = _index_builds(old), _index_builds(new)
    changed = []
    for key, build in after.items():
        if key in before:
            facts = tuple(fact for fact in _COMPARED if getattr(build, fact) != getattr(before[key], fact))
            changed.append((build, facts))
    had = _index_companions(old)
    return MatrixDifference(
        added=tuple(build for key, build in after.items() if key not in before),
        changed=tuple(each for each in changed if each[1]),
        removed=tuple(build for key, build in before.items() if key not in after),
        companions=tuple((*key, torch) for key, torch in sorted(_index_companions(new).items()) if key not in had),
    )


def _index_builds(matrix: Matrix) -> Mapping[tuple[str, ...], Build]:
    builds: list[Build] = []
    for release in matrix.releases:
        for platform in Platform:
            builds += matrix.list_release_builds(release, platform)
    return {(str(build), build.platform, build.source): build for build in builds}


def _index_companions(matrix: Matrix) -> dict[tuple[str, Version], str | None]:
    on_pypi = matrix.document["pypi_companions"]
    found: dict[tuple[str, Version], str | None] = {
        (name, Version(row["version"])): None for name, rows in on_pypi.items() for row in rows
    }
    companions = matrix.companions
    return found | {(name, at): torch for name in companions.names for at, torch, _ in companions.list_releases(name)}


def _name_build(build: Build) -> str:
    return f"torch {build} ({build.platform}, {build.source})"


def _format_facts(build: Build) -> str:
    parts = [f"Python {compress_pythons(build.pythons)}"]
    if build.toolkit:
        parts.append(" ".join(build.archs) if build.archs else "architectures unknown")
    return "; ".join([*parts, f"cuDNN {build.cudnn}"] if build.cudnn else parts)
