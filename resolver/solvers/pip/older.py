"""Why a package is below its newest release: all that must change for it to move."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from packaging.version import Version

from resolver.bounds import Bound, to_public
from resolver.build import Build
from resolver.findings import Finding, Outage, Refusal, join_words, note
from resolver.index.pages import IndexFile
from resolver.solvers.named import Obstacles
from resolver.solvers.pip.answer import Answer
from resolver.solvers.pip.candidates import Candidate, Dependency
from resolver.solvers.pip.clash import Step
from resolver.solvers.pip.conflict import list_skipped, suggest_keys, write_chain
from resolver.solvers.pip.graph import Graph, make_graph_without_torch
from resolver.solvers.pip.problem import Problem
from resolver.solvers.pip.releases import IndexRelease
from resolver.solvers.pip.resolving import Unsolvable, resolve
from resolver.solvers.pip.unavailable import Reason, explain_unavailable
from resolver.solvers.pip.wheels import Unusable

_MOST_CAUSES = 4
_SPARE_STEPS = 100


@dataclass(frozen=True)
class _Cause:
    text: str
    reasons: list[Reason]
    #: Another package limits the one in question.
    is_cap: bool
    involves_torch: bool


def list_obstacles(failure: Unsolvable, name: str, locked: Build) -> Obstacles:
    """Return what keeps a package from the release that the failed problem bounds it to.

    Each cause is lifted in turn and the problem solved again, since a second obstacle may stand behind the first.
    """
    causes = [_describe(failure, name, locked)]
    is_own = failure.clash.name == name
    doubts = []
    while True:
        try:
            if problem := _lift(failure, name, causes[-1]):
                # An answer near the lock takes about a step a package. One far from it is not worth the wait.
                resolve(replace(problem, most_steps=3 * len(problem.locked) + _SPARE_STEPS))
            break
        except Unsolvable as further:
            failure = further
        except (Refusal, Outage):
            # The lock needs nothing of that release, so an index that fails to serve it must not stop the lock.
            doubts.append("there may be more")
            break
        if len(causes) == _MOST_CAUSES:
            doubts.append("there is more")
            break
        causes.append(_describe(failure, name, locked))
    texts = [*dict.fromkeys(cause.text for cause in causes), *doubts]
    reasons = [reason for cause in causes for reason in cause.reasons]
    return Obstacles(
        tuple(texts),
        suggest_keys(reasons),
        is_cap=causes[0].is_cap,
        involves_torch=any(cause.involves_torch for cause in causes),
        is_gpu_rule=is_own and any(each.unusable and each.unusable.too_new for each in causes[0].reasons),
    )


def _describe(failure: Unsolvable, name: str, locked: Build) -> _Cause:
    problem, clash, build = failure.problem, failure.clash, failure.problem.graph.sources.build
    chains = [step for step in clash.steps if step.parent]
    own = [step for step in [*clash.limits[::-1], *chains] if step.list_chain()[0].need.name == name]
    others = [step for step in [*chains, *clash.limits] if step not in own]
    asked = [need for need in problem.asked.get(clash.name, ()) if need.specifier or need.extras or not chains]
    reason = explain_unavailable(clash.name, [*(step.need for step in chains), *asked], problem)
    is_cap = clash.name == name and bool(others) and not own and not (reason and reason.unusable)

    parts = [write_chain(step, problem, with_spec=False) for step in own]
    parts += [write_chain(step, problem) for step in others]
    if clash.name != name:
        parts += [f"the spec asks for {need}" for need in asked]
    text = ", and ".join(parts)
    if is_cap:
        text = " and ".join(map(_describe_cap, others))
    elif clash.name == "torch" and str(build) == str(locked):
        text += f", and the lock has torch {build}"
    elif reason and text:
        text += f"; {reason.text}" if reason.unusable else f", and {reason.text}"
    elif reason:
        text = reason.text
    skipped = list(list_skipped(clash, problem))
    text += "".join(f" ({each.text})" for each in skipped)
    family = problem.graph.sources.family
    through_torch = any(step.need.name in family for last in chains for step in last.list_chain())
    involves_torch = through_torch or bool(reason and reason.depends_on_build)
    return _Cause(text, [*filter(None, [reason]), *skipped], is_cap, involves_torch)


def _describe_cap(step: Step) -> str:
    *between, last = (str(each.parent) for each in step.list_chain()[1:])
    through = f", by way of {join_words(between)}" if between else ""
    return f"another package needs {step.need} ({last}{through})"


def _lift(failure: Unsolvable, name: str, cause: _Cause) -> Problem | None:
    """Return the problem without this cause, or None if it cannot be lifted."""
    problem, clash = failure.problem, failure.clash
    depends_on_build = failure.needs_other_torch or any(reason.depends_on_build for reason in cause.reasons)
    is_asked_by_others = any(step.parent for step in clash.steps) and clash.name not in problem.lifted
    is_companion = clash.name != "torch" and clash.name in problem.graph.sources.family
    if depends_on_build and not (is_companion and is_asked_by_others) and not problem.graph.sources.is_for_any_build:
        graph = make_graph_without_torch(problem.graph.sources)
        return replace(problem, graph=graph, roots=[root for root in problem.roots if root.name not in graph.ignored])
    if is_asked_by_others:
        return replace(problem, lifted=problem.lifted | {clash.name})
    if clash.name != name or name in problem.forced:
        return None
    release = [*problem.list_matching(name, problem.asked[name])][-1:]
    picked = release[0].wheel() if release else None
    file = picked.nearest if isinstance(picked, Unusable) else picked
    if file is None or not (file.is_wheel and problem.graph.sources.reader.is_cheap(name, file)):
        return None
    return replace(problem, forced={name: Candidate(name, release[0].version, file, release[0].page)})


def note_unnamed(problem: Problem, answer: Answer) -> Iterator[Finding]:
    """Note each package that the spec does not name, and that the target or torch holds below its newest release.

    One that only the other packages hold back is left unsaid, as the spec has no key for that.
    """
    graph, locked = problem.graph, {name: to_public(pin.version) for name, pin in answer.pins.items()}
    for name, pin in sorted(answer.pins.items()):
        kept = graph.sources.main.kept.get(name)
        is_kept = kept and to_public(Version(kept.version)) == to_public(pin.version)
        if is_kept or name in problem.asked or name in graph.sources.family:
            continue
        # A note is no reason to fail the lock.
        with contextlib.suppress(Refusal, Outage):
            yield from _note_if_held(pin, answer, locked, graph)


def _note_if_held(pin: Candidate, answer: Answer, locked: Mapping[str, Version], graph: Graph) -> Iterator[Finding]:
    name = pin.name
    newer = _find_newer(pin, answer.needs[name], graph)
    if newer is None or _is_held_by_others(newer, answer.pins, graph):
        return
    extras = frozenset(extra for need in answer.needs[name] for extra in need.extras)
    roots = graph.sources.provided.leave_to_pip([Dependency("torch", is_trusted=True)])
    bounds = {name: Bound("==", to_public(newer.version))}
    try:
        resolve(Problem(graph, [*roots, Dependency(name, extras=extras)], [name], bounds, locked=locked))
    except Unsolvable as failure:
        cause = _describe(failure, name, graph.sources.build)
        if not any(reason.unusable and reason.unusable.expected for reason in cause.reasons[:1]):
            message = f"{pin} is locked, because {cause.text.removeprefix(f'{name} ')}"
            yield note("older-package", message, suggest_keys(cause.reasons))


def _find_newer(pin: Candidate, needs: list[Dependency], graph: Graph) -> IndexRelease | None:
    """Return the newest release that the pin's dependents accept and that is meant for this lock, if it is newer."""
    for release in graph.list_matching(pin.name, needs):
        if to_public(release.version) <= to_public(pin.version):
            return None
        picked = release.wheel()
        is_withheld = picked.yanked is not None if isinstance(picked, IndexFile) else picked.expected
        if not (is_withheld or release.version.is_prerelease):
            return release
    return None


def _is_held_by_others(release: IndexRelease, pins: Mapping[str, Candidate], graph: Graph) -> bool:
    """Return whether the release rejects a pin that torch has no say in, which spares a solve."""
    file = release.wheel()
    if not isinstance(file, IndexFile):
        return False
    needs = graph.get_dependencies(Candidate(release.name, release.version, file, release.page))
    if isinstance(needs, Unusable):
        return False
    unmet = {need.name for need in needs if need.name in pins and not need.accepts(pins[need.name].version)}
    torchs = {*graph.sources.family, *(constraint.dependency.name for constraint in graph.constraints)}
    if "torch" in pins and isinstance(own := graph.get_dependencies(pins["torch"]), list):
        torchs |= {need.name for need in own if need.is_pin}
    return bool(unmet) and unmet.isdisjoint(torchs)
