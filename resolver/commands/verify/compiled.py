"""Packages that are compiled against torch. One that is for another torch may import, and fail at a later call."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import unquote

from packaging.version import Version

from resolver.build import Build
from resolver.commands.verify.installed import Observed
from resolver.lock import Lock
from resolver.matrix.builds import Matrix
from resolver.matrix.extensions import labelled, load
from resolver.probe.results import Problem, Stage, error, judged, skipped, warning
from resolver.target import Target


def companions(versions: Mapping[str, Version], build: Build, matrix: Matrix) -> Stage:
    installed = {name: versions[name] for name in matrix.companions.names if name in versions}
    if not installed:
        return skipped("companions", "none is installed")
    if build.torch not in matrix.releases:
        return skipped("companions", f"the matrix does not know torch {build.torch}")
    return judged("companions", _listed(installed), _misfits(installed, build.torch, matrix))


def _misfits(installed: Mapping[str, Version], torch: Version, matrix: Matrix) -> Iterator[Problem]:
    beside = matrix.companions.beside
    for name, version in installed.items():
        release, fitting = Version(version.base_version), beside(torch)[name]
        if release in fitting:
            continue
        if any(release in beside(other)[name] for other in matrix.releases):
            hint = f"Install {name} {fitting[0]}." if fitting else f"No release of {name} serves this torch."
            yield error("wrong-companion", f"{name} {version} is not a release for torch {torch}", hint)
        else:
            yield warning("unknown-companion", f"the matrix does not know whether {name} {version} fits torch {torch}")


def extensions(observed: Observed, build: Build, targets: Sequence[Target], lock: Lock | None) -> Stage:
    """Those that the data knows, and any whose version names a torch."""
    known = load()
    installed = {
        name: each for name, each in observed.versions.items() if known.get(name) or labelled(each.local or "")
    }
    if not installed:
        return skipped("extensions", "none is installed")
    locked = {pin.name for pin in lock.packages} if lock else set()
    problems: list[Problem] = []
    for name, version in sorted(installed.items()):
        origin = unquote(observed.origins.get(name, ""))
        sure = [
            error(finding.code, finding.message, finding.hint)
            for target in targets or [Target(build.platform, ())]
            for finding in known.findings(name, version, build, target, origin)
        ]
        problems += dict.fromkeys(sure)
        may_be_pypis = not (sure or origin or name in locked or build.source.is_conda)
        if may_be_pypis and (why := known.needs(name, version, pypi=True).unmet(build)):
            problems.append(warning("extension-mismatch", f"if it came from PyPI, {name} {version} {why}"))
    return judged("extensions", _listed(installed), problems)


def _listed(versions: Mapping[str, Version]) -> str:
    return ", ".join(f"{name} {version}" for name, version in sorted(versions.items()))
