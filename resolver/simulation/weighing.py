"""How grave a problem is, given the file's other environments."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from resolver.build import Build
from resolver.findings import Severity
from resolver.readers.declared import Purpose
from resolver.simulation.problem import Problem
from resolver.simulation.scenario import Scenario
from resolver.simulation.torch_candidates import TorchCandidates

_OTHER_KIND = ("cpu-build", "accelerator")
_CI_FOLDERS = (".github", ".circleci", ".ci")
_OF_TARGET = ("python", "platform", "glibc", "cpu-build")
_OTHER_HARDWARE = "cpu|rocm|amd|xpu|ipex|npu|ascend|tpu|intel|mps|mac(os)?|osx|apple|directml"


class ScenarioResult(NamedTuple):
    scenario: Scenario
    problems: list[Problem]
    #: None where no torch is installed.
    candidates: TorchCandidates | None

    @property
    def has_torch(self) -> bool:
        return self.candidates is not None

    @property
    def build(self) -> Build | None:
        return self.candidates.likeliest if self.candidates else None

    @property
    def lacks_python(self) -> bool:
        """Whether something has no file for this scenario's Pythons."""
        return any(problem.finding.code == "python" for problem in self.problems)

    @property
    def misfits(self) -> set[str]:
        return {problem.finding.code for problem in self.problems if problem.of_hardware and problem.is_error}

    @property
    def is_sound(self) -> bool:
        """Whether it settles its torch, and nothing is known to be wrong with that."""
        has_fault = any(problem.is_error or problem.finding.code in _OTHER_KIND for problem in self.problems)
        return self.candidates is not None and not self.candidates.is_guess and not has_fault


def weigh_problems(file: str, result: ScenarioResult, with_torch: Sequence[ScenarioResult]) -> Iterator[Problem]:
    """Yield the problems, less grave where another of the file's environments serves the target."""
    scenario, purpose = result.scenario, result.scenario.declared.purpose
    others = [each for each in with_torch if each is not result and each.scenario.platform is scenario.platform]
    if purpose is Purpose.WAY:
        # A way for a Mac or a CPU is judged for no GPU, and does not serve a target that has one.
        gpus = scenario.stated_target.gpus
        others = [each for each in with_torch if each is not result and (each.scenario.stated_target.gpus or not gpus)]
    for problem in result.problems:
        is_other_kind = problem.of_hardware and problem.finding.code in _OTHER_KIND
        if _is_accident(problem, result, others):
            continue
        if is_other_kind and any(not other.misfits & {*_OTHER_KIND} for other in others):
            continue
        may_be_elsewhere = problem.of_hardware and not scenario.stated_target.is_for_file
        names = [file] if purpose is Purpose.PART else [file, problem.finding.file or file]
        is_of_ci = is_other_kind and not {*PurePath(file).parts}.isdisjoint(_CI_FOLDERS) and purpose is not Purpose.JOB
        if may_be_elsewhere and (is_of_ci or any(_is_named_otherwise(PurePath(name), purpose) for name in names)):
            hint = "this is meant" if is_other_kind else "it is not for this GPU"
            yield _turn_into_note(problem, f"The file's name says that {hint}.")
        elif may_be_elsewhere and scenario.declared.lacks_gpu:
            yield from () if is_other_kind else [_turn_into_note(problem, "This job runs on a machine with no GPU.")]
        elif purpose is Purpose.WAY:
            yield _weigh_way(problem, result, others)
        elif purpose is Purpose.JOB:
            # A matrix of releases is there to test the old ones too.
            same_job = [each for each in others if each.scenario.declared.title == scenario.declared.title]
            yield _weigh_part(problem, result, same_job)
        else:
            yield _weigh_part(problem, result, others)


def _weigh_part(problem: Problem, result: ScenarioResult, others: Sequence[ScenarioResult]) -> Problem:
    fitting = next((other for other in others if not other.misfits), None)
    is_default = result.scenario.declared.default and not (fitting and fitting.scenario.declared.default)
    if not (problem.of_hardware and problem.is_error and fitting) or is_default:
        return problem
    return problem._replace(finding=problem.finding._replace(hint=_point_to(fitting))).soften()


def _weigh_way(problem: Problem, result: ScenarioResult, others: Sequence[ScenarioResult]) -> Problem:
    if result.candidates and result.candidates.is_guess and not result.candidates.is_pinned and not problem.is_error:
        return _turn_into_note(problem, "This holds only where no torch is installed already.")
    sound = [other for other in others if other.is_sound]
    # A fallback runs only where the first try fails to install, which a build without the GPU's kernels does not.
    sure = [each for each in sound if each.build and each.scenario.declared.default >= result.scenario.declared.default]
    if sure and not result.is_sound and (problem.of_hardware or problem.finding.code in _OF_TARGET):
        return _turn_into_note(problem, _point_to(sure[0]))
    return problem.soften() if sound else problem


def _is_accident(problem: Problem, result: ScenarioResult, others: Sequence[ScenarioResult]) -> bool:
    """Return whether it takes the answers to several conditions together, which may well exclude each other."""
    own = result.scenario.declared.conditions
    if not own or problem.of_hardware:
        return False
    beside = (other for other in others if other.scenario.platform is result.scenario.platform)
    spared = (other for other in beside if not any(_is_same(problem, each) for each in other.problems))
    peers = (
        other.scenario.declared.conditions
        for other in spared
        if other.scenario.declared is not result.scenario.declared
    )
    return not own.difference(*peers)


def _is_same(one: Problem, other: Problem) -> bool:
    return all(getattr(one.finding, key) == getattr(other.finding, key) for key in ("code", "file", "line"))


def _point_to(fitting: ScenarioResult) -> str:
    title = fitting.scenario.declared.title
    if not title and fitting.scenario.declared.purpose is Purpose.WAY and fitting.build:
        title = f"way with torch {fitting.build}"
    return f"The file's {title or 'other choice'} may be the one for this target."


def _turn_into_note(problem: Problem, hint: str) -> Problem:
    return problem._replace(finding=problem.finding._replace(severity=Severity.NOTE, hint=hint), edit=None)


def _is_named_otherwise(path: PurePath, purpose: Purpose) -> bool:
    """A list of packages among the docs is there to build them, whereas a manual is for those who read it."""
    words = _OTHER_HARDWARE if purpose is Purpose.WAY else f"{_OTHER_HARDWARE}|(readthe)?docs?"
    if re.search("gpu|cuda|nvidia", path.name.lower()):
        return False
    in_name = re.search(rf"(?<![a-z])({words})(?![a-z]|64)", path.name.lower())
    return bool(in_name or re.fullmatch(rf"(docker[-_])?({words})", path.parent.name))
