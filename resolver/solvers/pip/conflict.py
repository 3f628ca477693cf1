"""A conflict as a short chain of who needs what."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from resolver.build import Source
from resolver.findings import Finding, count_of, error, listed
from resolver.matrix import extensions
from resolver.solvers.pip.dead_ends import Link
from resolver.solvers.pip.graph import Candidate, Graph, Need, accepted_by_all, by_name
from resolver.solvers.pip.provider import IMPOSSIBLE, Cause, Provider
from resolver.solvers.pip.reading import BUILD_HINT, NEEDS_BUILD
from resolver.solvers.pip.wheels import Unusable

_MOST_PACKAGES = 2


def tell(causes: Sequence[Cause], roots: Sequence[Need], graph: Graph, provider: Provider) -> Finding:
    teller = _Teller(roots, graph, provider)
    grouped: dict[str, list[Cause]] = {}
    for cause in causes:
        grouped.setdefault(cause.requirement.name, []).append(cause)
    lines = [line for name in list(grouped)[:_MOST_PACKAGES] for line in teller.lines(name, grouped[name])]
    name = next(iter(grouped))
    if name == IMPOSSIBLE:
        name = next(cause.parent.name for cause in grouped[name] if cause.parent)
    return _finding(name, lines, graph)


def tell_dead_end(chain: Sequence[Link], roots: Sequence[Need], graph: Graph) -> Finding:
    steps = [f"the spec asks for {chain[0].need}"]
    steps += [
        f"{link.best} needs {following.need}{_too(link.others, link.need.name)}" for link, following in pairwise(chain)
    ]
    last = chain[-1]
    name = last.need.name
    if last.best and isinstance(why := graph.needs(last.best), Unusable):
        return _finding(name, ["; ".join([*steps, f"{last.best} {why.why}{_too(last.others, name)}"])], graph)
    asked = by_name(roots).get(name, [])
    lines = ["; ".join(steps), *(f"the spec asks for {need}" for need in asked if need.specifier)]
    reason = unavailable(name, [last.need, *asked], graph)
    return _finding(name, [*lines, reason] if reason else lines, graph)


def _too(count: int, name: str) -> str:
    return f" ({count_of(count, 'other release')} of {name} failed too)" if count > 0 else ""


def _finding(name: str, lines: Sequence[str], graph: Graph) -> Finding:
    if graph.sources.offers(name) is None:
        code, hint = "unknown-package", "Check its spelling, and that the index is the right one."
    elif any(NEEDS_BUILD.why in line for line in lines):
        code, hint = "needs-build", BUILD_HINT
    else:
        code, hint = "conflict", "Loosen or remove one of these requirements, or change `python` or `torch`."
    headline = "the packages need another torch:" if name == "torch" else f"no release of {name} can be locked:"
    return error(code, "\n".join([headline, *dict.fromkeys(lines)]), hint)


def unavailable(name: str, needs: Sequence[Need], graph: Graph) -> str | None:
    """Why no release meets these needs, where the reason is not simply that they disagree."""
    offers = graph.sources.offers(name)
    if offers is None:
        return f"{graph.sources.main.spec.bound_page(name) or 'the index'} has no project named {name}"
    if next(graph.candidates(name, needs), None):
        return None
    if newest := next(graph.matching(name, needs), None):
        wheel = newest.wheel()
        if isinstance(wheel, Unusable) and wheel.source and wheel.source.yanked is not None:
            wheel = wheel.source
        if isinstance(wheel, Unusable) and wheel.other_build:
            for offer in (each for each in graph.matching(name, needs) if not each.version.is_prerelease):
                if isinstance(own := offer.wheel(), Unusable) and not (own.other_build or own.expected):
                    if own.too_new:
                        return f"{name} {offer.version}, the newest for torch {graph.sources.build}, {own.why}"
                    break
        if isinstance(wheel, Unusable):
            others = sum(1 for _ in graph.matching(name, needs)) > 1
            reason = f"{name} {newest.version} {wheel.why}"
            return f"{reason}; no older match can be used either" if others else reason
        if wheel.yanked is not None:
            return (
                f"{name} {newest.version} is yanked{f' ({wheel.yanked})' if wheel.yanked else ''}; only `==` takes it"
            )
    build = graph.sources.build
    limits = [each.told for each in graph.constraints if each.need.name == name]
    if limits and any(accepted_by_all(needs, offer.version) for offer in offers):
        return "\n".join(limits)
    if name in graph.sources.family:
        if name == "torch":
            return None
        paired = graph.sources.family[name]
        if not paired:
            return f"torch {build} has no {name}"
        is_offered = any(need.accepts(offer.version) for offer in offers for need in needs[:1])
        labelled = [f"{version}+{build.wheel_variant}" for version in paired]
        if not is_offered and all(any(map(need.specifier.contains, labelled)) for need in needs):
            where = "PyPI" if build.source is Source.PYPI else graph.sources.torch_page(name)
            return f"torch {build} takes {name} {listed(reversed(paired), 'or')}, which {where} lacks"
        return f"torch {build} takes {name} {listed(reversed(paired), 'or')}"
    if name in graph.sources.linked:
        return f"{name} is given by link, which holds {offers[0].version}"
    if not offers:
        if (extension := extensions.load().get(name)) and "wheels" in extension.row:
            return (
                f"{name} has no prebuilt wheel for torch {build} and {graph.target.describe()}, and no source release"
            )
        return f"the index has no files of {name}"
    for need in needs:
        if not any(need.accepts(offer.version) for offer in offers):
            return f"no release of {name} matches {need.specifier}; the newest is {offers[0].version}"
    return None


class _Teller:
    def __init__(self, roots: Sequence[Need], graph: Graph, provider: Provider) -> None:
        self._roots, self._graph, self._provider = by_name(roots), graph, provider

    def lines(self, name: str, causes: Sequence[Cause]) -> Iterator[str]:
        # Of the releases of one package, the newest speaks for all.
        newest: dict[str | None, Candidate | None] = {}
        for _, parent in causes:
            known = newest.setdefault(parent.name if parent else None, parent)
            if parent and known and parent.version > known.version:
                newest[parent.name] = parent
        told = [cause for cause in causes if newest[cause.parent.name if cause.parent else None] == cause.parent]
        if name == IMPOSSIBLE:
            for parent in filter(None, newest.values()):
                found = self._graph.needs(parent)
                why = found.why if isinstance(found, Unusable) else "needs another release of itself"
                yield f"{self._path_to(parent)} {why}{self._others(parent)}"
            return
        for need, parent in [cause for cause in told if cause.requirement.specifier] or told[:1]:
            if parent:
                yield f"{self._path_to(parent)} needs {need}{self._others(parent)}"
            else:
                yield f"the spec asks for {need}"
        if reason := unavailable(name, [cause.requirement for cause in told], self._graph):
            yield reason

    def _path_to(self, candidate: Candidate, seen: tuple[str, ...] = ()) -> str:
        """`the spec asks for a; a 1.0 needs b>=2; b 2.0`, to be completed by what that candidate needs."""
        name = candidate.name
        if name == "torch":
            return f"torch {self._graph.sources.build}"
        if name in self._roots:
            return f"the spec asks for {self._roots[name][0]}; {candidate}"
        if name in seen or name not in self._provider.reached_by:
            return str(candidate)
        need, parent = self._provider.reached_by[name]
        return f"{self._path_to(parent, (*seen, name))} needs {need}; {candidate}"

    def _others(self, candidate: Candidate) -> str:
        count = len({each.version for each in self._provider.tried.get(candidate.name, ())}) - 1
        return _too(count, candidate.name)
