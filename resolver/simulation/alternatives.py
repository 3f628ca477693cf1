"""One file's environments, which are alternatives, as one list of problems."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from resolver.build import Build
from resolver.findings import Place, Severity, error, listed, note, warning
from resolver.matrix.builds import Matrix
from resolver.project.partial_target import Aim
from resolver.readers.declared import Declared, DeclaredEnvironment, Wanted
from resolver.simulation import image, markers, torch_dependents
from resolver.simulation.installation import TORCH, Walk
from resolver.simulation.problem import Problem, at
from resolver.simulation.scenario import Scene, allows_python, platform_of, scenes
from resolver.simulation.torch_candidates import Supply
from resolver.target import Platform

_OTHER_KIND = ("cpu-build", "accelerator")
_MEANT_OTHERWISE = r"(?<![a-z])(cpu|rocm|amd|xpu|intel|mps|mac(os)?|osx|apple|directml|docs?)(?![a-z])"


class Outcome(NamedTuple):
    scene: Scene
    problems: list[Problem]
    #: None where no torch is installed.
    supply: Supply | None

    @property
    def has_torch(self) -> bool:
        return self.supply is not None

    @property
    def build(self) -> Build | None:
        return self.supply.likeliest if self.supply else None

    @property
    def lacks_python(self) -> bool:
        """Whether something has no file for this scene's Pythons."""
        return any(problem.finding.code == "python" for problem in self.problems)

    @property
    def misfits(self) -> set[str]:
        return {each.finding.code for each in self.problems if each.of_hardware and each.is_error}


def torch_lines(declared: Declared, matrix: Matrix) -> list[Wanted]:
    """The lines that make a file one of torch's."""
    steps = [step for environment in declared.environments for step in environment.steps]
    lines = []
    for step in steps:
        names = (*TORCH[step.conda], "pytorch", "torch")
        lines += [each for each in step.wanted if each.name in names or torch_dependents.is_bound(matrix, each)]
    return lines


def judge_file(file: str, declared: Declared, aim: Aim, matrix: Matrix) -> tuple[list[Problem], list[Outcome]]:
    """The problems, and the outcome of each scene that has torch."""
    lines = torch_lines(declared, matrix)
    if not lines and not any(each.base for each in declared.environments):
        return [], []
    place = lines[0].place if lines else Place(file, 1)
    problems = [*_bad_markers(lines), *_misnamed(declared)]
    outcomes = []
    for environment, own in _aimed(declared.environments, aim, place, problems):
        if own.python and not environment.base and not allows_python(environment, own.python):
            problems.append(
                at(place, error("python", f"the file is for Python {environment.python}, not {own.python}"))
            )
            continue
        problems += _exported_elsewhere(environment, own, place)
        outcomes += outcomes_of(environment, own, matrix)
    with_torch = [each for each in outcomes if each.has_torch]
    for outcome in outcomes:
        problems += _beside_others(file, outcome, with_torch)
        if with_torch or not outcome.scene.environment.complete:
            problems += image.judge_image_driver(outcome.scene)
    return problems, with_torch


def _bad_markers(lines: Sequence[Wanted]) -> Iterator[Problem]:
    for each in lines:
        if markers.holds(each.marker, Platform.LINUX, "3.12") is None:
            hint = 'Write it as `sys_platform == "linux"`, with the value in quotes.'
            yield at(each.place, error("syntax", f"`{each.marker}` is not a marker", hint))


def _misnamed(declared: Declared) -> Iterator[Problem]:
    """A file of bare names and versions may be meant for conda, and then the name is right."""
    steps = [step for environment in declared.environments for step in environment.steps]
    for step in steps:
        if step.solved:
            continue
        for each in step.wanted:
            if step.conda and each.name == "torch" and not each.channel:
                hint = "Write `pytorch`, or move the line under `pip:`."
                yield at(each.place, warning("wrong-name", "`torch` is pip's name; conda's is `pytorch`", hint))
            elif not step.conda and each.name == "pytorch" and not each.opaque and not each.constraint:
                message = "`pytorch` is conda's name; on PyPI it is not PyTorch, and does not install"
                yield at(each.place, (error if step.closed else warning)("wrong-name", message, "Write `torch`."))


