"""The releases that a package may be, and the packages that it brings, where no solver has said."""

from __future__ import annotations

from collections.abc import Iterator

from packaging.version import Version

from resolver.compat import libraries
from resolver.compat.extensions import judge_torch_release
from resolver.compat.tables import find_newest_surveyed
from resolver.environment import Environment, Package, Provenance
from resolver.matrix import binaries, neighbours
from resolver.matrix.builds import Matrix
from resolver.matrix.dependents import list_known_releases
from resolver.matrix.extensions import load_extensions
from resolver.ranges import allows, is_allowed_by_all, sample_allowed, split_requirement


def list_possible_releases(package: Package, environment: Environment, matrix: Matrix) -> list[Version]:
    """Return, newest first, releases that stand for all that the package may be.

    They are the known releases in its range. Where there is no table of releases, they are made-up versions on
    each side of every bound at which a fact changes.
    """
    if package.versions is not None:
        return list(package.versions)
    name = package.name
    known = [release.version for release in list_known_releases(matrix, name)]
    allowed = [version for version in known if is_allowed_by_all(package.ranges, version)]
    extension = load_extensions().get(name)
    bounds = [*libraries.list_bounds(name, environment, matrix), *neighbours.list_bounds(name)]
    bounds += [*binaries.list_bounds(name), *(extension.bounds if extension else ())]
    sampled = sample_allowed(package.ranges, *bounds)[::-1]
    if newest := None if known else find_newest_surveyed(package):
        # Whether anything newer than the survey exists is not known, so it counts only where nothing else is allowed.
        sampled = sample_allowed([*package.ranges, f"<={newest}"], *bounds)[::-1] or sampled
    if not allowed:
        return sampled
    # An extension has facts by range for the releases before its table starts.
    return allowed + [version for version in sampled if extension and version < known[-1]]


def list_releases_for_torch(package: Package, environment: Environment, matrix: Matrix) -> list[Version]:
    """Return the possible releases that are built for this torch. An installer takes the first."""
    possible = list_possible_releases(package, environment, matrix)
    return [version for version in possible if not judge_torch_release(package, version, environment, matrix)]


def list_brought(environment: Environment, matrix: Matrix, surely: bool) -> Iterator[Package]:
    """Yield the dependencies that the rules know of, less those that the environment names itself.

    With `surely`, only what every possible release of a package brings. Otherwise, what its newest does.
    """
    names = environment.names
    for package in environment.packages:
        rows = neighbours.get_neighbour(package.name).get("brings", ())
        versions = list_releases_for_torch(package, environment, matrix) if rows else []
        for row in rows if versions and package.provenance is not Provenance.CONDA else ():
            name, allowed = split_requirement(row["requires"])
            holds = all(allows(row.get("version", ""), version) for version in (versions if surely else versions[:1]))
            if name in names or not holds or ("extras" in row and package.extras.isdisjoint(row["extras"])):
                continue
            names.add(name)
            is_built = package.provenance is Provenance.SOURCE
            brought = Package(name, None, (allowed,), Provenance.UPSTREAM if is_built else package.provenance)
            if row.get("same_version"):
                brought = brought._replace(versions=package.versions, ranges=package.ranges)
            yield brought._replace(needed_by=(package.name,), place=package.place)
