"""Trying builds in order until one solves. Only a conflict moves on to the next; an outage never does."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from resolver.compat.choice import Option
from resolver.findings import Conflict, Finding, Refusal, join_words, note, warning
from resolver.plan.attempt import BuildSolver, MissingWheel, NeedsOtherTorch, Solution
from resolver.target import Target


def search_builds(order: Sequence[Option], solver: BuildSolver, judge: Callable[[Solution], list[Finding]]) -> Solution:
    """Return the first solution that `judge` accepts.

    If it must compile extensions, return the first that compiles fewest.
    """

    def attempt(option: Option) -> Solution:
        solution = solver.solve(option)
        return replace(solution, findings=(*solution.findings, *judge(solution)))

    failures: list[tuple[Option, Conflict]] = []
    # For each target that met a conflict: that of the packages among themselves, if they have one.
    alone: dict[Target, Conflict | None] = {}
    for number, option in enumerate(order):
        if alone.get(option.target):
            continue
        try:
            first = attempt(option)
        except Conflict as failure:
            failures.append((option, failure))
            if option.target not in alone and not isinstance(failure, MissingWheel | NeedsOtherTorch):
                alone[option.target] = solver.find_conflict_without_torch(option)
            continue
        solution = _prefer_prebuilt(first, order[number + 1 :], attempt)
        return replace(solution, findings=(*explain_passed_over(failures, solution.option), *solution.findings))
    if own := next(iter(alone.values()), None):
        raise own
    raise Refusal(*explain_all_failed(failures))


def _prefer_prebuilt(first: Solution, rest: Sequence[Option], attempt: Callable[[Option], Solution]) -> Solution:
    best = first
    for option in rest:
        if not best.compiled:
            break
        with contextlib.suppress(Conflict):
            if best.has_wheels_for(option):
                best = min(best, attempt(option), key=lambda solution: len(solution.compiled))
    if best is first:
        return first
    names = sorted({*first.compiled} - {*best.compiled})
    message = (
        f"torch {best.option.build} is chosen over {first.option.build}, "
        f"for which there is no prebuilt wheel of {join_words(names)}"
    )
    hint = f"`compile: [{', '.join(names)}]` builds from source instead."
    return replace(best, findings=(warning("held-back", message, hint), *best.findings))


def explain_passed_over(failures: Sequence[tuple[Option, Conflict]], chosen: Option) -> Iterator[Finding]:
    if failures:
        option, failure = failures[0]
        more = f" (the first of {len(failures)} builds that failed)" if len(failures) > 1 else ""
        whose = "conda's " if option.build.source.is_conda and not chosen.build.source.is_conda else ""
        message = (
            f"torch {chosen.build} is chosen over {whose}{option.build}{more}, with which {failure.findings[0].message}"
        )
        yield warning("held-back", message)


def explain_all_failed(failures: Sequence[tuple[Option, Conflict]]) -> Iterator[Finding]:
    option, failure = min(
        failures, key=lambda each: (isinstance(each[1], MissingWheel), isinstance(each[1], NeedsOtherTorch))
    )
    finding = failure.findings[0]
    yield finding._replace(message=f"with torch {option.build}, {finding.message}")
    if len(failures) > 1:
        yield note(
            "tried",
            f"all {len(failures)} fitting builds were tried, from {failures[0][0].build} to {failures[-1][0].build}",
        )
