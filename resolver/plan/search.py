"""Trying builds in order until one solves. Only a conflict moves on to the next; an outage never does."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from resolver.compat.choice import Option
from resolver.findings import Conflict, Finding, Refusal, listed, note, warning
from resolver.plan.attempt import Absent, Attempts, Found
from resolver.solvers.pip.precheck import OtherTorch
from resolver.target import Target


def search(order: Sequence[Option], attempts: Attempts) -> Found:
    """The first option that solves; or, if that one must compile extensions, the first that compiles fewest."""
    failures: list[tuple[Option, Conflict]] = []
    # For each target that met a conflict: that of the packages among themselves, if they have one.
    alone: dict[Target, Conflict | None] = {}
    for number, option in enumerate(order):
        if alone.get(option.target):
            continue
        try:
            first = attempts.solve(option)
        except Conflict as failure:
            failures.append((option, failure))
            if option.target not in alone and not isinstance(failure, Absent | OtherTorch):
                alone[option.target] = attempts.conflict_without_torch(option)
            continue
        found = _with_wheels(first, order[number + 1 :], attempts)
        return replace(found, findings=(*_passed_over(failures, found.option), *found.findings))
    if own := next(iter(alone.values()), None):
        raise own
    raise Refusal(*_all_failed(failures))


def _with_wheels(first: Found, rest: Sequence[Option], attempts: Attempts) -> Found:
    best = first
    for option in rest:
        if not best.compiled:
            break
        with contextlib.suppress(Conflict):
            if best.spares(option) and len((found := attempts.solve(option)).compiled) < len(best.compiled):
                best = found
    if best is first:
        return first
    names = sorted({*first.compiled} - {*best.compiled})
    message = (
        f"torch {best.option.build} is chosen over {first.option.build}, "
        f"for which there is no prebuilt wheel of {listed(names)}"
    )
    hint = f"`compile: [{', '.join(names)}]` builds from source instead."
    return replace(best, findings=(warning("held-back", message, hint), *best.findings))


def _passed_over(failures: Sequence[tuple[Option, Conflict]], chosen: Option) -> Iterator[Finding]:
    if failures:
        option, failure = failures[0]
        more = f" (the first of {len(failures)} builds that failed)" if len(failures) > 1 else ""
        whose = "conda's " * (option.build.source.is_conda and not chosen.build.source.is_conda)
        message = (
            f"torch {chosen.build} is chosen over {whose}{option.build}{more}, with which {failure.findings[0].message}"
        )
        yield warning("held-back", message)


def _all_failed(failures: Sequence[tuple[Option, Conflict]]) -> Iterator[Finding]:
    option, failure = min(failures, key=lambda each: (isinstance(each[1], Absent), isinstance(each[1], OtherTorch)))
    finding = failure.findings[0]
    yield finding._replace(message=f"with torch {option.build}, {finding.message}")
    if len(failures) > 1:
        yield note(
            "tried",
            f"all {len(failures)} fitting builds were tried, from {failures[0][0].build} to {failures[-1][0].build}",
        )
