"""Deciding one problem: resolvelib first, and PubGrub for whatever that does not solve."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from packaging.version import Version

from resolver.findings import LazyConflict
from resolver.matrix.extensions import load_extensions
from resolver.solvers.pip import first_pass
from resolver.solvers.pip.answer import Answer, WrongAnswer, check_answer
from resolver.solvers.pip.clash import Clash, Proof, find_clash
from resolver.solvers.pip.conflict import explain_conflict
from resolver.solvers.pip.prefetch import Prefetcher
from resolver.solvers.pip.problem import Problem
from resolver.solvers.pip.wheels import Unusable


class Unsolvable(LazyConflict):
    """The problem has no answer, and `clash` is the shortest reason."""

    def __init__(self, problem: Problem, clash: Clash, proof: Proof | None = None) -> None:
        super().__init__(partial(explain_conflict, clash, problem))
        self.problem, self.clash, self._proof = problem, clash, proof
        self.needs_other_torch = clash.name == "torch" or _is_for_other_build(clash, problem)
        self.holds_for_any_build = proof is not None and not _may_depend_on_build(proof, problem)
        origins = {step.list_chain()[0].need.name for step in clash.steps if step.parent}
        self.packages = tuple(sorted((origins or {clash.name}) - {"torch"}))

    def retell(self, locked: Mapping[str, Version]) -> Unsolvable:
        """Return the failure in terms of these releases. They work together, so what departs from them is to blame."""
        problem = replace(self.problem, locked=locked)
        return Unsolvable(problem, find_clash(self._proof, problem) if self._proof else self.clash)


def _may_depend_on_build(proof: Proof, problem: Problem) -> bool:
    """Return whether another build could change one of the proof's facts. Any release may be unavailable by a rule."""
    sources = problem.graph.sources
    if proof.unavailable or sources.provided.versions:
        return True
    names = {need.name for need in proof.roots} | {need.name for _, needs in proof.needs.values() for need in needs}
    limited = (constraint.dependency.name for constraint in problem.graph.constraints)
    if any(name in sources.matrix.index_only for name in names):
        return True
    if any(need.why for _, needs in proof.needs.values() for need in needs):
        return True
    return not names.isdisjoint([*sources.whole_family, *load_extensions().by_name, *limited])


def _is_for_other_build(clash: Clash, problem: Problem) -> bool:
    newest = next(problem.list_matching(clash.name, [step.need for step in clash.steps]), None)
    picked = newest.wheel() if newest else None
    return isinstance(picked, Unusable) and picked.other_build


def resolve(problem: Problem) -> Answer:
    """Return a checked answer, or raise Unsolvable."""
    answer = _resolve_once(problem)
    while problem.graph.notice(answer.pins):
        answer = _resolve_once(problem)
    return answer


def _resolve_once(problem: Problem) -> Answer:
    if problem.locked:
        # Most often the rest of the lock can stay as it is.
        with contextlib.suppress(WrongAnswer):
            return check_answer(problem, lambda name: next(problem.list_candidates(name, ()), None))
    # torch's metadata is not guessed at here: many builds may be tried, and most fail before it matters.
    prefetcher = Prefetcher(problem.graph, skipped=problem.graph.sources.family)
    prefetcher.follow(problem.roots)
    if (chosen := first_pass.find_pins(problem, prefetcher)) is not None:
        with contextlib.suppress(WrongAnswer):
            return check_answer(problem, chosen.get)

    from resolver.solvers.pip import pubgrub

    decided = pubgrub.decide(problem, prefetcher)
    if isinstance(decided, Answer):
        return decided
    raise Unsolvable(problem, find_clash(decided, problem), decided)
