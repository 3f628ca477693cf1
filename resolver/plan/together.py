"""Solving all of a spec's targets, over one set of fetched pages. Only this part of `lock` uses the network."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TypeVar

from resolver.findings import Finding
from resolver.index.client import IndexClient
from resolver.matrix.loading import Knowledge
from resolver.plan import sharing
from resolver.plan.agreement import Agreement, Split
from resolver.plan.settings import LockSettings
from resolver.plan.solving import TargetSolver
from resolver.plan.targets import TargetPlan
from resolver.selection import ByTarget, map_targets

T = TypeVar("T")


def solve_targets(
    plans: ByTarget[TargetPlan], known: Knowledge, settings: LockSettings
) -> tuple[dict[str | None, TargetPlan], Mapping[str, Split], list[Finding]]:
    """Return each target's plan with its solution, the packages that have several versions, and further findings."""
    with closing(IndexClient(settings.addresses, settings.cache, settings.offline, settings.progress)) as client:
        solvers = {name: TargetSolver(plan, known, settings, client) for name, plan in plans.items()}
        alone = _run_together({name: solver.solve_alone for name, solver in solvers.items()}, client)
        chosen, splits, findings = alone, dict[str, Split](), list[Finding]()
        if len(plans) > 1:
            first = {str(name): choice for name, choice in alone.items()}
            locked = {str(name): solver.list_locked_versions() for name, solver in solvers.items()}
            named = {each.name for plan in plans.values() for each in plan.request.build_request.packages}
            agreement = Agreement(
                first,
                lambda name, bounds: solvers[name].solve_within(bounds),
                locked,
                known.matrix.companions.names,
                named,
            )
            agreed, splits = agreement.find(), agreement.splits
            chosen = {name: agreed[str(name)] for name in plans}
            findings += sharing.explain_sharing(sharing.list_versions(first), sharing.list_versions(agreed), named)
        solved = _run_together({name: choice.value for name, choice in chosen.items()}, client)
        for name, plan in solved.items():
            solved[name] = replace(plan, shares_torch=chosen[name].versions["torch"] != alone[name].versions["torch"])
        return solved, splits, [*findings, *client.findings]


def _run_together(steps: ByTarget[Callable[[], T]], client: IndexClient) -> dict[str | None, T]:
    """Run a step for each target. They wait for the network side by side, and none sees another's result."""
    tasks = {name: partial(client.once.run, step, step) for name, step in steps.items()}
    for task in list(tasks.values())[1:]:
        client.workers.submit(task)
    return map_targets(tasks, lambda task: task())
