"""Wheels that a file names by address, against the platform and the Python."""

from __future__ import annotations

from collections.abc import Iterator

from resolver.findings import error, join_words
from resolver.readers.declared import DeclaredRequirement, InstallStep
from resolver.readers.pep508 import parse_wheel_name
from resolver.simulation import markers
from resolver.simulation.problem import Problem, make_problem_at
from resolver.simulation.scenario import Scenario


def check_wheel_tags(scenario: Scenario, step: InstallStep) -> Iterator[Problem]:
    for requirement in step.requirements:
        if requirement.wheels and not requirement.constraint and not step.conda:
            yield from _check_tags(scenario, requirement)


def _check_tags(scenario: Scenario, requirement: DeclaredRequirement) -> Iterator[Problem]:
    if not scenario.evaluates_marker(requirement.name) or (
        len(requirement.wheels) > 1 and not requirement.name.startswith("torch")
    ):
        return
    wheels = list(filter(None, map(parse_wheel_name, requirement.wheels)))
    here = [wheel for wheel in wheels if markers.is_for(wheel, scenario.platform)]
    if not here and scenario.is_stated:
        tags = join_words(dict.fromkeys(wheel.platform for wheel in wheels))
        yield make_problem_at(
            requirement.place,
            error("platform", f"the wheel of {requirement.name} is for {tags}, not {scenario.platform}"),
        )
    elif here and not any(markers.runs_on(wheel, series) for wheel in here for series in scenario.pythons):
        tags = join_words(dict.fromkeys(wheel.python for wheel in here))
        yield make_problem_at(
            requirement.place,
            error("python", f"the wheel of {requirement.name} is for {tags}, not Python {scenario.pythons[0]}"),
        )
