"""Why no release of one package meets some needs, where it is not simply that they disagree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from resolver.build import Source
from resolver.compat.companions import explain_linked_companion
from resolver.findings import format_count, join_words
from resolver.matrix import extensions
from resolver.solvers.pip.candidates import Dependency
from resolver.solvers.pip.graph import Graph, is_accepted_by_all
from resolver.solvers.pip.problem import Problem
from resolver.solvers.pip.releases import IndexRelease
from resolver.solvers.pip.wheels import Unusable


@dataclass(frozen=True)
class Reason:
    text: str
    #: What is wrong with the release that the text is about, if it is about one.
    unusable: Unusable | None = None
    #: Another build of torch might not have this obstacle.
    depends_on_build: bool = False


def mention_other_failures(count: int, name: str) -> str:
    return f" ({format_count(count, 'other release')} of {name} failed too)" if count > 0 else ""


def explain_unavailable(name: str, needs: Sequence[Dependency], problem: Problem) -> Reason | None:
    graph = problem.graph
    if name == "torch" and name in graph.sources.family:
        limits = [each.explanation for each in graph.constraints if each.dependency.name == name]
        return Reason("\n".join(limits), depends_on_build=True) if limits else None
    if graph.sources.list_releases(name) is None:
        return Reason(f"{graph.sources.main.spec.bound_page(name) or 'the index'} has no project named {name}")
    if reason := _explain_metadata(name, needs, problem):
        return reason
    matching = list(problem.list_matching(name, needs))
    if matching:
        return _explain_files([each for each in matching if not each.version.is_prerelease] or matching, graph)
    if any(problem.list_matching(name)) and any(graph.list_matching(name, needs)):
        return Reason(f"the lock has {name} {problem.bounds[name].version}")
    return _explain_no_match(name, needs, graph)


def _explain_metadata(name: str, needs: Sequence[Dependency], problem: Problem) -> Reason | None:
    """Return why the best candidate will not do, where only its metadata shows that."""
    candidates = list(problem.list_candidates(name, needs))
    if not candidates:
        return None
    for need in [Dependency(name), *(need for need in needs if need.extras)]:
        best = replace(candidates[0], extras=need.extras)
        found = problem.get_dependencies(best)
        unusable = found if isinstance(found, Unusable) else problem.find_lost_extra(need, best)
        if unusable:
            return Reason(f"{best} {unusable.why}{mention_other_failures(len(candidates) - 1, name)}", unusable)
    return None


def _explain_files(matching: Sequence[IndexRelease], graph: Graph) -> Reason | None:
    """Return why the newest of these releases has no file to take."""
    timely = [release for release in matching if getattr(release.wheel(), "key", None) != "exclude-newer"]
    newest = (timely or matching)[0]
    name, picked = newest.name, newest.wheel()
    if isinstance(picked, Unusable) and picked.source and picked.source.yanked is not None:
        picked = picked.source
    if not isinstance(picked, Unusable):
        if picked.yanked is None:
            return None
        because = f" ({picked.yanked})" if picked.yanked else ""
        return Reason(f"{name} {newest.version} is yanked{because}; only `==` in the spec takes it")
    if picked.other_build:
        for release in matching:
            own = release.wheel()
            if isinstance(own, Unusable) and not (own.other_build or own.expected):
                if own.too_new:
                    text = f"{name} {release.version}, the newest for torch {graph.sources.build}, {own.why}"
                    return Reason(text, own, depends_on_build=True)
                break
    text = f"{name} {newest.version} {picked.why}"
    if picked.key and not picked.hint:
        # The release that an installer would fall back on, and that a rule keeps out, is the more telling.
        for release in matching:
            if isinstance(own := release.wheel(), Unusable) and own.hint:
                return Reason(f"{text}\n{name} {release.version} {own.why}", own, depends_on_build=own.other_build)
    if len(matching) > 1:
        text += "; no older match can be used either"
    return Reason(text, picked, depends_on_build=picked.other_build)


def _explain_no_match(name: str, needs: Sequence[Dependency], graph: Graph) -> Reason | None:
    sources, build = graph.sources, graph.sources.build
    releases = sources.list_releases(name) or []
    limits = [constraint for constraint in graph.constraints if constraint.dependency.name == name]
    if limits and any(is_accepted_by_all(needs, release.version) for release in releases):
        is_builds = any(not limit.dependency.is_trusted for limit in limits)
        return Reason("\n".join(limit.explanation for limit in limits), depends_on_build=is_builds)
    if name in sources.family:
        return Reason(_explain_companion(name, needs, graph), depends_on_build=True)
    if name in sources.linked:
        return Reason(f"{name} is given by link, which holds {releases[0].version}")
    if not releases:
        extension = extensions.load_extensions().get(name)
        if extension and "wheels" in extension.row:
            text = f"{name} has no prebuilt wheel for torch {build} and {graph.target.describe()}"
            return Reason(f"{text}, and no source release", depends_on_build=True)
        return Reason(f"the index has no files of {name}")
    for need in needs:
        if not any(need.accepts(release.version) for release in releases):
            return Reason(f"no release of {name} matches {need.specifier}; the newest is {releases[0].version}")
    return None


def _explain_companion(name: str, needs: Sequence[Dependency], graph: Graph) -> str:
    sources, build = graph.sources, graph.sources.build
    paired = sources.family[name]
    if build.source is Source.LINK:
        return explain_linked_companion(name, build)
    if not paired:
        return f"torch {build} has no {name}"
    takes = f"torch {build} takes {name} {join_words(reversed(paired), 'or')}"
    labelled = [f"{version}+{build.wheel_variant}" for version in paired]
    if all(any(map(need.specifier.contains, labelled)) for need in needs):
        where = "PyPI" if build.source is Source.PYPI else sources.locate_torch_page(name)
        return f"{takes}, which {where} lacks"
    return takes
