"""Solving for one build with conda: conda's packages first, then pip's beside them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from packaging.requirements import Requirement
from packaging.version import Version

from resolver.bounds import Bound, Bounds
from resolver.compat import known_issues
from resolver.compat.choice import Option, judge_option
from resolver.compat.packages import list_ceilings
from resolver.environment import Environment
from resolver.findings import Conflict, Finding, Refusal, error, join_words, note, select_errors, warning
from resolver.lock import Lock
from resolver.lock.conda import CondaPin
from resolver.matrix.builds import Matrix
from resolver.matrix.conda_names import to_spec_name
from resolver.plan.attempt import MissingWheel, Solution
from resolver.plan.settings import LockSettings
from resolver.plan.wheels import PipBuildSolver
from resolver.project.request import Request
from resolver.reach import find_reachable
from resolver.solvers.conda.bounds import ChannelBounds, NoSuchRelease
from resolver.solvers.conda.channels import locate_channels
from resolver.solvers.conda.flavours import ChannelBuilds
from resolver.solvers.conda.named import describe_named, find_cap
from resolver.solvers.conda.repository import Repository
from resolver.solvers.conda.requirements import CondaRequirement, make_match_spec, require_as_written
from resolver.solvers.conda.routing import Fits, Router, Routes
from resolver.solvers.conda.solving import CondaSolution, CondaSolver
from resolver.solvers.named import NamedPackage, Obstacles, sort_named
from resolver.solvers.pip.candidates import Dependency
from resolver.solvers.pip.provided import ProvidedByConda
from resolver.solvers.pip.resolving import Unsolvable

# How many of pip's needs conda is solved again for.
_MOST_MISSES = 20


class CondaBuildSolver:
    def __init__(
        self, request: Request, previous: Lock | None, matrix: Matrix, settings: LockSettings, wheels: PipBuildSolver
    ) -> None:
        self._spec, self._build_request, self._matrix = request.spec, request.build_request, matrix
        self._settings, self._wheels = settings, wheels
        channels = locate_channels(request.spec.conda_channels, matrix.conda.facts["public_channels"])
        settings.progress(f"Reading {join_words(channel.name for channel in channels)}")
        platform, cache = request.build_request.target.platform, settings.conda_cache
        self._repository = Repository(channels, platform, cache, settings.offline, request.spec.cutoff)
        if not self._repository.list_records("python"):
            message = f"there is no python for {platform} in {join_words(channel.name for channel in channels)}"
            raise Refusal(error("bad-channel", message, "Add conda-forge to `channels`, or check its mirror."))
        self.flavours = ChannelBuilds(self._repository, matrix)
        self._as_written = [require_as_written(text, channels) for text in request.spec.conda]
        upgrades = settings.upgrade_packages
        self._router = Router(
            self._repository, matrix.conda.names, self.flavours.family, _list_kept_from_pypi(previous, settings)
        )
        self._bounds = ChannelBounds(self._repository, self._router, {each.name for each in request.spec.pip})
        pins = previous.conda if previous and not settings.upgrade else ()
        self._first = {name for name in map(self._router.find_package, upgrades) if name}
        self._kept = {
            pin.name: pin
            for pin in pins
            if pin.name not in self._first and upgrades.isdisjoint({to_spec_name(pin.name), *pin.provides})
        }
        #: Where each build's packages came from, once it has solved.
        self._routes: dict[tuple[str, bool], Routes] = {}

    def list_named(self, option: Option) -> list[NamedPackage]:
        routes = self._get_routes(option) or self._route_packages(option, not option.build.source.is_conda, None)
        named = [
            describe_named(name, needed, self._kept.get(needed.name), option.target.interpreter, self._repository)
            for name, needed in routes.named.items()
        ]
        from_pip = [each for each in (*routes.pip, *self._spec.pip) if each.name not in routes.named]
        named += self._wheels.list_named(option, from_pip) if from_pip else []
        return sort_named(named, self._settings.upgrade_packages)

    def solve(self, option: Option, bounds: Bounds) -> Solution:
        self._settings.progress(f"Solving conda's packages for torch {option.build}")
        # Until the build has solved, a package without a build for this Python may yet come from PyPI.
        if known_routes := self._get_routes(option):
            self._bounds.refuse_on_sight(known_routes, bounds, option.target.interpreter)
        solver = self._make_solver(option)
        routes, requirements, conda_solution = self._solve_conda_alone(option, solver, bounds)
        packages = [*routes.pip, *self._spec.pip]
        for_pip = {name: bound for name, bound in bounds.items() if name not in routes.named}
        for _ in range(_MOST_MISSES):
            provided = self._describe_provided(conda_solution.pins, option)
            try:
                solution: Solution | Conflict = self._wheels.solve(option, for_pip, packages, provided)
            except Conflict as failure:
                solution = failure
            # pip cannot move conda's packages, so conda is asked to make room. Later misses follow from the first.
            requirement = next(
                (self._to_conda_requirement(dependency, conda_solution) for dependency in provided.misses[:1]), None
            )
            if requirement is None or requirement in requirements:
                break
            try:
                conda_solution = solver.solve([*requirements, requirement], self._first)
            except Conflict:
                break
            requirements.append(requirement)
        if isinstance(solution, Conflict):
            raise self._add_channel_reasons(solution, routes)
        findings = (
            *self._note_origins(routes, provided),
            *conda_solution.findings,
            *solution.findings,
            *self._warn_of_duplicates(solution, conda_solution),
        )
        option = self._judge_with_cudnn(solution.option, conda_solution.pins)
        self._routes.setdefault((str(option.build), option.build.source.is_conda), routes)
        releases = {pin.name: pin.release for pin in conda_solution.pins}
        versions = {**solution.versions, **{name: releases[needed.name] for name, needed in routes.named.items()}}
        solution = replace(solution, option=option, findings=findings, conda=conda_solution.pins, versions=versions)
        return replace(solution, list_reached=partial(self._list_reached, solution, routes))

    def _list_reached(self, solution: Solution, routes: Routes, asked: Sequence[Requirement]) -> set[tuple[str, str]]:
        asked = _select_applicable(asked, solution.option)
        reached = solution.list_reached([*asked, *map(self._router.to_project, asked)])
        roots = ["python", "pip", *(requirement.name for requirement in self._as_written)]
        roots += [routes.named[requirement.name].name for requirement in asked if requirement.name in routes.named]
        roots += [pin.name for pin in solution.conda if any(("pip", name) in reached for name in pin.provides)]
        needs = {pin.name: pin.dependencies for pin in solution.conda}
        return reached | {("conda", name) for name in find_reachable(roots, needs)}

    def has_release(self, solution: Solution, name: str, bound: Bound) -> bool:
        pin = next((pin for pin in solution.conda if name in (to_spec_name(pin.name), *pin.provides)), None)
        if pin is None or any(each.name == name for each in solution.pins):
            return self._wheels.has_release(solution, name, bound)
        return self._bounds.find_lack(name, pin.name, bound, solution.option.target.interpreter) is None

    def list_obstacles(self, failure: Conflict, name: str, version: Version, chosen: Solution) -> Obstacles:
        if isinstance(failure, NoSuchRelease):
            return Obstacles((failure.findings[0].message,), failure.findings[0].hint)
        named = self._routes[str(chosen.option.build), chosen.option.build.source.is_conda].named
        if name in named:
            packages = {needed.name for needed in named.values()}
            dependents = [pin for pin in chosen.conda if pin.name in packages]
            if cap := find_cap(named[name].name, version, dependents, self._repository):
                return Obstacles((cap,), is_cap=True)
            if cap := _find_pips_cap(failure, named[name].name, chosen):
                return Obstacles((cap,), is_cap=True)
        return self._wheels.list_obstacles(failure, name, version, chosen)

    def _solve_conda_alone(
        self, option: Option, solver: CondaSolver, bounds: Bounds
    ) -> tuple[Routes, list[CondaRequirement], CondaSolution]:
        is_conda, tried = option.build.source.is_conda, None
        # Whether each package installs by itself takes a solve apiece, so that is asked only once they fail together.
        for fits in (None, solver.fits):
            routes = self._route_packages(option, not is_conda, fits)
            requirements = [*routes.conda, *self._as_written, *self._list_limits(option)]
            requirements += self._bounds.list_requirements(routes, bounds)
            if requirements != tried:
                try:
                    return routes, requirements, solver.solve(requirements, self._first)
                except Conflict as conflict:
                    failure, tried = conflict, requirements
        # A build that the channel cannot install at all says nothing about the spec's packages.
        if is_conda and (broken := solver.find_conflict_of_build()):
            raise MissingWheel(*broken.findings)
        raise failure.blame(*_list_blamed(routes, requirements, solver))

    def find_conflict_without_torch(self, option: Option, bounds: Bounds) -> Conflict | None:
        # What needs torch may come from either side, so only what is certain to come from each is tried there.
        solver = self._make_solver(option)
        for_conda, routes = (self._route_packages(option, is_wheel, solver.fits) for is_wheel in (True, False))
        requirements = [*for_conda.conda, *self._as_written, *self._bounds.list_requirements(for_conda, bounds)]
        if own := solver.find_conflict_without_torch(requirements):
            return own
        for_pip = {name: bound for name, bound in bounds.items() if name not in routes.named}
        own = self._wheels.find_conflict_without_torch(option, for_pip, [*routes.pip, *self._spec.pip])
        # PyPI's releases of what conda brings prove nothing.
        if own is None or (isinstance(own, Unsolvable) and own.clash.name in routes.named):
            return None
        return self._add_channel_reasons(own, routes)

    def _get_routes(self, option: Option) -> Routes | None:
        return self._routes.get((str(option.build), option.build.source.is_conda))

    def _make_solver(self, option: Option) -> CondaSolver:
        return CondaSolver(self._repository, self.flavours, self._matrix, option.build, option.target, self._kept)

    def _route_packages(self, option: Option, torch_is_a_wheel: bool, fits: Fits | None) -> Routes:
        wanted = _select_applicable(self._spec.packages, option)
        # The spec says where these come from.
        placed = [requirement for requirement in wanted if self._spec.only_from_pip(requirement.name)]
        routes = self._router.route(
            [requirement for requirement in wanted if requirement not in placed],
            torch_is_a_wheel,
            fits or (lambda _: True),
        )
        routes.pip += placed
        return routes

    def _list_limits(self, option: Option) -> Iterator[CondaRequirement]:
        """Yield what the known issues, the rules and `pip` ask of a package, should conda bring it."""
        limits = [
            (requirement, f"`pip` asks for {requirement}") for requirement in _select_applicable(self._spec.pip, option)
        ]
        for issue in self._wheels.graphs.list_constraining(option):
            why = f"{known_issues.describe(issue)}"
            limits += [(Requirement(text), f"{text} is needed: {why}") for text in issue.get("constraints", ())]
        spec = self._spec
        environment = Environment.from_build(option.build, option.target, (), spec.allow, True, spec.overridden)
        limits += [(Requirement(text), why) for text, why in list_ceilings(environment, spec.list_ranges, self._matrix)]
        for requirement, why in limits:
            package = self._router.find_package(requirement.name)
            if requirement.specifier and package and package not in self.flavours.family:
                yield CondaRequirement(make_match_spec(package, requirement.specifier), why, installs=False)

    def _to_conda_requirement(self, dependency: Dependency, conda_solution: CondaSolution) -> CondaRequirement | None:
        why = f"pip's packages need {dependency}"
        if pin := next((pin for pin in conda_solution.pins if dependency.name in pin.provides), None):
            return CondaRequirement(make_match_spec(pin.name, dependency.specifier), why, installs=False)
        return (
            CondaRequirement(make_match_spec(dependency.name, dependency.specifier), why)
            if dependency.name in self.flavours.family
            else None
        )

    def _describe_provided(self, pins: Sequence[CondaPin], option: Option) -> ProvidedByConda:
        def withheld(name: str) -> str | None:
            if not option.build.source.is_conda:
                return None
            if name in self.flavours.family:
                return f"the channel has no such {name} for torch {option.build}; a wheel may not load beside it"
            if re.fullmatch(self._matrix.conda.facts["cuda_wheels"], name):
                return "pip may bring no CUDA library beside conda's torch"
            return None

        return ProvidedByConda({name: pin.release for pin in pins for name in pin.provides}, withheld)

    def _note_origins(self, routes: Routes, provided: ProvidedByConda) -> Iterator[Finding]:
        for name, why in routes.lacks.items():
            if name not in provided.versions:
                yield note("from-pypi", f"{name} comes from PyPI: {why}")
        for name in sorted({requirement.name for requirement in self._spec.pip}.intersection(provided.versions)):
            yield note("from-conda", f"{name} is under `pip`, but conda's packages need it, and pip never replaces one")

    def _warn_of_duplicates(self, solution: Solution, conda_solution: CondaSolution) -> Iterator[Finding]:
        names = {to_spec_name(pin.name) for pin in conda_solution.pins}
        for pin in solution.pins:
            # conda's `graphviz` and PyPI's are known to be two things.
            if pin.name in names and not self._matrix.conda.names.list_packages(pin.name):
                message = f"both conda and pip install a {pin.name}, and pip's may write over conda's"
                yield warning("two-managers", message, "Take it from one of them, if they are the same thing.")

    def _add_channel_reasons(self, failure: Conflict, routes: Routes) -> Conflict:
        finding = failure.findings[0]
        words = set(re.findall(r"[\w-]+", finding.message))
        lines = [f"{name} was looked for on PyPI, as {why}" for name, why in routes.lacks.items() if name in words]
        failure.findings = (finding._replace(message="\n".join([finding.message, *lines])),)
        return failure

    def _judge_with_cudnn(self, option: Option, pins: Sequence[CondaPin]) -> Option:
        """Judge the build again with the cuDNN that was taken, since conda-forge's is a package of its own."""
        cudnn = next((pin for pin in pins if pin.name in self._matrix.conda.facts["cudnn_packages"]), None)
        if cudnn is None or option.build.cudnn or not (option.build.cuda and option.build.source.is_conda):
            return option
        build = self._matrix.hardware.with_cudnn(option.build, str(cudnn.release), "documented")
        settled = judge_option(build, replace(self._build_request, target=option.target), self._matrix)
        if faults := select_errors(settled.findings):
            raise Conflict(*faults)
        return settled


