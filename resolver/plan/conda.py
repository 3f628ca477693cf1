"""One build's attempt at a conda lock: conda's packages first, then pip's beside them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from packaging.requirements import Requirement

from resolver.compat import known_issues
from resolver.compat.choice import Option, judged
from resolver.findings import Conflict, Finding, Refusal, error, errors, listed, note, warning
from resolver.lock import Lock
from resolver.lock.conda import CondaPin
from resolver.matrix.builds import Matrix
from resolver.matrix.conda_names import to_spec_name
from resolver.plan.attempt import Absent, Found
from resolver.plan.settings import Settings
from resolver.plan.wheels import WheelAttempts
from resolver.project.request import Request
from resolver.solvers.conda.channels import locate
from resolver.solvers.conda.flavours import Flavours
from resolver.solvers.conda.repository import Repository
from resolver.solvers.conda.requirements import Ask, match_spec
from resolver.solvers.conda.routing import Fits, Router, Routes
from resolver.solvers.conda.solving import CondaSolution, Solver
from resolver.solvers.pip.graph import Need
from resolver.solvers.pip.provided import Provided

# How many of pip's needs conda is solved again for.
_MOST_MISSES = 20


class CondaAttempts:
    def __init__(
        self, request: Request, previous: Lock | None, matrix: Matrix, settings: Settings, wheels: WheelAttempts
    ) -> None:
        self._spec, self._wish, self._matrix = request.spec, request.wish, matrix
        self._settings, self._wheels = settings, wheels
        channels = locate(request.spec.conda_channels, matrix.conda.facts["public_channels"])
        settings.progress(f"Reading {listed(channel.name for channel in channels)}")
        platform, cache = request.wish.target.platform, settings.cache.folder / "conda-channels"
        self._repository = Repository(channels, platform, cache, settings.offline, request.spec.cutoff)
        if not self._repository.records("python"):
            message = f"there is no python for {platform} in {listed(channel.name for channel in channels)}"
            raise Refusal(error("bad-channel", message, "Add conda-forge to `channels`, or check its mirror."))
        self.flavours = Flavours(self._repository, matrix)
        upgrades = settings.upgrade_packages
        self._router = Router(self._repository, matrix.conda.names, self.flavours.family, _with_pip(previous, settings))
        pins = previous.conda if previous and not settings.upgrade else ()
        self._first = {name for name in map(self._router.package, upgrades) if name}
        self._kept = {
            pin.name: pin
            for pin in pins
            if pin.name not in self._first and upgrades.isdisjoint({to_spec_name(pin.name), *pin.provides})
        }

    def solve(self, option: Option) -> Found:
        self._settings.progress(f"Solving conda's packages for torch {option.build}")
        solver = self._solver(option)
        routes, asks, environment = self._first_solve(option, solver)
        packages = [*routes.pip, *self._spec.pip]
        for _ in range(_MOST_MISSES):
            provided = self._provided(environment.pins, option)
            try:
                found: Found | Conflict = self._wheels.solve(option, packages, provided)
            except Conflict as failure:
                found = failure
            # pip cannot move conda's packages, so conda is asked to make room. Later misses follow from the first.
            ask = next((self._ask_for(need, environment) for need in provided.misses[:1]), None)
            if ask is None or ask in asks:
                break
            try:
                environment = solver.solve([*asks, ask], self._first)
            except Conflict:
                break
            asks.append(ask)
        if isinstance(found, Conflict):
            raise self._naming_channels(found, routes)
        findings = (
            *self._origins(routes, provided),
            *environment.findings,
            *found.findings,
            *self._twice(found, environment),
        )
        option = self._with_cudnn(found.option, environment.pins)
        return replace(found, option=option, findings=findings, conda=environment.pins)

    def _first_solve(self, option: Option, solver: Solver) -> tuple[Routes, list[Ask], CondaSolution]:
        is_conda, tried = option.build.source.is_conda, None
        # Whether each package installs by itself takes a solve apiece, so that is asked only once they fail together.
        for fits in (None, solver.fits):
            routes = self._routes(option, not is_conda, fits)
            asks = [*routes.asks, *self._limits(option)]
            if asks != tried:
                try:
                    return routes, asks, solver.solve(asks, self._first)
                except Conflict as conflict:
                    failure, tried = conflict, asks
        # A build that the channel cannot install at all says nothing about the spec's packages.
        if is_conda and (broken := solver.conflict_of_build()):
            raise Absent(*broken.findings)
        raise failure

    def conflict_without_torch(self, option: Option) -> Conflict | None:
        # What needs torch may come from either side, so only what is certain to come from each is tried there.
        solver = self._solver(option)
        for_conda, routes = (self._routes(option, is_wheel, solver.fits) for is_wheel in (True, False))
        own = solver.conflict_without_torch(for_conda.asks)
        if own is None and (own := self._wheels.conflict_without_torch(option, [*routes.pip, *self._spec.pip])):
            return self._naming_channels(own, routes)
        return own

    def _solver(self, option: Option) -> Solver:
        return Solver(self._repository, self.flavours, self._matrix, option.build, option.target, self._kept)

    def _routes(self, option: Option, torch_is_a_wheel: bool, fits: Fits | None) -> Routes:
        wanted = _applicable(self._spec.packages, option)
        # The spec says where these come from.
        placed = [each for each in wanted if self._spec.only_from_pip(each.name)]
        routes = self._router.route(
            [each for each in wanted if each not in placed], torch_is_a_wheel, fits or (lambda _: True)
        )
        routes.pip += placed
        return routes

    def _limits(self, option: Option) -> Iterator[Ask]:
        """What the known issues and `pip` ask of a package, should conda bring it."""
        limits = [(each, f"`pip` asks for {each}") for each in _applicable(self._spec.pip, option)]
        for issue in self._wheels.constraining(option):
            why = f"{known_issues.describe(issue)}"
            limits += [(Requirement(text), f"{text} is needed: {why}") for text in issue.get("constraints", ())]
        for requirement, why in limits:
            package = self._router.package(requirement.name)
            if requirement.specifier and package and package not in self.flavours.family:
                yield Ask(match_spec(package, requirement.specifier), why, installs=False)

    def _ask_for(self, need: Need, environment: CondaSolution) -> Ask | None:
        why = f"pip's packages need {need}"
        if pin := next((pin for pin in environment.pins if need.name in pin.provides), None):
            return Ask(match_spec(pin.name, need.specifier), why, installs=False)
        return Ask(match_spec(need.name, need.specifier), why) if need.name in self.flavours.family else None

    def _provided(self, pins: Sequence[CondaPin], option: Option) -> Provided:
        def withheld(name: str) -> str | None:
            if not option.build.source.is_conda:
                return None
            if name in self.flavours.family:
                return f"the channel has no such {name} for torch {option.build}; a wheel may not load beside it"
            if re.fullmatch(self._matrix.conda.facts["cuda_wheels"], name):
                return "pip may bring no CUDA library beside conda's torch"
            return None

        return Provided({name: pin.release for pin in pins for name in pin.provides}, withheld)

    def _origins(self, routes: Routes, provided: Provided) -> Iterator[Finding]:
        for name, why in routes.lacks.items():
            if name not in provided.versions:
                yield note("from-pypi", f"{name} comes from PyPI: {why}")
        for name in sorted({each.name for each in self._spec.pip}.intersection(provided.versions)):
            yield note("from-conda", f"{name} is under `pip`, but conda's packages need it, and pip never replaces one")

    def _twice(self, found: Found, environment: CondaSolution) -> Iterator[Finding]:
        names = {to_spec_name(pin.name) for pin in environment.pins}
        for pin in found.pins:
            # conda's `graphviz` and PyPI's are known to be two things.
            if pin.name in names and not self._matrix.conda.names.packages(pin.name):
                message = f"both conda and pip install a {pin.name}, and pip's may write over conda's"
                yield warning("two-managers", message, "Take it from one of them, if they are the same thing.")

    def _naming_channels(self, failure: Conflict, routes: Routes) -> Conflict:
        finding = failure.findings[0]
        words = set(re.findall(r"[\w-]+", finding.message))
        lines = [f"{name} was looked for on PyPI, as {why}" for name, why in routes.lacks.items() if name in words]
        return type(failure)(finding._replace(message="\n".join([finding.message, *lines])))

    def _with_cudnn(self, option: Option, pins: Sequence[CondaPin]) -> Option:
        """conda-forge's cuDNN is a package of its own, so the build is judged again with the one that was taken."""
        cudnn = next((pin for pin in pins if pin.name in self._matrix.conda.facts["cudnn_packages"]), None)
        if cudnn is None or option.build.cudnn or not (option.build.cuda and option.build.source.is_conda):
            return option
        build = self._matrix.hardware.with_cudnn(option.build, str(cudnn.release), "documented")
        settled = judged(build, replace(self._wish, target=option.target), self._matrix)
        if faults := errors(settled.findings):
            raise Conflict(*faults)
        return settled


def _with_pip(previous: Lock | None, settings: Settings) -> set[str]:
    if previous is None or not previous.conda or settings.upgrade:
        return set()
    return {pin.name for pin in previous.packages} - previous.asked_of_pip - settings.upgrade_packages


def _applicable(requirements: Iterable[Requirement], option: Option) -> list[Requirement]:
    markers = option.target.markers()
    return [each for each in requirements if each.marker is None or each.marker.evaluate(markers)]
