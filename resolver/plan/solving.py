"""From one target's request to the first build that solves."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from packaging.version import Version

from resolver.bounds import Bound, Bounds
from resolver.compat.refusal import explain_refusal
from resolver.discovery.linked_torch import read_linked_build
from resolver.discovery.wheel_reader import WheelReader
from resolver.findings import Refusal
from resolver.index.client import IndexClient
from resolver.matrix.builds import Matrix
from resolver.matrix.conda_names import to_spec_name
from resolver.matrix.loading import Knowledge
from resolver.plan import sharing
from resolver.plan.agreement import Choice, SearchStopped
from resolver.plan.attempt import BuildSolver, Solution
from resolver.plan.groups import mark_groups
from resolver.plan.judging import judge_solution
from resolver.plan.named_first import NamedFirstSearch
from resolver.plan.new_releases import NewReleaseFinder
from resolver.plan.order import find_kept, keeps_torch, order_attempts
from resolver.plan.search import BuildSearch, Found, NotFound
from resolver.plan.settings import LockSettings
from resolver.plan.targets import TargetPlan
from resolver.plan.wheel_inspector import WheelInspector
from resolver.plan.wheels import PipBuildSolver
from resolver.project.host_defaults import fill_in_request
from resolver.project.request import Request
from resolver.spec.links import Link

if TYPE_CHECKING:
    from resolver.solvers.conda.flavours import ChannelBuilds

#: Its value returns the solved plan, with the findings that are worth their cost only for the one that is chosen.
Solved = Choice[Callable[[], TargetPlan]]

# A solution near the target's own takes about a step a package. One far from it would walk through years of releases.
_STEPS_A_PACKAGE, _SPARE_STEPS = 3, 300


class _Tools(NamedTuple):
    #: With the builds that the channels have, in place of those that the matrix lists.
    request: Request
    solver: BuildSolver
    #: The solver itself, or its part for pip's packages.
    pip: PipBuildSolver
    flavours: ChannelBuilds | None
    finder: NewReleaseFinder
    inspector: WheelInspector


class TargetSolver:
    """Solves one target by itself, and then within whatever bounds the other targets call for."""

    def __init__(self, plan: TargetPlan, known: Knowledge, settings: LockSettings, client: IndexClient) -> None:
        self._plan, self._known, self._settings, self._client = plan, known, settings, client
        self._spec, self._previous = plan.request.spec, plan.previous
        self._alone = plan.solution

    def solve_alone(self) -> Solved:
        """Return the earlier lock's solution if that is current, and else the best. Raise Refusal if there is none."""
        if self._alone:
            return self._describe(self._alone, lambda: self._plan)
        tools = self._tools
        try:
            found = self._search({})
            if isinstance(found, NotFound):
                raise found.make_refusal()
        except Refusal as failure:
            objections = (*tools.inspector.objections, *tools.inspector.findings)
            raise tools.finder.explain_refusal(Refusal(*failure.findings, *objections)) from failure
        self._alone = found[0]
        return self._describe(*found)

    def solve_within(self, bounds: Bounds) -> Solved | None:
        """Return the best solution within the bounds, unless it builds a source where the target alone has a wheel.

        Raise SearchStopped where that takes too many steps.
        """
        assert self._alone
        self._tools.pip.most_steps = _STEPS_A_PACKAGE * len(self._alone.pins) + _SPARE_STEPS
        try:
            found = self._search(bounds)
        except Refusal:
            return None
        finally:
            self._tools.pip.most_steps = None
        if isinstance(found, NotFound):
            if found.was_stopped:
                raise SearchStopped
            return None
        wheels = {pin.name for pin in self._alone.pins if not pin.source}
        return None if any(pin.source and pin.name in wheels for pin in found[0].pins) else self._describe(*found)

    def list_locked_versions(self) -> dict[str, Version]:
        """Return the versions of the earlier lock that are to stay."""
        previous, settings = self._previous, self._settings
        if previous is None or settings.upgrade:
            return {}
        assert self._alone
        locked = replace(self._alone, pins=previous.packages, conda=previous.conda)
        versions = sharing.list_shared_versions(locked, self._spec, self._known.matrix)
        versions["torch"] = Version(previous.build["torch"])
        moving = {*settings.upgrade_packages, *(() if keeps_torch(settings) else ["torch"])}
        return {name: version for name, version in versions.items() if name not in moving}

    def _search(self, bounds: Bounds) -> tuple[Solution, Callable[[], TargetPlan]] | NotFound:
        request, solver, inspector = self._tools.request, self._tools.solver, self._tools.inspector
        previous, settings = self._previous, self._settings
        # `confirm` reads the chosen wheel. If that contradicts the matrix, it corrects the matrix and returns None, and
        # the builds are ranked and searched again.
        while True:
            ranked = inspector.list_options()
            tries = order_attempts(ranked, request, previous, settings, inspector.matrix)
            if self._alone:
                tries = [option for option in tries if sharing.serves_as_well(option, self._alone.option, bounds)]
                if not tries:
                    return NotFound((), None)
            if not tries:
                raise Refusal(*explain_refusal(request.build_request, ranked, inspector.matrix))
            inspector.prefetch(tries[0])
            kept = find_kept(ranked, request, previous, settings, inspector.matrix)
            search = BuildSearch(solver, partial(judge_solution, request.spec, inspector.matrix))
            limits = {name: bound for name, bound in bounds.items() if name != "torch"}
            named_first = NamedFirstSearch(
                search, request.build_request, tries, kept.build.torch if kept else None, limits
            )
            best = named_first.find_best()
            if isinstance(best, NotFound):
                return best
            if confirmed := inspector.confirm(best.solution):
                return confirmed, partial(self._finish, named_first, best, confirmed)

    def _finish(self, named_first: NamedFirstSearch, best: Found, confirmed: Solution) -> TargetPlan:
        request, _, _, flavours, finder, inspector = self._tools
        solution = replace(named_first.explain(best), option=confirmed.option)
        findings = [*solution.findings, *inspector.findings, *finder.list_findings(solution)]
        if flavours:
            findings += flavours.report_unjudged(request.build_request.torch & f">={solution.option.build.torch}")
        solution = mark_groups(replace(solution, findings=tuple(findings)), request.spec)
        return TargetPlan(request, self._previous, inspector.matrix, inspector.list_options(), solution)

    def _describe(self, solution: Solution, finish: Callable[[], TargetPlan]) -> Solved:
        names = {pin.name: pin.provides or (to_spec_name(pin.name),) for pin in solution.conda}
        needs = {
            name: [project for needed in pin.dependencies for project in names.get(needed, ())]
            for pin in solution.conda
            for name in names[pin.name]
        }
        needs |= {pin.name: list(pin.dependencies) for pin in solution.pins}
        versions = sharing.list_shared_versions(solution, self._spec, self._known.matrix)

        def has_release(name: str, bound: Bound) -> bool:
            return name == "torch" or self._tools.solver.has_release(solution, name, bound)

        return Choice(finish, versions, needs, solution.uploaded, has_release)

    @cached_property
    def _tools(self) -> _Tools:
        request, previous, known = self._plan.request, self._previous, self._known
        reader = WheelReader(self._client, self._settings.cache)
        if request.spec.torch_link and not (request.build_request.linked and keeps_torch(self._settings)):
            request = self._read_linked_torch(request.spec.torch_link, reader)
        request, solver, pip, flavours = self._make_solver(request, known.matrix)
        finder = NewReleaseFinder(request.build_request, previous, known.matrix, self._settings)
        if (matrix := finder.extend_matrix(reader)) is not known.matrix:
            request = fill_in_request(request.spec, replace(known, matrix=matrix), previous, request.others)
            request, solver, pip, flavours = self._make_solver(request, matrix)
        inspector = WheelInspector(request.build_request, matrix, reader)
        inspector.inspect_doubted()
        return _Tools(request, solver, pip, flavours, finder, inspector)

    def _read_linked_torch(self, link: str, reader: WheelReader) -> Request:
        """Return the request with the build of the wheel that the spec gives."""
        request, home = self._plan.request, Path(self._spec.file or "").parent
        build = read_linked_build(Link.parse(link), home, request.build_request.target, self._known.matrix, reader)
        return fill_in_request(self._spec, self._known, self._previous, request.others, build)

    def _make_solver(
        self, request: Request, matrix: Matrix
    ) -> tuple[Request, BuildSolver, PipBuildSolver, ChannelBuilds | None]:
        """Return the request with the builds that the channels really have, the solvers, and conda's flavours."""
        pip = PipBuildSolver(request, self._previous, matrix, self._settings, self._client)
        if request.spec.prefer != "conda":
            return request, pip, pip, None
        from resolver.plan.conda import CondaBuildSolver

        conda = CondaBuildSolver(request, self._previous, matrix, self._settings, pip)
        if request.build_request.conda is None:
            return request, conda, pip, None
        build_request = replace(request.build_request, conda=tuple(conda.flavours.list_builds()))
        return replace(request, build_request=build_request), conda, pip, conda.flavours
