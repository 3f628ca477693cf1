"""The other packages of a file against what torch and the platform need of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from resolver.build import Build, Source
from resolver.compat import known_issues
from resolver.findings import Finding, Severity, error, listed, note, warning
from resolver.matrix.check_data import facts
from resolver.ranges import allows, members
from resolver.readers.declared import Step, Wanted
from resolver.readers.pep508 import wheel_name
from resolver.simulation import markers
from resolver.simulation.problem import Problem, append, at, repin
from resolver.simulation.scenario import Scene
from resolver.simulation.torch_candidates import Supply
from resolver.versions import Python

if TYPE_CHECKING:
    from resolver.matrix.schema.check import Constrained


def against_pins(scene: Scene, supply: Supply) -> Iterator[Problem]:
    """torch pins its CUDA libraries and Triton, and an installer refuses any other version beside it."""
    build, step = supply.settled, supply.step
    if build is None or scene.environment.is_generated or step.no_deps or "*" in step.overridden:
        return
    pins = dict(map(_split, build.pins or ()))
    clashes = [
        each
        for each in step.wanted
        if each.name in pins and each.name not in step.overridden and _clashes(each, pins[each.name])
    ]
    if not clashes:
        is_partial = build.cuda and build.pins != () and build.facts.get("pins") != "wheel" and scene.platform.is_linux
        unseen = (each for each in step.wanted if each.name.startswith("nvidia-") and each.name not in pins)
        if is_partial and (line := next((each for each in unseen if each.exact and "-cu" in each.name[7:]), None)):
            message = f"what torch {build} requires of {line.name} is unknown, not checked"
            yield from [at(line.place, note("not-checked", message))] * (not step.solved)
        return
    others = [
        each
        for each in supply.builds
        if not any(_clashes(one, dict(map(_split, each.pins or ())).get(one.name, "")) for one in clashes)
    ]
    if others and others[0].pins:
        return
    is_sure = build.facts.get("pins") == "wheel" and not others
    if step.solved and (meant := _meant(scene, build, clashes)):
        message = f"the pins of the CUDA libraries are those of torch {meant}, and `{supply.wanted.text}` takes {build}"
        yield at(
            supply.wanted.place,
            warning("cuda-libraries", message, f"Name the {meant.variant} index, or compile again."),
        )
        return
    for each in clashes:
        needed = pins[each.name]
        message = f"torch {build} requires {each.name}{needed}, which `{each.text}` rules out"
        edit = (
            repin(each, each.exact, needed[2:])
            if each.exact and is_sure and re.fullmatch(r"==[\w.]+", needed)
            else None
        )
        hint = "Remove the line, as torch brings the package, or give it that version."
        yield at(each.place, (error if is_sure else warning)("cuda-libraries", message, hint), edit)


def _split(requirement: str) -> tuple[str, str]:
    name = re.split(r"[<>=!~]", requirement)[0]
    return name, requirement.removeprefix(name)


def _clashes(wanted: Wanted, needed: str) -> bool:
    return not wanted.opaque and not any(allows(needed, each) for each in members([wanted], needed))


def _meant(scene: Scene, build: Build, clashes: Sequence[Wanted]) -> Build | None:
    """A compiled file whose index line was dropped still shows its variant, by the CUDA runtime that it pins."""
    runtime = next((each.exact for each in clashes if each.name.startswith("nvidia-cuda-runtime")), None) or ""
    builds = scene.matrix.builds_of(build.torch, scene.platform) if build.source is Source.PYPI else []
    return next((each for each in builds if each.cuda != build.cuda and runtime.startswith(f"{each.cuda}.")), None)


def against_issues(scene: Scene, supply: Supply) -> Iterator[Problem]:
    """The constraints that `lock` adds for known issues, which a file must keep to by itself."""
    build = supply.likeliest
    if build is None or scene.environment.is_generated:
        return
    rules = {row["package"]: row for row in facts()["constrained"]}
    for issue in known_issues.applying(build, scene.target(build), scene.matrix, scene.names):
        if issue["id"] in scene.aim.allow:
            continue
        told = f"torch {build}: {issue['symptom']} ({known_issues.cite(issue)})"
        named = [each for each in supply.step.wanted if each.name in issue.get("one_of", ()) and not each.constraint]
        brought = {_split(pin)[0] for pin in build.pins or ()} & {*issue.get("one_of", ())}
        if len(together := sorted({*brought, *(each.name for each in named)})) > 1:
            stray = next((each for each in named if each.name not in brought), named[0])
            yield at(
                stray.place,
                warning(
                    "cuda-libraries", f"{listed(together)} are installed together; {told}", f"Remove `{stray.text}`."
                ),
            )
        for name, limit in map(_split, issue.get("constraints", ())):
            if name in rules:
                yield from _unconstrained(scene, supply, rules[name], limit, told)


def _unconstrained(scene: Scene, supply: Supply, rule: Constrained, limit: str, told: str) -> Iterator[Problem]:
    name = rule["package"]
    lines = [[each for each in step.wanted if each.name == name] for step in scene.steps]
    # A later line without versions leaves alone what an earlier one installed.
    asked = next((each for each in reversed(lines) if any(one.versions or one.opaque for one in each)), None) or next(
        filter(None, lines), []
    )
    first = Python.parse(rule.get("first_python", "3.0")).minor
    pythons = [each for each in scene.pythons if supply.likeliest and each in supply.likeliest.pythons]
    if scene.platform not in rule.get("platforms", [scene.platform]) or all(
        Python.parse(each).minor < first for each in pythons
    ):
        return
    # A constraint that names one release stands for all up to it.
    bound = limit.replace("==", "<=")
    kept = [allows(bound, each) for each in members(asked, bound)]
    if all(kept) or any(each.opaque for each in asked):
        return
    hint = f"Add `{name}{limit}`."
    if not any(kept):
        severity = Severity(rule["pinned"])
        finding = Finding(
            severity, known_issues.CODE, f"{told}; `{asked[0].text}` is such a release", f"Use `{name}{limit}`."
        )
        problem = at(asked[0].place, finding)
        yield problem if supply.is_pinned else problem.softened()
        return
    is_installed = bool(scene.names & {name, *rule.get("brought_by", ())})
    is_inherited = bool(scene.image and scene.image.brings_torch) or not scene.environment.complete
    if "open" in rule and is_installed and not is_inherited and not supply.step.solved:
        edit = append(asked[0], limit) if len(asked) == 1 and not asked[0].versions else None
        finding = Finding(
            Severity(rule["open"]), known_issues.CODE, f"{told}; nothing here keeps to {name}{limit}", hint
        )
        yield at((asked or [supply.wanted])[0].place, finding, edit)


def against_platform(scene: Scene, step: Step) -> Iterator[Problem]:
    """Packages and files that do not exist for the platform or the Python."""
    absent = [row for row in facts()["unavailable"] if scene.is_told and scene.platform in row["platforms"]]
    for wanted in () if step.conda else step.wanted:
        if wanted.constraint:
            continue
        if wanted.wheels:
            yield from _wheel_tags(scene, wanted)
        elif not wanted.opaque and (
            row := next((row for row in absent if re.fullmatch(row["names"], wanted.name)), None)
        ):
            message = (
                f"{wanted.name} is published for {row['only']} only, so it cannot be installed on {scene.platform}"
            )
            marker = f'; sys_platform == "{"linux" if row["only"] == "Linux" else "win32"}"'
            yield at(wanted.place, error("platform", message, f"Add `{marker}`."), append(wanted, marker))


def _wheel_tags(scene: Scene, wanted: Wanted) -> Iterator[Problem]:
    if not scene.judges(wanted.name) or (len(wanted.wheels) > 1 and not wanted.name.startswith("torch")):
        return
    wheels = [wheel for each in wanted.wheels if (wheel := wheel_name(each))]
    here = [wheel for wheel in wheels if markers.is_for(wheel, scene.platform)]
    if not here and scene.is_told:
        tags = listed(dict.fromkeys(wheel.platform for wheel in wheels))
        yield at(wanted.place, error("platform", f"the wheel of {wanted.name} is for {tags}, not {scene.platform}"))
    elif here and not any(markers.runs_on(wheel, series) for wheel in here for series in scene.pythons):
        tags = listed(dict.fromkeys(wheel.python for wheel in here))
        yield at(
            wanted.place, error("python", f"the wheel of {wanted.name} is for {tags}, not Python {scene.pythons[0]}")
        )
