"""A file's lines against what torch pins, what its known issues limit, and what cannot stand together."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from resolver.build import Build, Source
from resolver.compat.libraries import get_pins
from resolver.compat.packages import judge_package, judge_together
from resolver.compat.violations import AMONG_LIBRARIES, Fault, Violation
from resolver.environment import Environment, Package
from resolver.findings import Finding, Severity, note, warning
from resolver.matrix.check_data import load_check_data
from resolver.ranges import split_requirement
from resolver.readers.declared import DeclaredRequirement
from resolver.simulation.grading import make_problem
from resolver.simulation.packages import make_environment
from resolver.simulation.problem import Problem, edit_line_end, edit_version, make_problem_at
from resolver.simulation.scenario import Scenario
from resolver.simulation.torch_candidates import TorchCandidates
from resolver.versions import Python

if TYPE_CHECKING:
    from resolver.matrix.schema.check import ConstrainedRow


def check_pins(scenario: Scenario, candidates: TorchCandidates) -> Iterator[Problem]:
    """Report the lines that rule out a library which torch pins, unless the file allows a torch that they suit."""
    build, step = candidates.settled, candidates.step
    if build is None or scenario.declared.is_generated or step.no_deps or "*" in step.overridden:
        return
    lines = [
        requirement
        for requirement in step.requirements
        if requirement.name in get_pins(build) and requirement.name not in step.overridden
    ]
    clashes = _list_clashes(scenario, build, lines)
    if not clashes:
        yield from _note_unknown_pins(scenario, candidates, build)
        return
    clashing = [line for line, _ in clashes]
    other = next((build for build in candidates.builds if not _list_clashes(scenario, build, clashing)), None)
    if other and other.pins:
        return
    if step.solved and (meant := _find_intended_build(scenario, build, clashing)):
        message = (
            f"the pins of the CUDA libraries are those of torch {meant}, "
            f"and `{candidates.requirement.text}` takes {build}"
        )
        hint = f"Name the {meant.variant} index, or compile again."
        yield make_problem_at(candidates.requirement.place, warning(Fault.TORCH_PIN.value, message, hint))
        return
    for line, violation in clashes:
        is_sure, edit = violation.is_sure and other is None, None
        if is_sure and line.exact and re.fullmatch(r"==[\w.]+", violation.required):
            edit = edit_version(line, line.exact, violation.required.removeprefix("=="))
        message = f"torch {build} requires {line.name}{violation.required}, which `{line.text}` rules out"
        if problem := make_problem(violation, message, is_sure, edit):
            yield problem


def check_together(scenario: Scenario, candidates: TorchCandidates) -> Iterator[Problem]:
    """Report the first case of each fault that lies between the CUDA libraries installed with torch."""
    if scenario.declared.is_generated:
        return
    seen = set()
    for violation in judge_together(make_environment(scenario, candidates.step, candidates), scenario.matrix):
        if violation.fault in AMONG_LIBRARIES and violation.fault not in seen and violation.package.place:
            seen.add(violation.fault)
            # Their own hints speak of a spec's keys.
            hint = f"Remove {violation.package.name}, or what needs it."
            if problem := make_problem(violation._replace(hint=hint)):
                yield problem


def check_issue_limits(scenario: Scenario, candidates: TorchCandidates) -> Iterator[Problem]:
    """Report where a file does not keep to the limits that `lock` would add for known issues."""
    build = candidates.likeliest
    if build is None or scenario.declared.is_generated:
        return
    everything = tuple(map(Package, scenario.names))
    environment = make_environment(scenario, candidates.step, candidates)._replace(packages=everything)
    limits = (limit for issue in scenario.matrix.list_issues(build) for limit in issue.get("constraints", ()))
    for name in dict.fromkeys(split_requirement(limit)[0] for limit in limits):
        asked = _find_deciding_lines(scenario, name)
        violation = _find_violation(Fault.ISSUE_LIMIT, name, asked, environment, scenario)
        if violation and (problem := _grade_limit(scenario, candidates, asked, violation)):
            yield problem


def _find_violation(
    fault: Fault, name: str, asked: Sequence[DeclaredRequirement], environment: Environment, scenario: Scenario
) -> Violation | None:
    if any(requirement.opaque for requirement in asked):
        return None
    package = Package(
        name, ranges=tuple(requirement.versions for requirement in asked), place=asked[0].place if asked else None
    )
    return next(
        (violation for violation in judge_package(package, environment, scenario.matrix) if violation.fault is fault),
        None,
    )


def _list_clashes(
    scenario: Scenario, build: Build, lines: Sequence[DeclaredRequirement]
) -> list[tuple[DeclaredRequirement, Violation]]:
    environment = Environment.from_build(
        build, scenario.make_target(build), overridden=scenario.stated_target.overridden
    )
    found = [(line, _find_violation(Fault.TORCH_PIN, line.name, [line], environment, scenario)) for line in lines]
    return [(line, violation) for line, violation in found if violation and violation.is_universal]


def _note_unknown_pins(scenario: Scenario, candidates: TorchCandidates, build: Build) -> Iterator[Problem]:
    are_pins_partial = build.cuda and build.pins != () and build.facts.get("pins") != "wheel"
    if not are_pins_partial or not scenario.platform.is_linux or candidates.step.solved:
        return
    for line in candidates.step.requirements:
        if line.exact and re.match(r"nvidia-.*-cu", line.name) and line.name not in get_pins(build):
            yield make_problem_at(
                line.place, note("not-checked", f"what torch {build} requires of {line.name} is unknown, not checked")
            )
            return


def _find_intended_build(scenario: Scenario, build: Build, clashes: Sequence[DeclaredRequirement]) -> Build | None:
    """Return the variant that a compiled file's CUDA runtime shows, where its index line was dropped."""
    runtime = (
        next((requirement.exact for requirement in clashes if requirement.name.startswith("nvidia-cuda-runtime")), None)
        or ""
    )
    builds = scenario.matrix.list_release_builds(build.torch, scenario.platform) if build.source is Source.PYPI else []
    return next(
        (
            other_build
            for other_build in builds
            if other_build.cuda != build.cuda and runtime.startswith(f"{other_build.cuda}.")
        ),
        None,
    )


