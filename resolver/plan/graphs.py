"""The dependency graph of each build that a search tries, over indexes that all of them share."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from packaging.requirements import Requirement

from resolver.build import Build
from resolver.compat import known_issues
from resolver.compat.choice import Option
from resolver.index.client import IndexClient
from resolver.lock import Lock
from resolver.matrix.builds import Matrix
from resolver.plan.settings import LockSettings
from resolver.project.request import Request
from resolver.solvers.pip import solving
from resolver.solvers.pip.candidates import Dependency
from resolver.solvers.pip.graph import Graph, make_graph_without_torch
from resolver.solvers.pip.provided import ProvidedByConda
from resolver.solvers.pip.reading import MetadataReader
from resolver.solvers.pip.releases import IndexRelease, TargetIndexes
from resolver.solvers.pip.sources import PackageSources
from resolver.target import Target

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import IssueRow


class Graphs:
    def __init__(
        self, request: Request, previous: Lock | None, matrix: Matrix, settings: LockSettings, client: IndexClient
    ) -> None:
        self._spec, self._build_request = request.spec, request.build_request
        self._matrix, self._client = matrix, client
        self._locks = [*request.others, previous] if previous else request.others
        pins = [] if settings.upgrade else [pin for lock in self._locks for pin in lock.packages]
        #: The earlier lock's pins that are to stay: this target's, and for the packages that it lacked, another's.
        self.kept = {pin.name: pin for pin in pins if pin.name not in settings.upgrade_packages}
        self._reader = MetadataReader(client, request.spec, self.kept, settings.allow_build)
        self._indexes: dict[Target, tuple[TargetIndexes, Mapping[str, IndexRelease]]] = {}
        # One for each copy of the build that is being tried.
        self._recent: deque[Graph] = deque(maxlen=2)
        self._without_torch: dict[Target, Graph] = {}

    def list_constraining(self, option: Option) -> list[IssueRow]:
        """Return the known issues that limit a solve for this build."""
        names = {requirement.name for requirement in self._build_request.packages}
        return known_issues.list_constraining(
            option.build, option.target, self._matrix, names, self._build_request.allow
        )

    def get(self, build: Build, option: Option, provided: ProvidedByConda | None = None) -> Graph:
        """Return the graph for one copy of a build. Few are kept, as each holds every release that it has seen."""
        if provided:
            return self._make_graph(build, option, provided)
        for graph in self._recent:
            if (graph.sources.build, graph.target) == (build, option.target):
                return graph
        self._recent.append(self._make_graph(build, option, ProvidedByConda()))
        return self._recent[-1]

    def get_without_torch(self, option: Option) -> Graph:
        if option.target not in self._without_torch:
            sources = self.get(option.build, option).sources
            self._without_torch[option.target] = make_graph_without_torch(sources)
        return self._without_torch[option.target]

    def _make_graph(self, build: Build, option: Option, provided: ProvidedByConda) -> Graph:
        if option.target not in self._indexes:
            indexes = TargetIndexes(self._client, option.target, self._spec, self.kept, self._list_new_extras())
            self._indexes[option.target] = indexes, self._find_linked(indexes)
        indexes, linked = self._indexes[option.target]
        sources = PackageSources(indexes, self._reader, linked, build, self._matrix, provided)
        return solving.make_graph(sources, self.list_constraining(option))

    def _list_new_extras(self) -> set[tuple[str, str]]:
        """Return each package with each extra of it that the spec asks for, and the earlier lock's did not."""
        before = (Requirement(line) for lock in self._locks for line in (*lock.asked, *lock.spec["pip"]))
        return _list_extras(self._build_request.packages) - _list_extras(before)

    def _find_linked(self, indexes: TargetIndexes) -> Mapping[str, IndexRelease]:
        if not self._spec.linked:
            return {}
        from resolver.solvers.pip.linked import resolve_links

        return resolve_links(indexes, self._reader)


def _list_extras(requirements: Iterable[Requirement]) -> set[tuple[str, str]]:
    dependencies = map(Dependency.from_requirement, requirements)
    return {(dependency.name, extra) for dependency in dependencies for extra in dependency.extras}
