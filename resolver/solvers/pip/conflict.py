"""A conflict as a short chain of who needs what."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from resolver.build import Source
from resolver.findings import Finding, error, format_count, join_words
from resolver.matrix import extensions
from resolver.solvers.pip.dead_ends import ChainLink
from resolver.solvers.pip.graph import Candidate, Dependency, Graph, group_by_name, is_accepted_by_all
from resolver.solvers.pip.provider import IMPOSSIBLE, Cause, Provider
from resolver.solvers.pip.reading import BUILD_HINT, NEEDS_BUILD
from resolver.solvers.pip.wheels import Unusable

_MOST_PACKAGES = 2


def explain_conflict(causes: Sequence[Cause], roots: Sequence[Dependency], graph: Graph, provider: Provider) -> Finding:
    teller = _ChainWriter(roots, graph, provider)
    grouped: dict[str, list[Cause]] = {}
    for cause in causes:
        grouped.setdefault(cause.requirement.name, []).append(cause)
    lines = [line for name in list(grouped)[:_MOST_PACKAGES] for line in teller.write_lines(name, grouped[name])]
    name = next(iter(grouped))
    if name == IMPOSSIBLE:
        name = next(cause.parent.name for cause in grouped[name] if cause.parent)
    return _make_finding(name, lines, graph)


def explain_dead_end(chain: Sequence[ChainLink], roots: Sequence[Dependency], graph: Graph) -> Finding:
    steps = [f"the spec asks for {chain[0].need}"]
    steps += [
        f"{link.best} needs {following.need}{_mention_other_failures(link.others, link.need.name)}"
        for link, following in pairwise(chain)
    ]
    last = chain[-1]
    name = last.need.name
    if last.best and isinstance(why := graph.get_dependencies(last.best), Unusable):
        return _make_finding(
            name, ["; ".join([*steps, f"{last.best} {why.why}{_mention_other_failures(last.others, name)}"])], graph
        )
    asked = group_by_name(roots).get(name, [])
    lines = ["; ".join(steps), *(f"the spec asks for {dependency}" for dependency in asked if dependency.specifier)]
    reason = explain_unavailable(name, [last.need, *asked], graph)
    return _make_finding(name, [*lines, reason] if reason else lines, graph)


def _mention_other_failures(count: int, name: str) -> str:
    return f" ({format_count(count, 'other release')} of {name} failed too)" if count > 0 else ""


def _make_finding(name: str, lines: Sequence[str], graph: Graph) -> Finding:
    if graph.sources.list_releases(name) is None:
        code, hint = "unknown-package", "Check its spelling, and that the index is the right one."
    elif any(NEEDS_BUILD.why in line for line in lines):
        code, hint = "needs-build", BUILD_HINT
    else:
        code, hint = "conflict", "Loosen or remove one of these requirements, or change `python` or `torch`."
    headline = "the packages need another torch:" if name == "torch" else f"no release of {name} can be locked:"
    return error(code, "\n".join([headline, *dict.fromkeys(lines)]), hint)


def explain_unavailable(name: str, dependencies: Sequence[Dependency], graph: Graph) -> str | None:
    """Return why no release meets these needs, where the reason is not simply that they disagree."""
    releases = graph.sources.list_releases(name)
    if releases is None:
        return f"{graph.sources.main.spec.bound_page(name) or 'the index'} has no project named {name}"
    if next(graph.list_candidates(name, dependencies), None):
        return None
    if newest := next(graph.list_matching(name, dependencies), None):
        wheel = newest.wheel()
        if isinstance(wheel, Unusable) and wheel.source and wheel.source.yanked is not None:
            wheel = wheel.source
        if isinstance(wheel, Unusable) and wheel.other_build:
            for release in (
                release for release in graph.list_matching(name, dependencies) if not release.version.is_prerelease
            ):
                if isinstance(own := release.wheel(), Unusable) and not (own.other_build or own.expected):
                    if own.too_new:
                        return f"{name} {release.version}, the newest for torch {graph.sources.build}, {own.why}"
                    break
        if isinstance(wheel, Unusable):
            others = sum(1 for _ in graph.list_matching(name, dependencies)) > 1
            reason = f"{name} {newest.version} {wheel.why}"
            return f"{reason}; no older match can be used either" if others else reason
        if wheel.yanked is not None:
            return (
                f"{name} {newest.version} is yanked{f' ({wheel.yanked})' if wheel.yanked else ''}; only `==` takes it"
            )
    build = graph.sources.build
    limits = [constraint.explanation for constraint in graph.constraints if constraint.dependency.name == name]
    if limits and any(is_accepted_by_all(dependencies, release.version) for release in releases):
        return "\n".join(limits)
    if name in graph.sources.family:
        if name == "torch":
            return None
        paired = graph.sources.family[name]
        if not paired:
            return f"torch {build} has no {name}"
        is_offered = any(dependency.accepts(release.version) for release in releases for dependency in dependencies[:1])
        labelled = [f"{version}+{build.wheel_variant}" for version in paired]
        if not is_offered and all(any(map(dependency.specifier.contains, labelled)) for dependency in dependencies):
            where = "PyPI" if build.source is Source.PYPI else graph.sources.locate_torch_page(name)
            return f"torch {build} takes {name} {join_words(reversed(paired), 'or')}, which {where} lacks"
        return f"torch {build} takes {name} {join_words(reversed(paired), 'or')}"
    if name in graph.sources.linked:
        return f"{name} is given by link, which holds {releases[0].version}"
    if not releases:
        if (extension := extensions.load_extensions().get(name)) and "wheels" in extension.row:
            return (
                f"{name} has no prebuilt wheel for torch {build} and {graph.target.describe()}, and no source release"
            )
        return f"the index has no files of {name}"
    for dependency in dependencies:
        if not any(dependency.accepts(release.version) for release in releases):
            return f"no release of {name} matches {dependency.specifier}; the newest is {releases[0].version}"
    return None


class _ChainWriter:
    def __init__(self, roots: Sequence[Dependency], graph: Graph, provider: Provider) -> None:
        self._roots, self._graph, self._provider = group_by_name(roots), graph, provider

    def write_lines(self, name: str, causes: Sequence[Cause]) -> Iterator[str]:
        # Of the releases of one package, the newest speaks for all.
        newest: dict[str | None, Candidate | None] = {}
        for _, parent in causes:
            known = newest.setdefault(parent.name if parent else None, parent)
            if parent and known and parent.version > known.version:
                newest[parent.name] = parent
        told = [cause for cause in causes if newest[cause.parent.name if cause.parent else None] == cause.parent]
        if name == IMPOSSIBLE:
            for parent in filter(None, newest.values()):
                found = self._graph.get_dependencies(parent)
                why = found.why if isinstance(found, Unusable) else "needs another release of itself"
                yield f"{self._write_path(parent)} {why}{self._mention_others(parent)}"
            return
        for dependency, parent in [cause for cause in told if cause.requirement.specifier] or told[:1]:
            if parent:
                yield f"{self._write_path(parent)} needs {dependency}{self._mention_others(parent)}"
            else:
                yield f"the spec asks for {dependency}"
        if reason := explain_unavailable(name, [cause.requirement for cause in told], self._graph):
            yield reason

    def _write_path(self, candidate: Candidate, seen: tuple[str, ...] = ()) -> str:
        """Return text such as `the spec asks for a; a 1.0 needs b>=2; b 2.0`, to be completed by what that candidate
        needs.
        """
        name = candidate.name
        if name == "torch":
            return f"torch {self._graph.sources.build}"
        if name in self._roots:
            return f"the spec asks for {self._roots[name][0]}; {candidate}"
        if name in seen or name not in self._provider.reached_by:
            return str(candidate)
        dependency, parent = self._provider.reached_by[name]
        return f"{self._write_path(parent, (*seen, name))} needs {dependency}; {candidate}"

    def _mention_others(self, candidate: Candidate) -> str:
        count = len({each.version for each in self._provider.tried.get(candidate.name, ())}) - 1
        return _mention_other_failures(count, candidate.name)
