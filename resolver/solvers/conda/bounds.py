"""The search's bounds, as they bear on conda's packages."""

from __future__ import annotations

from collections.abc import Collection

from resolver.bounds import Bound, Bounds
from resolver.findings import Conflict, error
from resolver.solvers.conda.named import explain_other_python, list_within, require_bound
from resolver.solvers.conda.repository import Repository
from resolver.solvers.conda.requirements import CondaRequirement
from resolver.solvers.conda.routing import Router, Routes
from resolver.solvers.named import KEY_HINTS
from resolver.versions import Python


class NoSuchRelease(Conflict):
    """The channels have none of the releases that are sought of a package, or none for this Python."""

    holds_for_any_build = True


class ChannelBounds:
    def __init__(self, repository: Repository, router: Router, for_pip: Collection[str]) -> None:
        """`for_pip` holds the names under the spec's `pip`."""
        self._repository, self._router, self._for_pip = repository, router, for_pip

    def list_requirements(self, routes: Routes, bounds: Bounds) -> list[CondaRequirement]:
        packages = {name: needed.name for name, needed in routes.named.items() if name in bounds}
        # What pip is asked for keeps its own bound. conda must then make room, as for any other need of pip's.
        others = sorted(bounds.keys() - {*packages, *self._for_pip, *(each.name for each in routes.pip)})
        packages |= {name: package for name in others if (package := self._router.find_package(name))}
        return [require_bound(name, package, bounds[name], self._repository) for name, package in packages.items()]

    def refuse_on_sight(self, routes: Routes, bounds: Bounds, python: Python) -> None:
        """Tell the common failures from the records, since explaining a failed solve takes many more."""
        for name, needed in routes.named.items():
            if name in bounds and (lack := self.find_lack(name, needed.name, bounds[name], python)):
                raise lack.blame(name)

    def find_lack(self, name: str, package: str, bound: Bound, python: Python) -> NoSuchRelease | None:
        """Return why no record of conda's package is within the bound and for this Python. `name` is the spec's."""
        if not list_within(package, bound, self._repository):
            return NoSuchRelease(error("conflict", f"the channels have no such {name}"))
        why = explain_other_python(package, bound, python, self._repository)
        return NoSuchRelease(error("conflict", f"{name} {why}", KEY_HINTS["python"])) if why else None
