"""One file's environments, which are alternatives, as one list of problems."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

from resolver.findings import Place, Severity, error, join_words, note, warning
from resolver.matrix.builds import Matrix
from resolver.matrix.neighbours import is_mentioned
from resolver.project.partial_target import PartialTarget
from resolver.readers.declared import TORCH, DeclaredEnvironment, DeclaredFile, DeclaredRequirement, Purpose
from resolver.simulation import image, markers, torch_dependents
from resolver.simulation.index_urls import is_copied_to_torch_index
from resolver.simulation.installation import Installation, simulate_install
from resolver.simulation.problem import Problem, make_problem_at
from resolver.simulation.scenario import Scenario, allows_python, detect_platform, list_scenarios
from resolver.simulation.weighing import ScenarioResult, weigh_problems
from resolver.target import Platform

_Simulated = dict[tuple[tuple[DeclaredRequirement, ...], tuple[str, ...]], Installation]


def find_torch_lines(declared: DeclaredFile, matrix: Matrix) -> list[DeclaredRequirement]:
    """Return the lines that make a file one of torch's."""
    # The environments of a lock share their lines.
    steps = {id(step.requirements): step for environment in declared.environments for step in environment.steps}
    lines = []
    for step in steps.values():
        names = (*TORCH[step.conda], "pytorch", "torch")
        lines += [
            requirement
            for requirement in step.requirements
            if requirement.name in names or torch_dependents.depends_on_torch(matrix, requirement)
        ]
    return lines


def judge_file(
    file: str, declared: DeclaredFile, stated_target: PartialTarget, matrix: Matrix
) -> tuple[list[Problem], list[ScenarioResult]]:
    """Return the file's problems, and the result of each scenario that has torch."""
    lines = find_torch_lines(declared, matrix)
    if not lines and not any(environment.base for environment in declared.environments):
        return [], []
    place = lines[0].place if lines else Place(file, 1)
    problems = [*_check_markers(lines), *_check_names(declared)]
    results = []
    done: _Simulated = {}
    for environment, own in _assign_targets(declared.environments, stated_target, place, problems):
        installs_python = environment.base or environment.purpose is not Purpose.PART
        if own.python and not installs_python and not allows_python(environment, own.python):
            problems.append(
                make_problem_at(
                    place, error("python", f"the file is for Python {environment.python}, not {own.python}")
                )
            )
            continue
        problems += _check_export_platform(environment, own, place)
        results += simulate_environment(environment, own, matrix, done)
    with_torch = [result for result in results if result.has_torch]
    for result in results:
        problems += weigh_problems(file, result, with_torch)
        if with_torch or not result.scenario.declared.complete:
            problems += image.check_image_driver(result.scenario)
    return problems, with_torch


def _check_markers(lines: Sequence[DeclaredRequirement]) -> Iterator[Problem]:
    for requirement in lines:
        if markers.evaluate_marker(requirement.marker, Platform.LINUX, "3.12") is None:
            hint = 'Write it as `sys_platform == "linux"`, with the value in quotes.'
            yield make_problem_at(requirement.place, error("syntax", f"`{requirement.marker}` is not a marker", hint))


def _check_names(declared: DeclaredFile) -> Iterator[Problem]:
    """Report `torch` under conda and `pytorch` under pip. A bare list may be meant for either, so it gets a warning."""
    steps = [step for environment in declared.environments for step in environment.steps]
    for step in steps:
        if step.solved:
            continue
        for requirement in step.requirements:
            if step.conda and requirement.name == "torch" and not requirement.channel:
                hint = "Write `pytorch`, or move the line under `pip:`."
                yield make_problem_at(
                    requirement.place, warning("wrong-name", "`torch` is pip's name; conda's is `pytorch`", hint)
                )
            elif (
                not step.conda
                and requirement.name == "pytorch"
                and not requirement.opaque
                and not requirement.constraint
            ):
                message = "`pytorch` is conda's name; on PyPI it is not PyTorch, and does not install"
                yield make_problem_at(
                    requirement.place, (error if step.closed else warning)("wrong-name", message, "Write `torch`.")
                )


def _check_export_platform(
    environment: DeclaredEnvironment, stated_target: PartialTarget, place: Place
) -> Iterator[Problem]:
    """Report an export made on another platform, since it holds that platform's builds and system libraries."""
    conda = tuple(step for step in environment.steps if step.conda)
    if (
        not (stated_target.platform or stated_target.usual_platform is not Platform.LINUX)
        or environment.platform
        or not conda
    ):
        return
    own = detect_platform(environment._replace(steps=conda))
    if own and not stated_target.usual_platform.startswith(own):
        message = (
            f"the file was exported on {own}, and has packages of that platform, not of {stated_target.usual_platform}"
        )
        hint = "Export with `--from-history`, or keep a file for each platform."
        yield make_problem_at(place, (error if conda[0].solved else warning)("platform", message, hint))


