"""Checking a spec: whether `lock` would find a build for it."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from pathlib import Path

from resolver.build import Build
from resolver.compat import known_issues
from resolver.findings import Finding, InvalidInput, name_targets, note
from resolver.lock import Lock
from resolver.matrix import unknown_releases
from resolver.matrix.loading import Knowledge
from resolver.plan.forecast import Forecast, forecast_targets
from resolver.project.earlier import match_earlier_locks
from resolver.project.partial_target import PartialTarget, get_spec_target
from resolver.project.request import add_locked_build, make_request, make_target
from resolver.project.workspace import Workspace
from resolver.selection import select_judged
from resolver.simulation.problem import Problem
from resolver.spec.model import Spec
from resolver.spec.reader import read_specs


def judge_spec(
    file: str, given: PartialTarget, known: Knowledge, target: str | None = None
) -> tuple[list[Problem], list[Build]]:
    """Return the spec's problems, and the builds that it would get. Raise InvalidInput if it cannot be read."""
    specs = read_specs(Path(file), known)
    previous: dict[str | None, Lock] = {}
    # What is wrong with a lock is reported when the lock is checked.
    with contextlib.suppress(InvalidInput):
        previous = match_earlier_locks(specs, Workspace(Path(file)).read_locks())
    questions = {}
    for name, spec in specs.items():
        own = get_spec_target(spec)
        stated = own.add_allowed(given) if name else given.fill_from(own)
        if stated.gpus:
            matrix = add_locked_build(known, previous.get(name)).matrix
            machine = make_target(stated.gpus, stated.driver, stated.usual_platform, stated.glibc, matrix)
            asked = replace(spec, python=stated.python, allow=stated.allow)
            questions[name] = make_request(asked, machine, matrix, previous.get(name)), matrix
    forecasts, _ = forecast_targets(questions)

    judged = select_judged(specs, target)
    findings = {name: _list_findings(spec, forecasts.get(name), known) for name, spec in judged.items()}
    chosen = (forecasts[name].chosen for name in judged if name in forecasts)
    return list(map(Problem, name_targets(findings))), [option.build for option in chosen if option]


def _list_findings(spec: Spec, expected: Forecast | None, known: Knowledge) -> list[Finding]:
    if expected is None:
        finding = note("not-checked", "`gpu: auto` depends on the machine, and there is no lock yet")
        return [finding.at(spec.file, spec.lines["gpu"])]
    if expected.chosen:
        findings = known_issues.drop_notes(expected.chosen.findings)
    elif expected.findings[0].code == unknown_releases.CODE:
        findings = [unknown_releases.note_newer_than_matrix(f"torch{spec.torch}", known.matrix)]
    else:
        findings = list(expected.findings)
    line = spec.lines["gpu"] if spec.target_name else spec.lines.get("torch") or spec.lines.get("gpu")
    return [finding.at(spec.file, line) for finding in findings]
