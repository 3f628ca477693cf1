"""Which of a spec's `packages` come from the channels, and which are left to pip."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field

from packaging.requirements import Requirement

from resolver.matrix.conda_names import CondaNames
from resolver.solvers.conda.repository import Record, Repository, needs_python, parse_needed_name
from resolver.solvers.conda.requirements import CondaRequirement, make_exact_spec, make_match_spec

#: Whether a package installs with nothing else asked but the Python.
Fits = Callable[[CondaRequirement], bool]


@dataclass
class Routes:
    conda: list[CondaRequirement] = field(default_factory=list)
    pip: list[Requirement] = field(default_factory=list)
    #: Why each of those is not conda's, by its name on PyPI.
    lacks: dict[str, str] = field(default_factory=dict)
    #: What conda is asked for, less torch's family, by the name that the spec gives it.
    named: dict[str, CondaRequirement] = field(default_factory=dict)


class Router:
    def __init__(
        self, repository: Repository, names: CondaNames, family: Collection[str], with_pip: Collection[str]
    ) -> None:
        """`with_pip` holds the projects that an earlier lock took from PyPI, which stay there."""
        self._with_pip = with_pip
        self._repository, self._names, self._family = repository, names, family
        self._reaches_torch: dict[str, bool] = {}

    def find_package(self, name: str) -> str | None:
        """Return the conda package for a name in either spelling.

        `graphviz` is the Python one, which brings the other.
        """
        own = [each for each in self._repository.spellings.get(name, ()) if self._repository.list_records(each)]
        renamed = [each for each in self._names.list_packages(name) if self._repository.list_records(each)]
        return next(iter([*(each for each in own if name in self._list_projects(each)), *renamed, *own]), None)

    def route(self, requirements: Sequence[Requirement], torch_is_a_wheel: bool, fits: Fits) -> Routes:
        routes = Routes()
        for requirement in requirements:
            package = self.find_package(requirement.name)
            project = self._to_pypi_requirement(requirement, package)
            needed = CondaRequirement(self._make_spec(package, requirement), f"the spec asks for {requirement}")
            if needed.name in self._family:
                (routes.pip.append(project) if torch_is_a_wheel else routes.conda.append(needed))
            elif lack := self._explain_missing(needed, project, package, torch_is_a_wheel, fits):
                routes.pip.append(project)
                routes.lacks[project.name] = lack
            else:
                routes.conda.append(needed)
                routes.named[requirement.name] = needed
                # conda has no extras, so pip adds what they need.
                routes.pip += [project] if requirement.extras else []
        return routes

    def to_project(self, requirement: Requirement) -> Requirement:
        """Return the requirement under its name on PyPI."""
        return self._to_pypi_requirement(requirement, self.find_package(requirement.name))

    def _make_spec(self, package: str | None, requirement: Requirement) -> str:
        """Return the match spec. `onnxruntime-gpu` is not just any build of conda's onnxruntime."""
        spec = make_match_spec(package or requirement.name, requirement.specifier)
        if package is None or requirement.name not in self._list_projects(package):
            return spec
        found = self._repository.list_matching(spec)
        fitting = [record for record in found if self._names.fits(requirement.name, str(record.build))]
        return spec if len(fitting) == len(found) else make_exact_spec(package, fitting)

    def _explain_missing(
        self,
        requirement: CondaRequirement,
        project: Requirement,
        package: str | None,
        torch_is_a_wheel: bool,
        fits: Fits,
    ) -> str | None:
        if package is None:
            return "the channels lack it"
        if not self._list_projects(package):
            return None
        found = self._repository.list_matching(requirement.spec)
        if not found or "+" in str(project.specifier):
            return f"the channels have no {package} that is {project}"
        if project.name in self._with_pip:
            return "the existing lock has it from there"
        if torch_is_a_wheel and self._needs_torch(found[0]):
            return "conda's package would bring a second torch"
        return None if fits(requirement) else f"no {package} of the channels installs on this Python and system"

    def _list_projects(self, package: str) -> tuple[str, ...]:
        return self._names.list_projects(package, needs_python(self._repository.list_records(package)[0]))

    def _to_pypi_requirement(self, requirement: Requirement, package: str | None) -> Requirement:
        projects = self._list_projects(package) if package else ()
        renamed = copy(requirement)
        if requirement.name not in projects:
            renamed.name = projects[0] if projects else self._names.to_pypi_name(requirement.name)
        return renamed

    def _needs_torch(self, record: Record) -> bool:
        """Return whether the newest records need torch.

        A solve without it would take whatever old release lacks the need.
        """
        return any(map(self._spec_needs_torch, self._list_real_dependencies(record)))

    def _spec_needs_torch(self, spec: str) -> bool:
        if spec not in self._reaches_torch:
            self._reaches_torch[spec] = parse_needed_name(spec) in self._family
            newest = next(iter(self._repository.list_matching(spec)), None)
            self._reaches_torch[spec] |= newest is not None and self._needs_torch(newest)
        return self._reaches_torch[spec]

    def _list_real_dependencies(self, record: Record) -> Iterator[str]:
        return (spec for spec in record.depends if not spec.startswith(("__", "python ", "python_abi ")))