def _assign_targets(
    environments: Sequence[DeclaredEnvironment], stated_target: PartialTarget, place: Place, problems: list[Problem]
) -> Iterator[tuple[DeclaredEnvironment, PartialTarget]]:
    """Yield each environment with its target.

    In a file for several platforms, only one part is held to the given target.
    """
    if any(environment.purpose is not Purpose.PART for environment in environments):
        for environment in environments:
            is_for_cpu = environment.lacks_gpu and environment.purpose is Purpose.WAY
            is_target = environment.platform in (None, stated_target.usual_platform) and not is_for_cpu
            yield environment, stated_target if is_target else PartialTarget(allow=stated_target.allow)
        return
    stated = {environment.platform for environment in environments if environment.base is None}
    is_asked = bool(
        stated_target.platform or (stated_target.gpus and stated_target.usual_platform is not Platform.LINUX)
    )
    if is_asked and stated and None not in stated and stated_target.usual_platform not in stated:
        problems.append(
            make_problem_at(
                place,
                error(
                    "platform",
                    f"the file is for {join_words(sorted(map(str, stated)))}, not {stated_target.usual_platform}",
                ),
            )
        )
        return
    for environment in environments:
        platform = environment.platform
        if environment.base or platform is None or platform == stated_target.usual_platform or len(stated) == 1:
            yield environment, stated_target
        elif not stated_target.platform:
            yield environment, PartialTarget(allow=stated_target.allow)
        own = detect_platform(environment)
        if (
            own
            and not stated_target.platform
            and len(stated) == 1
            and not own.startswith(("osx", "macosx"))
            and own not in tuple(Platform)
        ):
            problems.append(
                make_problem_at(place, note("not-checked", f"the matrix has no builds for {own}, not checked"))
            )


def simulate_environment(
    environment: DeclaredEnvironment, stated_target: PartialTarget, matrix: Matrix, done: _Simulated | None = None
) -> list[ScenarioResult]:
    """Return a result for each scenario.

    A group of Pythons for which torch has no wheel is dropped if another has one.
    """
    installations = [
        (scenario, _simulate(scenario, {} if done is None else done))
        for scenario in list_scenarios(environment, stated_target, matrix)
    ]
    results = [
        ScenarioResult(scenario, _select_relevant(scenario, installation), installation.candidates)
        for scenario, installation in installations
    ]
    sound = [result for result in results if not result.lacks_python]
    platforms = {result.scenario.platform for result in sound if result.has_torch}
    return [result for result in results if result in sound or result.scenario.platform not in platforms]


def _simulate(scenario: Scenario, done: _Simulated) -> Installation:
    """A lock has hundreds of packages that no rule is about, and its many environments differ mostly in those."""
    if not scenario.declared.is_universal:
        return simulate_install(scenario)
    (step,) = scenario.steps
    judged = step._replace(
        requirements=tuple(line for line in step.requirements if line.label or _is_judged(line.name))
    )
    key = judged.requirements, scenario.pythons
    if key not in done:
        done[key] = simulate_install(scenario._replace(steps=(judged,)))
    return done[key]


@cache
def _is_judged(name: str) -> bool:
    return Scenario.evaluates_marker(name) or is_mentioned(name) or is_copied_to_torch_index(name)


def _select_relevant(scenario: Scenario, installation: Installation) -> list[Problem]:
    """Return the problems that count.

    One line for another platform does not make the whole file one for it, unless it is torch's.
    """
    own = scenario.own_lines
    if own is None:
        return installation.problems
    has_own_torch = installation.candidates and installation.candidates.requirement.place in own
    problems = (
        each for each in installation.problems if has_own_torch or (each.finding.file, each.finding.line) in own
    )
    return [_mark_platform(each, scenario.platform) for each in problems]


def _mark_platform(problem: Problem, platform: Platform) -> Problem:
    """What an extension's wheel on PyPI is built for is read from linux-64's, and another platform's may differ."""
    finding = problem.finding
    if finding.code != "extension-abi" or not finding.message.startswith("on PyPI") or platform is Platform.LINUX:
        return problem
    return problem._replace(
        finding=finding._replace(severity=Severity.NOTE, hint=f"This is the file's torch for {platform}.")
    )
