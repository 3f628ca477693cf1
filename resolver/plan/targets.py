"""What is known of one target before any solve, and what is said of it afterwards."""

from __future__ import annotations

from dataclasses import dataclass, replace

from resolver.compat import known_issues
from resolver.compat.choice import Option, rank_builds
from resolver.compat.held_back import explain_held_back
from resolver.compat.reasons import SHARED, explain_choice
from resolver.findings import Finding, join_words, note
from resolver.lock import Lock
from resolver.lock.file import Locks
from resolver.matrix.builds import Matrix
from resolver.matrix.loading import Knowledge
from resolver.plan import locking
from resolver.plan.attempt import Solution
from resolver.plan.judging import judge_kept_lock
from resolver.plan.order import find_kept
from resolver.plan.settings import LockSettings
from resolver.project.host_defaults import fill_in_request, warn_about_host
from resolver.project.request import Request, add_locked_build
from resolver.spec.model import Spec


@dataclass(frozen=True)
class TargetPlan:
    request: Request
    #: Its earlier lock.
    previous: Lock | None
    #: After a solve, this has what the indexes and the wheels showed.
    matrix: Matrix
    ranked: list[Option]
    #: None until it is solved, unless the earlier lock is current.
    solution: Solution | None = None
    #: The solution is the earlier lock's.
    is_kept: bool = False
    #: It has another release of torch than it would have by itself.
    shares_torch: bool = False


def plan_target(
    spec: Spec, previous: Lock | None, earlier: Locks, known: Knowledge, settings: LockSettings
) -> TargetPlan:
    """Fill in and rank, and keep the earlier lock if it is current and the rules still pass it. No network is needed.

    `earlier` holds the earlier locks of all targets.
    """
    others = [earlier[name] for name in sorted(earlier, key=str) if earlier[name] is not previous]
    recalled = add_locked_build(known, previous)
    request, matrix = fill_in_request(spec, recalled, previous, others), recalled.matrix
    ranked = list(rank_builds(request.build_request, matrix))
    plan = TargetPlan(request, previous, matrix, ranked)
    kept = find_kept(ranked, request, previous, settings, matrix)
    if not (previous and kept and locking.is_current(previous, kept, request, settings)):
        return plan
    findings = judge_kept_lock(spec, matrix, previous, kept)
    if findings is None:
        return plan
    return replace(plan, solution=Solution(kept, previous.packages, tuple(findings), previous.conda), is_kept=True)


def explain_plan(
    plan: TargetPlan, solution: Solution, known: Knowledge, settings: LockSettings
) -> tuple[str, list[Finding]]:
    """Return why this build was chosen, and what the user should know about it."""
    request, ranked, chosen, findings = plan.request, plan.ranked, solution.option, list(solution.findings)
    why = explain_choice(chosen, request.build_request, ranked)
    if plan.shares_torch:
        why = SHARED + why
    elif solution.deciders:
        why = f"{join_words(solution.deciders)} decided torch, by ruling out the better builds; {why}"
    best = next(option for option in ranked if option.usable)
    kept = find_kept(ranked, request, plan.previous, settings, plan.matrix)
    if kept and kept is not best and chosen.build.torch == kept.build.torch:
        why = f"the existing lock has this release, and {why}"
        message = f"torch {chosen.build.torch} is kept from the existing lock"
        findings.append(note("kept", message, "`--upgrade` chooses afresh."))
    else:
        is_decided = bool(solution.deciders) or plan.shares_torch
        findings[:0] = explain_held_back(chosen, request.build_request, ranked, plan.matrix, is_decided)
    findings += [finding for finding in chosen.findings if finding.code != known_issues.RISK]
    findings += warn_about_host(request, chosen, known)
    return why, [*request.spec.findings, *findings]
