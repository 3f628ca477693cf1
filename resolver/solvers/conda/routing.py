"""Which of a spec's `packages` come from the channels, and which are left to pip."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field

from packaging.requirements import Requirement

from resolver.matrix.conda_names import Names
from resolver.solvers.conda.repository import Record, Repository, needed_name, needs_python
from resolver.solvers.conda.requirements import Ask, match_spec, one_of

#: Whether a package installs with nothing else asked but the Python.
Fits = Callable[[Ask], bool]


@dataclass
class Routes:
    asks: list[Ask] = field(default_factory=list)
    pip: list[Requirement] = field(default_factory=list)
    #: Why each of those is not conda's, by its name on PyPI.
    lacks: dict[str, str] = field(default_factory=dict)


class Router:
    def __init__(
        self, repository: Repository, names: Names, family: Collection[str], with_pip: Collection[str]
    ) -> None:
        """`with_pip` holds the projects that an earlier lock took from PyPI, which stay there."""
        self._with_pip = with_pip
        self._repository, self._names, self._family = repository, names, family
        self._reaches_torch: dict[str, bool] = {}

    def package(self, name: str) -> str | None:
        """The conda package for a name in either spelling. `graphviz` is the Python one, which brings the other."""
        own = [each for each in self._repository.spellings.get(name, ()) if self._repository.records(each)]
        renamed = [each for each in self._names.packages(name) if self._repository.records(each)]
        return next(iter([*(each for each in own if name in self._projects(each)), *renamed, *own]), None)

    def route(self, requirements: Sequence[Requirement], torch_is_a_wheel: bool, fits: Fits) -> Routes:
        routes = Routes()
        for requirement in requirements:
            package = self.package(requirement.name)
            project = self._project(requirement, package)
            ask = Ask(self._spec(package, requirement), f"the spec asks for {requirement}")
            if ask.name in self._family:
                (routes.pip.append(project) if torch_is_a_wheel else routes.asks.append(ask))
            elif lack := self._lack(ask, project, package, torch_is_a_wheel, fits):
                routes.pip.append(project)
                routes.lacks[project.name] = lack
            else:
                routes.asks.append(ask)
                # conda has no extras, so pip adds what they need.
                routes.pip += [project] if requirement.extras else []
        return routes

    def _spec(self, package: str | None, requirement: Requirement) -> str:
        """`onnxruntime-gpu` is not just any build of conda's onnxruntime."""
        spec = match_spec(package or requirement.name, requirement.specifier)
        if package is None or requirement.name not in self._projects(package):
            return spec
        found = self._repository.matching(spec)
        fitting = [record for record in found if self._names.fits(requirement.name, str(record.build))]
        return spec if len(fitting) == len(found) else one_of(package, fitting)

    def _lack(
        self, ask: Ask, project: Requirement, package: str | None, torch_is_a_wheel: bool, fits: Fits
    ) -> str | None:
        if package is None:
            return "the channels lack it"
        if not self._projects(package):
            return None
        found = self._repository.matching(ask.spec)
        if not found or "+" in str(project.specifier):
            return f"the channels have no {package} that is {project}"
        if project.name in self._with_pip:
            return "the existing lock has it from there"
        if torch_is_a_wheel and self._needs_torch(found[0]):
            return "conda's package would bring a second torch"
        return None if fits(ask) else f"no {package} of the channels installs on this Python and system"

    def _projects(self, package: str) -> tuple[str, ...]:
        return self._names.projects(package, needs_python(self._repository.records(package)[0]))

    def _project(self, requirement: Requirement, package: str | None) -> Requirement:
        projects = self._projects(package) if package else ()
        renamed = copy(requirement)
        if requirement.name not in projects:
            renamed.name = projects[0] if projects else self._names.on_pypi(requirement.name)
        return renamed

    def _needs_torch(self, record: Record) -> bool:
        """Judged on the newest records: a solve without pytorch would take whatever old release lacks the need."""
        return any(map(self._spec_needs_torch, self._real_needs(record)))

    def _spec_needs_torch(self, spec: str) -> bool:
        if spec not in self._reaches_torch:
            self._reaches_torch[spec] = needed_name(spec) in self._family
            newest = next(iter(self._repository.matching(spec)), None)
            self._reaches_torch[spec] |= newest is not None and self._needs_torch(newest)
        return self._reaches_torch[spec]

    def _real_needs(self, record: Record) -> Iterator[str]:
        return (spec for spec in record.depends if not spec.startswith(("__", "python ", "python_abi ")))
