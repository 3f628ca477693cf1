"""Wheels that a file names by address, against the platform and the Python."""

from __future__ import annotations

from collections.abc import Iterator

from resolver.findings import error, listed
from resolver.readers.declared import Step, Wanted
from resolver.readers.pep508 import wheel_name
from resolver.simulation import markers
from resolver.simulation.problem import Problem, at
from resolver.simulation.scenario import Scene


def check_wheel_tags(scene: Scene, step: Step) -> Iterator[Problem]:
    for wanted in step.wanted:
        if wanted.wheels and not wanted.constraint and not step.conda:
            yield from _wheel_tags(scene, wanted)


def _wheel_tags(scene: Scene, wanted: Wanted) -> Iterator[Problem]:
    if not scene.judges(wanted.name) or (len(wanted.wheels) > 1 and not wanted.name.startswith("torch")):
        return
    wheels = list(filter(None, map(wheel_name, wanted.wheels)))
    here = [wheel for wheel in wheels if markers.is_for(wheel, scene.platform)]
    if not here and scene.is_told:
        tags = listed(dict.fromkeys(wheel.platform for wheel in wheels))
        yield at(wanted.place, error("platform", f"the wheel of {wanted.name} is for {tags}, not {scene.platform}"))
    elif here and not any(markers.runs_on(wheel, series) for wheel in here for series in scene.pythons):
        tags = listed(dict.fromkeys(wheel.python for wheel in here))
        yield at(
            wanted.place, error("python", f"the wheel of {wanted.name} is for {tags}, not Python {scene.pythons[0]}")
        )