def _find_pips_cap(failure: Conflict, package: str, chosen: Solution) -> str | None:
    """Return how one of pip's packages limits this one of conda's, if that is what the failure came to."""
    if not isinstance(failure, Unsolvable) or failure.clash.name not in chosen.versions:
        return None
    projects = next(pin.provides for pin in chosen.conda if pin.name == package)
    for miss in failure.problem.graph.sources.provided.misses:
        if miss.name in projects:
            return f"another package needs {miss} ({failure.clash.name} {chosen.versions[failure.clash.name]})"
    return None


def _list_blamed(routes: Routes, requirements: Sequence[CondaRequirement], solver: CondaSolver) -> Iterator[str]:
    """Yield the first named package that cannot be had beside the build even by itself."""
    for name, needed in routes.named.items():
        if not solver.fits_build([requirement for requirement in requirements if requirement.name == needed.name]):
            yield name
            return


def _list_kept_from_pypi(previous: Lock | None, settings: LockSettings) -> set[str]:
    if previous is None or not previous.conda or settings.upgrade:
        return set()
    return {pin.name for pin in previous.packages} - previous.asked_of_pip - settings.upgrade_packages


def _select_applicable(requirements: Iterable[Requirement], option: Option) -> list[Requirement]:
    markers = option.target.markers()
    return [
        requirement
        for requirement in requirements
        if requirement.marker is None or requirement.marker.evaluate(markers)
    ]