def _find_deciding_lines(scenario: Scenario, name: str) -> list[DeclaredRequirement]:
    """Return one step's lines for a package. A later line with no version leaves an installed release alone."""
    deciding: list[DeclaredRequirement] = []
    for step in scenario.steps:
        lines = [requirement for requirement in step.requirements if requirement.name == name]
        if not deciding or any(requirement.versions or requirement.opaque for requirement in lines):
            deciding = lines
    return deciding


def _grade_limit(
    scenario: Scenario, candidates: TorchCandidates, asked: Sequence[DeclaredRequirement], violation: Violation
) -> Problem | None:
    name, limit = violation.package.name, violation.required
    row = next((row for row in load_check_data()["constrained"] if row["package"] == name), None)
    if row and not _can_strike(row, scenario, candidates):
        return None
    if violation.is_universal:
        return make_problem(violation, f"`{asked[0].text}` {violation.reason}", candidates.is_pinned)
    if row is None or "open" not in row or candidates.step.solved:
        return None
    is_installed = not scenario.names.isdisjoint((name, *row.get("brought_by", ())))
    may_be_inherited = bool(scenario.image and scenario.image.brings_torch) or not scenario.declared.complete
    if not is_installed or may_be_inherited:
        return None
    message = f"nothing here keeps to {name}{limit}, and the newest {name} {violation.reason}"
    finding = Finding(Severity(row["open"]), Fault.ISSUE_LIMIT.value, message, f"Add `{name}{limit}`.")
    edit = edit_line_end(asked[0], limit) if len(asked) == 1 and not asked[0].versions else None
    return make_problem_at(asked[0].place if asked else candidates.requirement.place, finding, edit)


def _can_strike(row: ConstrainedRow, scenario: Scenario, candidates: TorchCandidates) -> bool:
    """Return whether a release beyond the limit exists for the platform, and for a Python that the file allows."""
    if scenario.platform not in row.get("platforms", [scenario.platform]):
        return False
    first = Python.parse(row.get("first_python", "3.0")).minor
    offered = candidates.likeliest.pythons if candidates.likeliest else ()
    return any(Python.parse(series).minor >= first for series in scenario.pythons if series in offered)
