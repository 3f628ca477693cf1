"""A spec: whether any build fits it."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from pathlib import Path

from resolver.build import Build
from resolver.compat.choice import Wish, options
from resolver.compat.refusal import refusal
from resolver.findings import InvalidInput, note
from resolver.matrix import unknown_releases
from resolver.matrix.conda import supplier
from resolver.matrix.inspected_builds import of_lock
from resolver.matrix.loading import Knowledge
from resolver.project.partial_target import Aim, of_spec
from resolver.project.workspace import Workspace
from resolver.simulation.build_fit import worth_telling
from resolver.simulation.problem import Problem
from resolver.spec.reader import read_spec
from resolver.target import DEFAULT_GLIBC, Accelerator, Target
from resolver.versions import Cuda


def judge_spec(file: str, given: Aim, known: Knowledge) -> tuple[list[Problem], Build | None]:
    """Raises InvalidInput."""
    spec, matrix = read_spec(Path(file), known), known.matrix
    # The lock may hold a build that the matrix lacks. What is wrong with a lock is told when it is checked.
    with contextlib.suppress(InvalidInput):
        lock = Workspace(Path(file)).read()
        if locked := lock and of_lock(lock.build):
            matrix = matrix.with_build(locked)
    aim = given.over(of_spec(spec))
    line = spec.lines.get("torch") or spec.lines.get("gpu")
    if not aim.gpus:
        return [
            Problem(
                note("not-checked", "`gpu: auto` depends on the machine, and there is no lock yet").at(
                    file, spec.lines["gpu"]
                )
            )
        ], None
    platform = aim.usual_platform
    driver = matrix.hardware.driver_showing(aim.driver, platform) if isinstance(aim.driver, Cuda) else aim.driver
    driver = driver if aim.gpus[0].accelerator is Accelerator.CUDA else None
    target = Target(platform, aim.gpus, driver, (aim.glibc or DEFAULT_GLIBC) if platform.is_linux else None, aim.python)
    wish = Wish(target, spec.torch, spec.cuda, spec.wheels, frozenset(aim.allow), (*spec.packages, *spec.pip))
    wish = replace(wish, rocm=spec.rocm)
    if spec.prefer == "conda":
        source = supplier(spec.conda_channels)
        wish = replace(wish, conda=tuple(matrix.conda.builds(platform, source) if source else ()))
    considered = []
    for option in options(wish, matrix):
        if option.usable:
            return [Problem(each.at(file, line)) for each in worth_telling(option.findings)], option.build
        considered.append(option)
    findings = refusal(wish, considered, matrix)
    if findings[0].code == unknown_releases.CODE:
        findings = [unknown_releases.newer_than_matrix(f"torch{spec.torch}", matrix)]
    return [Problem(each.at(file, line)) for each in findings], None