def _exported_elsewhere(environment: DeclaredEnvironment, aim: Aim, place: Place) -> Iterator[Problem]:
    """An export holds its own platform's builds and system libraries."""
    conda = tuple(step for step in environment.steps if step.conda)
    if not (aim.platform or aim.usual_platform is not Platform.LINUX) or environment.platform or not conda:
        return
    own = platform_of(environment._replace(steps=conda))
    if own and not aim.usual_platform.startswith(own):
        message = f"the file was exported on {own}, and has packages of that platform, not of {aim.usual_platform}"
        hint = "Export with `--from-history`, or keep a file for each platform."
        yield at(place, (error if conda[0].solved else warning)("platform", message, hint))


def _aimed(
    environments: Sequence[DeclaredEnvironment], aim: Aim, place: Place, problems: list[Problem]
) -> Iterator[tuple[DeclaredEnvironment, Aim]]:
    """Of a file for several platforms, the target is held against the part for its own."""
    stated = {each.platform for each in environments if each.base is None}
    is_asked = bool(aim.platform or (aim.gpus and aim.usual_platform is not Platform.LINUX))
    if is_asked and stated and None not in stated and aim.usual_platform not in stated:
        problems.append(
            at(
                place,
                error("platform", f"the file is for {listed(sorted(map(str, stated)))}, not {aim.usual_platform}"),
            )
        )
        return
    for environment in environments:
        platform = environment.platform
        if environment.base or platform is None or platform == aim.usual_platform or len(stated) == 1:
            yield environment, aim
        elif not aim.platform:
            yield environment, Aim(allow=aim.allow)
        own = platform_of(environment)
        if (
            own
            and not aim.platform
            and len(stated) == 1
            and not own.startswith(("osx", "macosx"))
            and own not in tuple(Platform)
        ):
            problems.append(at(place, note("not-checked", f"the matrix has no builds for {own}, not checked")))


def outcomes_of(environment: DeclaredEnvironment, aim: Aim, matrix: Matrix) -> list[Outcome]:
    """Markers part the Pythons into groups. One for which torch has no wheel is just not the one that is used."""
    walks = [(scene, Walk(scene)) for scene in scenes(environment, aim, matrix)]
    outcomes = [Outcome(scene, _meant(scene, walk), walk.supply) for scene, walk in walks]
    sound = [outcome for outcome in outcomes if not outcome.lacks_python]
    platforms = {each.scene.platform for each in sound if each.has_torch}
    return [each for each in outcomes if each in sound or each.scene.platform not in platforms]


def _meant(scene: Scene, walk: Walk) -> list[Problem]:
    """One line for another platform does not make the whole file one for it, unless that line is torch's."""
    own = scene.own_lines
    if own is None or (walk.supply and walk.supply.wanted.place in own):
        return walk.problems
    return [each for each in walk.problems if (each.finding.file, each.finding.line) in own]


def _beside_others(file: str, outcome: Outcome, with_torch: Sequence[Outcome]) -> Iterator[Problem]:
    """A CPU environment beside a GPU one is meant so, and one that misses the GPU matters less if another fits."""
    scene = outcome.scene
    others = [each for each in with_torch if each is not outcome and each.scene.platform is scene.platform]
    for problem in outcome.problems:
        finding = problem.finding
        if problem.of_hardware and finding.code in _OTHER_KIND:
            if any(not each.misfits & {*_OTHER_KIND} for each in others):
                continue
            if not scene.aim.is_for_file and _is_named_otherwise(PurePath(file)):
                hint = "The file's name says that this is meant."
                yield problem._replace(finding=finding._replace(severity=Severity.NOTE, hint=hint))
                continue
        fitting = next((each for each in others if not each.misfits), None)
        is_default = scene.environment.default and not (fitting and fitting.scene.environment.default)
        if problem.of_hardware and problem.is_error and fitting and not is_default:
            hint = f"The file's {fitting.scene.environment.title or 'other choice'} may be the one for this target."
            yield problem._replace(finding=finding._replace(hint=hint)).softened()
        else:
            yield problem


def _is_named_otherwise(path: PurePath) -> bool:
    return bool(re.search(_MEANT_OTHERWISE, path.name.lower()) or re.fullmatch(_MEANT_OTHERWISE, path.parent.name))
