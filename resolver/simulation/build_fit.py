"""The verdicts on the builds that a file could install, as one answer."""

from __future__ import annotations

import re
from collections.abc import Iterator

from resolver.build import Build, Source
from resolver.compat import known_issues
from resolver.compat.rules import judge_build
from resolver.findings import Finding, Severity, select_errors, warning
from resolver.ranges import allows
from resolver.readers.declared import InstallStep, Purpose, Tool, sample_versions_of
from resolver.simulation.packages import list_asked_packages
from resolver.simulation.problem import Problem
from resolver.simulation.remedies import describe_remedy
from resolver.simulation.scenario import Scenario
from resolver.simulation.torch_candidates import TorchCandidates
from resolver.target import Platform

#: These do not come from the GPU or the driver.
_OF_SYSTEM = ("python", "glibc", "platform")


def check_builds(scenario: Scenario, candidates: TorchCandidates) -> Iterator[Problem]:
    """Yield an error if every possible build fails, and a warning if only some do."""
    likeliest = candidates.likeliest
    if likeliest is None:
        yield from _check_old_torch(scenario, candidates)
        return
    findings = _judge(scenario, likeliest)
    is_sure = not candidates.is_guess
    if faults := select_errors(findings):
        if sound := next((build for build in candidates.builds if not select_errors(_judge(scenario, build))), None):
            is_sure = False
            hint = (
                f"`{candidates.requirement.text}` is likeliest to take that build. "
                f"It also allows {sound}, which fits: pin that."
            )
        else:
            hint = _suggest_build(scenario, candidates.step, likeliest)
        findings = [faults[0]._replace(hint=faults[0].hint or hint), *faults[1:]]
        # A release newer than the matrix may have this Python.
        if (
            faults[0].code == "python"
            and allows(candidates.requirement.versions, "999")
            and scenario.pythons[0] not in _list_supported_pythons(scenario)
        ):
            is_sure = False
    elif other := next(
        (
            build
            for build in _list_other_builds(scenario, candidates, likeliest)
            if select_errors(_judge(scenario, build))
        ),
        None,
    ):
        fault = select_errors(_judge(scenario, other))[0]
        hint = (
            f"`{candidates.requirement.text}` allows that build too. Narrow it, for example to {likeliest}, which fits."
        )
        findings.append(fault._replace(severity=Severity.WARNING, hint=hint))
    for finding in findings:
        placed = _add_origin(finding, likeliest).at(*candidates.requirement.place)
        problem = Problem(
            placed,
            of_hardware=finding.code not in _OF_SYSTEM
            and bool(scenario.stated_target.gpus or scenario.stated_target.driver),
        )
        yield problem if is_sure else problem.soften()


def _check_old_torch(scenario: Scenario, candidates: TorchCandidates) -> Iterator[Problem]:
    """Warn of a torch from before the matrix, whose CUDA cannot be newer than that of the matrix's first release."""
    first, possible = (
        scenario.matrix.releases[0],
        sample_versions_of([candidates.requirement]) if scenario.wants_gpu else [],
    )
    if not possible or possible[-1] >= first:
        return
    newest = max(build.cuda for build in scenario.matrix.list_release_builds(first, Platform.LINUX) if build.cuda)
    for gpu, generation in scenario.matrix.hardware.get_generations(scenario.make_target()).items():
        if generation.first_cuda >= newest:
            message = (
                f"`{candidates.requirement.text}` is older than CUDA {generation.first_cuda}, the first to know {gpu}"
            )
            yield Problem(
                warning("gpu-cuda", message, "Take a later torch.").at(*candidates.requirement.place), of_hardware=True
            )


def _judge(scenario: Scenario, build: Build) -> list[Finding]:
    target, allow = scenario.make_target(build), scenario.stated_target.allow
    verdict = judge_build(build, target, scenario.matrix, allow, list_asked_packages(scenario))
    return known_issues.drop_notes(verdict.findings)


def _list_other_builds(scenario: Scenario, candidates: TorchCandidates, likeliest: Build) -> Iterator[Build]:
    """Yield the rest of the likeliest release, and the oldest release where the file itself sets a floor."""
    if scenario.stated_target.gpus or scenario.stated_target.driver:
        yield from candidates.list_builds(likeliest.torch)[1:]
        # A package's floor is there for its users, and a command takes the newest.
        is_list = candidates.step.tool is not Tool.PACKAGE and scenario.declared.purpose is Purpose.PART
        if is_list and re.search("[>~=]", candidates.requirement.versions.replace("<=", "").replace("!=", "")):
            yield from next(filter(None, map(candidates.list_builds, reversed(candidates.releases))))


def _list_supported_pythons(scenario: Scenario) -> set[str]:
    """Return every Python up to the newest that torch has."""
    builds = scenario.matrix.list_release_builds(scenario.matrix.releases[-1], Platform.LINUX)
    newest = max(int(series[2:].rstrip("t")) for build in builds for series in build.pythons)
    return {f"3.{minor}" for minor in range(newest + 1)}


def _add_origin(finding: Finding, build: Build) -> Finding:
    """Say that the build is PyPI's, since a file with no label does not show why its torch is this one."""
    name = f"torch {build}"
    if build.source is Source.PYPI and finding.severity is Severity.ERROR and finding.message.startswith(f"{name} "):
        return finding._replace(message=finding.message.replace(name, f"{name}, PyPI's build for {build.platform},", 1))
    return finding


def _suggest_build(scenario: Scenario, step: InstallStep, build: Build) -> str:
    """Name the nearest build that fits: of this release, else a later one, else an earlier one."""
    matrix = scenario.matrix
    later = [release for release in matrix.releases if release >= build.torch]
    for release in (*later, *reversed(matrix.releases[: -len(later) or None])):
        if build.source.is_conda:
            builds = matrix.conda.list_builds(scenario.platform, build.source, release)
        else:
            builds = [
                build
                for build in matrix.list_release_builds(release, scenario.platform)
                if build.source is Source.PYTORCH
            ]
        judged = [
            (other_build, _judge(scenario, other_build))
            for other_build in builds
            if scenario.wants_gpu or other_build.accelerator is build.accelerator
        ]
        fitting = [
            (len(findings), build)
            for build, findings in judged
            if not select_errors(findings) and not _is_doubted(findings)
        ]
        if fitting:
            found = min(reversed(fitting), key=lambda pair: pair[0])[1]
            is_any_variant = (not found.cuda and found.wheel_variant == "cpu") or not (
                scenario.stated_target.gpus or scenario.stated_target.driver
            )
            if is_any_variant and not found.source.is_conda:
                return f"torch {found.torch} fits."
            return describe_remedy(scenario, step, found)
    return ""


def _is_doubted(findings: list[Finding]) -> bool:
    return any(finding.code in ("ptx-only", "unknown-archs") for finding in findings)
