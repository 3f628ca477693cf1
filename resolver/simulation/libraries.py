"""A file's lines against what torch pins, what its known issues limit, and what cannot stand together."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from resolver.build import Build, Source
from resolver.compat.libraries import get_pins
from resolver.compat.packages import judge_package, judge_together
from resolver.compat.violations import Fault, Violation
from resolver.environment import Environment, Package
from resolver.findings import Finding, Severity, note, warning
from resolver.matrix.check_data import facts
from resolver.ranges import split_requirement
from resolver.readers.declared import Wanted
from resolver.simulation.grading import make_problem
from resolver.simulation.packages import make_environment
from resolver.simulation.problem import Problem, append, at, repin
from resolver.simulation.scenario import Scene
from resolver.simulation.torch_candidates import Supply
from resolver.versions import Python

if TYPE_CHECKING:
    from resolver.matrix.schema.check import Constrained


def check_pins(scene: Scene, supply: Supply) -> Iterator[Problem]:
    """Report the lines that rule out a library which torch pins, unless the file allows a torch that they suit."""
    build, step = supply.settled, supply.step
    if build is None or scene.environment.is_generated or step.no_deps or "*" in step.overridden:
        return
    lines = [each for each in step.wanted if each.name in get_pins(build) and each.name not in step.overridden]
    clashes = _list_clashes(scene, build, lines)
    if not clashes:
        yield from _note_unknown_pins(scene, supply, build)
        return
    clashing = [line for line, _ in clashes]
    other = next((each for each in supply.builds if not _list_clashes(scene, each, clashing)), None)
    if other and other.pins:
        return
    if step.solved and (meant := _meant(scene, build, clashing)):
        message = f"the pins of the CUDA libraries are those of torch {meant}, and `{supply.wanted.text}` takes {build}"
        hint = f"Name the {meant.variant} index, or compile again."
        yield at(supply.wanted.place, warning(Fault.TORCH_PIN.value, message, hint))
        return
    for line, violation in clashes:
        is_sure, edit = violation.is_sure and other is None, None
        if is_sure and line.exact and re.fullmatch(r"==[\w.]+", violation.required):
            edit = repin(line, line.exact, violation.required.removeprefix("=="))
        message = f"torch {build} requires {line.name}{violation.required}, which `{line.text}` rules out"
        if problem := make_problem(violation, message, is_sure, edit):
            yield problem


def check_together(scene: Scene, supply: Supply) -> Iterator[Problem]:
    """Report the first case of each fault that lies between the packages installed with torch."""
    if scene.environment.is_generated:
        return
    seen = set()
    for violation in judge_together(make_environment(scene, supply.step, supply), scene.matrix):
        if violation.fault not in seen and violation.package.place:
            seen.add(violation.fault)
            if problem := make_problem(violation._replace(hint=f"Remove {violation.package.name}, or what needs it.")):
                yield problem


def check_issue_limits(scene: Scene, supply: Supply) -> Iterator[Problem]:
    """Report where a file does not keep to the limits that `lock` would add for known issues."""
    build = supply.likeliest
    if build is None or scene.environment.is_generated:
        return
    everything = tuple(map(Package, scene.names))
    environment = make_environment(scene, supply.step, supply)._replace(packages=everything)
    limits = (limit for issue in scene.matrix.issues_of(build) for limit in issue.get("constraints", ()))
    for name in dict.fromkeys(split_requirement(limit)[0] for limit in limits):
        asked = _find_deciding_lines(scene, name)
        violation = _find_violation(Fault.ISSUE_LIMIT, name, asked, environment, scene)
        if violation and (problem := _grade_limit(scene, supply, asked, violation)):
            yield problem


def _find_violation(
    fault: Fault, name: str, asked: Sequence[Wanted], environment: Environment, scene: Scene
) -> Violation | None:
    if any(each.opaque for each in asked):
        return None
    package = Package(name, ranges=tuple(each.versions for each in asked), place=asked[0].place if asked else None)
    return next((each for each in judge_package(package, environment, scene.matrix) if each.fault is fault), None)


def _list_clashes(scene: Scene, build: Build, lines: Sequence[Wanted]) -> list[tuple[Wanted, Violation]]:
    environment = Environment.from_build(build, scene.target(build))
    found = [(line, _find_violation(Fault.TORCH_PIN, line.name, [line], environment, scene)) for line in lines]
    return [(line, violation) for line, violation in found if violation and violation.is_universal]


def _note_unknown_pins(scene: Scene, supply: Supply, build: Build) -> Iterator[Problem]:
    are_pins_partial = build.cuda and build.pins != () and build.facts.get("pins") != "wheel"
    if not are_pins_partial or not scene.platform.is_linux or supply.step.solved:
        return
    for line in supply.step.wanted:
        if line.exact and re.match(r"nvidia-.*-cu", line.name) and line.name not in get_pins(build):
            yield at(
                line.place, note("not-checked", f"what torch {build} requires of {line.name} is unknown, not checked")
            )
            return


def _meant(scene: Scene, build: Build, clashes: Sequence[Wanted]) -> Build | None:
    """A compiled file whose index line was dropped still shows its variant, by the CUDA runtime that it pins."""
    runtime = next((each.exact for each in clashes if each.name.startswith("nvidia-cuda-runtime")), None) or ""
    builds = scene.matrix.builds_of(build.torch, scene.platform) if build.source is Source.PYPI else []
    return next((each for each in builds if each.cuda != build.cuda and runtime.startswith(f"{each.cuda}.")), None)


def _find_deciding_lines(scene: Scene, name: str) -> list[Wanted]:
    """Return one step's lines for a package. A later line with no version leaves an installed release alone."""
    deciding: list[Wanted] = []
    for step in scene.steps:
        lines = [each for each in step.wanted if each.name == name]
        if not deciding or any(each.versions or each.opaque for each in lines):
            deciding = lines
    return deciding


def _grade_limit(scene: Scene, supply: Supply, asked: Sequence[Wanted], violation: Violation) -> Problem | None:
    name, limit = violation.package.name, violation.required
    row = next((row for row in facts()["constrained"] if row["package"] == name), None)
    if row and not _can_strike(row, scene, supply):
        return None
    if violation.is_universal:
        return make_problem(violation, f"`{asked[0].text}` {violation.reason}", supply.is_pinned)
    if row is None or "open" not in row or supply.step.solved:
        return None
    is_installed = not scene.names.isdisjoint((name, *row.get("brought_by", ())))
    may_be_inherited = bool(scene.image and scene.image.brings_torch) or not scene.environment.complete
    if not is_installed or may_be_inherited:
        return None
    message = f"nothing here keeps to {name}{limit}, and the newest {name} {violation.reason}"
    finding = Finding(Severity(row["open"]), Fault.ISSUE_LIMIT.value, message, f"Add `{name}{limit}`.")
    edit = append(asked[0], limit) if len(asked) == 1 and not asked[0].versions else None
    return at(asked[0].place if asked else supply.wanted.place, finding, edit)


def _can_strike(row: Constrained, scene: Scene, supply: Supply) -> bool:
    """Return whether a release beyond the limit exists for the platform, and for a Python that the file allows."""
    if scene.platform not in row.get("platforms", [scene.platform]):
        return False
    first = Python.parse(row.get("first_python", "3.0")).minor
    offered = supply.likeliest.pythons if supply.likeliest else ()
    return any(Python.parse(series).minor >= first for series in scene.pythons if series in offered)
