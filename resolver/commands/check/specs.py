"""Checking a spec: whether `lock` would find a build for it."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from pathlib import Path

from resolver.build import Build
from resolver.compat import known_issues
from resolver.findings import InvalidInput, note
from resolver.matrix import unknown_releases
from resolver.matrix.loading import Knowledge
from resolver.plan.forecast import forecast
from resolver.project.partial_target import Aim, of_spec
from resolver.project.request import make_request, make_target, with_locked
from resolver.project.workspace import Workspace
from resolver.simulation.problem import Problem
from resolver.spec.reader import read_spec


def judge_spec(file: str, given: Aim, known: Knowledge) -> tuple[list[Problem], Build | None]:
    """Return the spec's problems, and the build that it would get. Raise InvalidInput if it cannot be read."""
    spec = read_spec(Path(file), known)
    previous = None
    # What is wrong with a lock is reported when the lock is checked.
    with contextlib.suppress(InvalidInput):
        previous = Workspace(Path(file)).read()
    matrix = with_locked(known, previous).matrix
    aim = given.over(of_spec(spec))
    if not aim.gpus:
        finding = note("not-checked", "`gpu: auto` depends on the machine, and there is no lock yet")
        return [Problem(finding.at(file, spec.lines["gpu"]))], None

    target = make_target(aim.gpus, aim.driver, aim.usual_platform, aim.glibc, matrix)
    request = make_request(replace(spec, python=aim.python, allow=aim.allow), target, matrix, previous)
    expected = forecast(request, matrix)
    if expected.chosen:
        findings = known_issues.drop_notes(expected.chosen.findings)
    elif expected.findings[0].code == unknown_releases.CODE:
        findings = [unknown_releases.newer_than_matrix(f"torch{spec.torch}", matrix)]
    else:
        findings = list(expected.findings)
    line = spec.lines.get("torch") or spec.lines.get("gpu")
    return [Problem(each.at(file, line)) for each in findings], expected.chosen.build if expected.chosen else None
