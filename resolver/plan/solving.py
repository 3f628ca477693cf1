"""From a request to the first build that solves. Only this part of `lock` uses the network."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from resolver.compat.choice import Option
from resolver.compat.refusal import explain_refusal
from resolver.discovery.wheel_reader import WheelReader
from resolver.findings import Finding, Refusal
from resolver.index.client import IndexClient
from resolver.lock import Lock
from resolver.matrix.builds import Matrix
from resolver.matrix.loading import Knowledge
from resolver.plan.attempt import BuildSolver, Solution
from resolver.plan.named_first import NamedFirstSearch
from resolver.plan.new_releases import NewReleaseFinder
from resolver.plan.order import find_kept, order_attempts
from resolver.plan.search import BuildSearch
from resolver.plan.settings import LockSettings
from resolver.plan.wheel_inspector import WheelInspector
from resolver.plan.wheels import PipBuildSolver
from resolver.project.host_defaults import fill_in_request
from resolver.project.request import Request
from resolver.spec.model import Spec

if TYPE_CHECKING:
    from resolver.solvers.conda.flavours import ChannelBuilds


@dataclass(frozen=True)
class SearchResult:
    #: With the builds that the channels have, in place of those that the matrix lists.
    request: Request
    #: With what the indexes and the wheels showed.
    matrix: Matrix
    ranked: list[Option]
    solution: Solution


def solve_request(
    request: Request,
    previous: Lock | None,
    known: Knowledge,
    settings: LockSettings,
    judge: Callable[[Spec, Matrix, Solution], list[Finding]],
) -> SearchResult:
    """Return the best solution that `judge` accepts. It raises Conflict to have the next build tried."""
    client = IndexClient(settings.addresses, settings.cache, settings.offline, settings.progress)
    reader, matrix = WheelReader(client, settings.cache), known.matrix
    try:
        request, solver, flavours = _make_solver(request, previous, matrix, settings, client)
        finder = NewReleaseFinder(request.build_request, previous, matrix, settings)
        if (matrix := finder.extend_matrix(reader)) is not known.matrix:
            request = fill_in_request(request.spec, replace(known, matrix=matrix), previous)
            request, solver, flavours = _make_solver(request, previous, matrix, settings, client)

        inspector = WheelInspector(request.build_request, matrix, reader)
        inspector.inspect_doubted()
        # `confirm` reads the chosen wheel. If that contradicts the matrix, it corrects the matrix and returns None, and
        # the builds are ranked and searched again.
        solution = None
        while solution is None:
            ranked = inspector.list_options()
            try:
                tries = order_attempts(ranked, request, previous, settings, inspector.matrix)
                if not tries:
                    raise Refusal(*explain_refusal(request.build_request, ranked, inspector.matrix))
                inspector.prefetch(tries[0])
                kept = find_kept(ranked, request, previous, settings, inspector.matrix)
                search = BuildSearch(solver, partial(judge, request.spec, inspector.matrix))
                named_first = NamedFirstSearch(search, request.build_request, tries, kept.build.torch if kept else None)
                solution = inspector.confirm(named_first.find_best())
            except Refusal as failure:
                raise finder.explain_refusal(
                    Refusal(*failure.findings, *inspector.objections, *inspector.findings)
                ) from failure
        findings = [*solution.findings, *inspector.findings, *finder.list_findings(solution), *client.findings]
        if flavours:
            findings += flavours.report_unjudged(request.build_request.torch & f">={solution.option.build.torch}")
        return SearchResult(
            request, inspector.matrix, inspector.list_options(), replace(solution, findings=tuple(findings))
        )
    finally:
        client.close()


def _make_solver(
    request: Request, previous: Lock | None, matrix: Matrix, settings: LockSettings, client: IndexClient
) -> tuple[Request, BuildSolver, ChannelBuilds | None]:
    """Return the request with the builds that the channels really have, the solver, and conda's flavours of torch."""
    pip = PipBuildSolver(request, previous, matrix, settings, client)
    if request.spec.prefer != "conda":
        return request, pip, None
    from resolver.plan.conda import CondaBuildSolver

    conda = CondaBuildSolver(request, previous, matrix, settings, pip)
    if request.build_request.conda is None:
        return request, conda, None
    return (
        replace(request, build_request=replace(request.build_request, conda=tuple(conda.flavours.list_builds()))),
        conda,
        conda.flavours,
    )
