"""Trying builds in order until one solves. Only a conflict moves on to the next; an outage never does."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from resolver.compat.choice import Option
from resolver.findings import Conflict, Finding, Refusal, join_words, note, warning
from resolver.plan.attempt import BuildSolver, MissingWheel, Solution
from resolver.target import Target

if TYPE_CHECKING:
    from resolver.bounds import Bounds

FailedBuild = tuple[Option, Conflict]
Failures = Sequence[FailedBuild]


@dataclass(frozen=True)
class Found:
    solution: Solution
    #: The option as it stands in the order. The solution's own has what the solve settled.
    option: Option
    #: The builds that were tried before it.
    failures: Failures


@dataclass(frozen=True)
class NotFound:
    failures: Failures
    #: The conflict of the packages among themselves, which no build could mend.
    own: Conflict | None
    #: A solve ran out of steps, so there may be a solution after all.
    was_stopped: bool = False

    def make_refusal(self) -> Refusal:
        return self.own or Refusal(*explain_all_failed(self.failures))


class BuildSearch:
    """`judge` returns the warnings on a solution, or raises Conflict to have the next build tried."""

    def __init__(self, solver: BuildSolver, judge: Callable[[Solution], list[Finding]]) -> None:
        self.solver, self._judge = solver, judge

    def run(self, order: Sequence[Option], bounds: Bounds) -> Found | NotFound:
        """Return the first solution within the bounds. If that compiles extensions, the first that compiles fewest."""
        failures: list[FailedBuild] = []
        # For each target that met a conflict: that of the packages among themselves, if they have one.
        alone: dict[Target, Conflict | None] = {}
        for number, option in enumerate(order):
            if alone.get(option.target):
                continue
            try:
                first = Found(self._attempt(option, bounds), option, failures)
            except Conflict as failure:
                failures.append((option, failure))
                is_builds = isinstance(failure, MissingWheel) or failure.needs_other_torch
                if failure.holds_for_any_build:
                    alone[option.target] = failure
                # With bounds, a lone build's own failure says all.
                elif option.target not in alone and not is_builds and not (bounds and len(order) == 1):
                    alone[option.target] = self.solver.find_conflict_without_torch(option, bounds)
                continue
            except Refusal as refusal:
                if not bounds:
                    raise
                # The bounds are only a wish, so what refuses them does not refuse the spec.
                return NotFound(failures, Conflict(*refusal.findings), refusal.findings[0].code == "too-deep")
            return self._prefer_prebuilt(first, order[number + 1 :], bounds)
        return NotFound(failures, next(iter(alone.values()), None))

    def _attempt(self, option: Option, bounds: Bounds) -> Solution:
        solution = self.solver.solve(option, bounds)
        return replace(solution, findings=(*solution.findings, *self._judge(solution)))

    def _prefer_prebuilt(self, first: Found, rest: Sequence[Option], bounds: Bounds) -> Found:
        best = first
        for option in rest:
            if not best.solution.compiled:
                break
            with contextlib.suppress(Conflict):
                if best.solution.has_wheels_for(option):
                    other = replace(first, solution=self._attempt(option, bounds), option=option)
                    best = min(best, other, key=lambda found: len(found.solution.compiled))
        if best is first:
            return first
        names = sorted({*first.solution.compiled} - {*best.solution.compiled})
        message = (
            f"torch {best.option.build} is chosen over {first.option.build}, "
            f"for which there is no prebuilt wheel of {join_words(names)}"
        )
        hint = f"`compile: [{', '.join(names)}]` builds from source instead."
        findings = (warning("held-back", message, hint), *best.solution.findings)
        return replace(best, solution=replace(best.solution, findings=findings))


def find_deciding(failures: Failures) -> FailedBuild | None:
    """Return the last build that the spec's packages ruled out. Those packages decided torch."""
    return next((each for each in reversed(failures) if each[1].packages), None)


def explain_passed_over(failures: Failures, chosen: Option, deciding: FailedBuild | None) -> Iterator[Finding]:
    """Say why better builds were not taken. That a package needs this torch calls for no action, so it is a note."""
    if failures:
        option, failure = deciding or failures[0]
        more = ""
        if len(failures) > 1:
            which = "the first" if option is failures[0][0] else "one"
            since = "" if option is failures[0][0] else f", from {failures[0][0].build} down"
            more = f" ({which} of {len(failures)} builds that failed{since})"
        whose = "conda's " if option.build.source.is_conda and not chosen.build.source.is_conda else ""
        message = (
            f"torch {chosen.build} is chosen over {whose}{option.build}{more}, with which {failure.findings[0].message}"
        )
        yield note("held-back", message) if deciding else warning("held-back", message)


def find_most_telling(failures: Failures) -> FailedBuild:
    """Return the first failure that got furthest: past the index's wheels, and past the release of torch."""
    return min(failures, key=lambda each: (isinstance(each[1], MissingWheel), each[1].needs_other_torch))


def explain_all_failed(failures: Failures) -> Iterator[Finding]:
    option, failure = find_most_telling(failures)
    finding = failure.findings[0]
    yield finding._replace(message=f"with torch {option.build}, {finding.message}")
    if len(failures) > 1:
        yield note(
            "tried",
            f"all {len(failures)} fitting builds were tried, from {failures[0][0].build} to {failures[-1][0].build}",
        )
