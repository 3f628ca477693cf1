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
from resolver.plan.forecast import forecast_choice
from resolver.project.partial_target import PartialTarget, get_spec_target
from resolver.project.request import add_locked_build, make_request, make_target
from resolver.project.workspace import Workspace
from resolver.simulation.problem import Problem
from resolver.spec.reader import read_spec


def judge_spec(file: str, given: PartialTarget, known: Knowledge) -> tuple[list[Problem], Build | None]:
    """Return the spec's problems, and the build that it would get. Raise InvalidInput if it cannot be read."""
    spec = read_spec(Path(file), known)
    previous = None
    # What is wrong with a lock is reported when the lock is checked.
    with contextlib.suppress(InvalidInput):
        previous = Workspace(Path(file)).read_lock()
    matrix = add_locked_build(known, previous).matrix
    stated_target = given.fill_from(get_spec_target(spec))
    if not stated_target.gpus:
        finding = note("not-checked", "`gpu: auto` depends on the machine, and there is no lock yet")
        return [Problem(finding.at(file, spec.lines["gpu"]))], None

    target = make_target(
        stated_target.gpus, stated_target.driver, stated_target.usual_platform, stated_target.glibc, matrix
    )
    request = make_request(
        replace(spec, python=stated_target.python, allow=stated_target.allow), target, matrix, previous
    )
    expected = forecast_choice(request, matrix)
    if expected.chosen:
        findings = known_issues.drop_notes(expected.chosen.findings)
    elif expected.findings[0].code == unknown_releases.CODE:
        findings = [unknown_releases.note_newer_than_matrix(f"torch{spec.torch}", matrix)]
    else:
        findings = list(expected.findings)
    line = spec.lines.get("torch") or spec.lines.get("gpu")
    return [Problem(finding.at(file, line)) for finding in findings], expected.chosen.build if expected.chosen else None
