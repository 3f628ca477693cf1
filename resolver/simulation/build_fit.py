"""The verdicts of `judge` on the builds that a file could install, as one answer."""

from __future__ import annotations

import re
from collections.abc import Iterator

from resolver.build import Build, Source
from resolver.compat import known_issues
from resolver.compat.rules import judge
from resolver.findings import Finding, Severity, errors, warning
from resolver.matrix.check_data import facts
from resolver.ranges import allows
from resolver.readers.declared import members
from resolver.simulation.index_urls import TORCH_INDEX
from resolver.simulation.problem import Problem
from resolver.simulation.scenario import Scene
from resolver.simulation.torch_candidates import Supply
from resolver.target import Platform

#: These do not come from the GPU or the driver.
_OF_SYSTEM = ("python", "glibc", "platform")


def check(scene: Scene, supply: Supply) -> Iterator[Problem]:
    """All fail is an error; some fail is a warning."""
    likeliest = supply.likeliest
    if likeliest is None:
        yield from _too_old(scene, supply)
        return
    findings = _judged(scene, likeliest)
    is_sure = not supply.is_guess
    if faults := errors(findings):
        if sound := next((build for build in supply.builds if not errors(_judged(scene, build))), None):
            is_sure = False
            hint = (
                f"`{supply.wanted.text}` is likeliest to take that build. It also allows {sound}, which fits: pin that."
            )
        else:
            hint = _way_out(scene, likeliest)
        findings = [faults[0]._replace(hint=faults[0].hint or hint), *faults[1:]]
        # A release newer than the matrix may have this Python.
        if (
            faults[0].code == "python"
            and allows(supply.wanted.versions, "999")
            and scene.pythons[0] not in _newest_pythons(scene)
        ):
            is_sure = False
    elif other := next((each for each in _others(scene, supply, likeliest) if errors(_judged(scene, each))), None):
        fault = errors(_judged(scene, other))[0]
        hint = f"`{supply.wanted.text}` allows that build too. Narrow it, for example to {likeliest}, which fits."
        findings.append(fault._replace(severity=Severity.WARNING, hint=hint))
    for finding in findings:
        placed = _with_origin(finding, likeliest).at(*supply.wanted.place)
        problem = Problem(
            placed, of_hardware=finding.code not in _OF_SYSTEM and bool(scene.aim.gpus or scene.aim.driver)
        )
        yield problem if is_sure else problem.softened()


def _too_old(scene: Scene, supply: Supply) -> Iterator[Problem]:
    """A torch from before the matrix has no CUDA as new as the newest of the matrix's first release."""
    first, possible = scene.matrix.releases[0], members([supply.wanted]) if scene.wants_gpu else []
    if not possible or possible[-1] >= first:
        return
    newest = max(build.cuda for build in scene.matrix.builds_of(first, Platform.LINUX) if build.cuda)
    for gpu, generation in scene.matrix.hardware.of(scene.target()).items():
        if generation.first_cuda >= newest:
            message = f"`{supply.wanted.text}` is older than CUDA {generation.first_cuda}, the first to know {gpu}"
            yield Problem(
                warning("gpu-cuda", message, "Take a later torch.").at(*supply.wanted.place), of_hardware=True
            )


def _judged(scene: Scene, build: Build) -> list[Finding]:
    allowed = (*scene.aim.allow, *_spared(scene, build))
    return known_issues.drop_notes(judge(build, scene.target(build), scene.matrix, allowed, scene.names).findings)


def _spared(scene: Scene, build: Build) -> Iterator[str]:
    """The known issues of a package that the file keeps clear of: by its versions, or by taking conda's build."""
    for row in facts()["spared"]:
        asked = scene.find_lines(row["package"], conda=False)
        is_kept = all(allows(row["versions"], each) for each in members(asked, row["versions"]))
        if not asked or (is_kept and allows(row["torch"], build.torch)):
            yield row["issue"]


def _others(scene: Scene, supply: Supply, likeliest: Build) -> Iterator[Build]:
    """The rest of the likeliest release, and the oldest release where the file itself sets a floor."""
    if scene.aim.gpus or scene.aim.driver:
        yield from supply.of(likeliest.torch)[1:]
        if re.search("[>~=]", supply.wanted.versions.replace("<=", "").replace("!=", "")):
            yield from next(filter(None, map(supply.of, reversed(supply.releases))))


def _newest_pythons(scene: Scene) -> set[str]:
    """Every Python up to the newest that torch has."""
    builds = scene.matrix.builds_of(scene.matrix.releases[-1], Platform.LINUX)
    newest = max(int(series[2:].rstrip("t")) for build in builds for series in build.pythons)
    return {f"3.{minor}" for minor in range(newest + 1)}


def _with_origin(finding: Finding, build: Build) -> Finding:
    """A file with no label does not show why its torch is this build."""
    name = f"torch {build}"
    if build.source is Source.PYPI and finding.severity is Severity.ERROR and finding.message.startswith(f"{name} "):
        return finding._replace(message=finding.message.replace(name, f"{name}, PyPI's build for {build.platform},", 1))
    return finding


def _way_out(scene: Scene, build: Build) -> str:
    """The nearest build that fits: of this release, else a later one, else an earlier one."""
    matrix = scene.matrix
    later = [release for release in matrix.releases if release >= build.torch]
    for release in (*later, *reversed(matrix.releases[: -len(later) or None])):
        if build.source.is_conda:
            builds = matrix.conda.builds(scene.platform, build.source, release)
        else:
            builds = [each for each in matrix.builds_of(release, scene.platform) if each.source is Source.PYTORCH]
        judged = [
            (each, _judged(scene, each)) for each in builds if scene.wants_gpu or each.accelerator is build.accelerator
        ]
        fitting = [
            (len(findings), each) for each, findings in judged if not errors(findings) and not _is_doubted(findings)
        ]
        if fitting:
            found = min(reversed(fitting), key=lambda pair: pair[0])[1]
            if found.source.is_conda:
                return f"pytorch {found.torch}" + (f" with CUDA {found.cuda} fits." if found.cuda else " fits.")
            if (not found.cuda and found.wheel_variant == "cpu") or not (scene.aim.gpus or scene.aim.driver):
                return f"torch {found.torch} fits."
            return f"`torch=={found}` fits, with `--extra-index-url {TORCH_INDEX}/{found.folder}`."
    return ""


def _is_doubted(findings: list[Finding]) -> bool:
    return any(finding.code in ("ptx-only", "unknown-archs") for finding in findings)
