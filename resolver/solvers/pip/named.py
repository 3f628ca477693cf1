"""What the index has of the packages that the spec names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from packaging.version import Version

from resolver.bounds import to_public
from resolver.index.pages import IndexFile
from resolver.solvers.named import NamedPackage
from resolver.solvers.pip.candidates import Dependency
from resolver.solvers.pip.graph import Graph, group_by_name
from resolver.solvers.pip.prefetch import Prefetcher
from resolver.solvers.pip.wheels import Unusable


def list_goals(graph: Graph, roots: Sequence[Dependency]) -> list[NamedPackage]:
    """Describe each root but torch's family, which comes with the build."""
    asked = group_by_name(root for root in roots if root.name not in graph.sources.whole_family)
    Prefetcher(graph).fetch_best(need for needs in asked.values() for need in needs if need.name not in graph.ignored)
    return [_find_goal(name, needs, graph) for name, needs in asked.items()]


def _find_goal(name: str, asked: Sequence[Dependency], graph: Graph) -> NamedPackage:
    pin = graph.sources.main.kept.get(name)
    kept = to_public(Version(pin.version)) if pin else None
    if name in graph.ignored:
        return NamedPackage(name, kept=kept)
    extras = frozenset(extra for need in asked for extra in need.extras)
    for candidate in Prefetcher(graph).look_ahead(graph.list_candidates(name, asked, extras)):
        needs = graph.get_dependencies(candidate) if graph.is_cheap(candidate) else []
        if isinstance(needs, Unusable):
            continue
        others = [need for need in needs if need.name != name]
        goal = to_public(candidate.version)
        return NamedPackage(
            name,
            goal,
            kept=kept if kept == goal else None,
            needs=frozenset(need.name for need in others),
            upper_bounds=sum(need.has_upper_bound for need in others),
        )
    return NamedPackage(name)


def add_newest(package: NamedPackage, limits: Sequence[Dependency], graph: Graph) -> NamedPackage:
    """Return the package with its newest releases within these limits, which may be on other packages too."""
    for release in graph.list_matching(package.name, [limit for limit in limits if limit.name == package.name]):
        if release.version.is_prerelease:
            continue
        picked, version = release.wheel(), to_public(release.version)
        if isinstance(picked, IndexFile):
            if picked.yanked is None:
                return replace(package, newest=version)
        elif not picked.expected:
            return replace(package, newest=version)
        elif picked.key == "exclude-newer":
            package = replace(package, newest_late=package.newest_late or version)
        elif picked.key == "python" and picked.nearest and picked.nearest.yanked is None:
            # The lock will say why this release is not taken, and needs its metadata for that.
            if picked.nearest.is_served_wheel and not (package.kept or package.newest_for_any_python):
                graph.client.workers.submit(partial(graph.client.fetch_metadata_if_cheap, picked.nearest))
            package = replace(package, newest_for_any_python=package.newest_for_any_python or version)
    return package
