"""From PubGrub's derivation to the shortest chain in it: who needs what, down to a package that nothing satisfies."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from packaging.version import Version

from resolver.bounds import to_public
from resolver.solvers.pip.candidates import Candidate, Dependency
from resolver.solvers.pip.problem import Problem


def name_node(need: Dependency) -> str:
    """Return what stands for a need in a proof: its package's name, or with extras the whole need."""
    return str(need) if need.extras else need.name


@dataclass
class Proof:
    """The facts that a derivation rests on. They cannot all hold, and no other fact is to blame."""

    roots: set[Dependency] = field(default_factory=set)
    #: For a node's release: its candidate, and those of its needs that matter.
    needs: dict[tuple[str, Version], tuple[Candidate, set[Dependency]]] = field(default_factory=dict)
    unavailable: set[tuple[str, Version]] = field(default_factory=set)


@dataclass(frozen=True)
class Step:
    """A need, with the release that has it and the step that brought that release in. The spec's needs have neither."""

    need: Dependency
    parent: Candidate | None = None
    before: Step | None = None
    #: How many other releases of the parent fail too.
    others: int = 0

    def list_chain(self) -> list[Step]:
        """Return the steps from the spec down to this one."""
        chain = [self]
        while chain[-1].before:
            chain.append(chain[-1].before)
        return chain[::-1]


@dataclass(frozen=True)
class Clash:
    """The fewest needs that leave one package no release."""

    name: str
    steps: Sequence[Step]
    #: The needs that made packages on those chains take the releases that they did.
    limits: Sequence[Step] = ()


def find_clash(proof: Proof, problem: Problem) -> Clash:
    """Follow the proof's facts breadth first, with one release of each package, until some needs clash.

    That is the locked release where there is one, and else the newest. It speaks for the others, which the proof shows
    to fail too. Where a later need rules out a release that was taken, the walk starts again with that need in force.
    """
    limits: list[Step] = []
    while isinstance(found := _walk(proof, problem, limits), Step):
        limits.append(found)
    last_limits = {limit.need.name: limit for limit in limits}
    steps = list(found.steps)
    for last in steps:
        parents = [step.parent.name for step in last.list_chain() if step.parent]
        steps += [last_limits.pop(name) for name in parents if name in last_limits]
    return Clash(found.name, found.steps, steps[len(found.steps) :])


def _walk(proof: Proof, problem: Problem, limits: Sequence[Step]) -> Clash | Step:
    """Return the first clash, or else the first need that rules out a release which was already taken."""
    roots = [Step(root) for root in problem.roots if root in proof.roots]
    asked: dict[str, list[Step]] = {}
    for step in [*roots, *limits]:
        asked.setdefault(step.need.name, []).append(step)
    taken: dict[str, Version] = {}
    followed: set[str] = set()
    pending = deque(roots)
    while pending:
        step = pending.popleft()
        name = step.need.name
        steps = asked.setdefault(name, [])
        if step not in steps:
            steps.append(step)
        left = _list_left(name, steps, proof, problem)
        if not left:
            return Clash(name, _drop_needless(name, steps, proof, problem))
        best = min(left, key=lambda each: (to_public(each) != problem.locked.get(name), each.is_prerelease))
        version = taken.setdefault(name, best)
        if version not in left:
            return step
        for node in dict.fromkeys([name, name_node(step.need)]):
            if node not in followed:
                followed.add(node)
                pending += _list_next_steps(step, node, version, left, proof)
    raise AssertionError("the facts of the solver's proof can all hold")


def _list_next_steps(step: Step, node: str, version: Version, left: Sequence[Version], proof: Proof) -> Iterator[Step]:
    if (node, version) in proof.needs:
        candidate, needs = proof.needs[node, version]
        others = sum((node, other) in proof.needs for other in left) - 1
        for need in sorted(needs, key=lambda need: (need.name != "torch", str(need))):
            if need.exactly is None:
                yield Step(need, candidate, step, others)


def _list_left(name: str, steps: Sequence[Step], proof: Proof, problem: Problem) -> list[Version]:
    """Return the releases that the needs accept, and that the proof does not show to be unavailable."""
    nodes = {name, *(name_node(step.need) for step in steps)}
    matching = problem.list_matching(name, [step.need for step in steps])
    versions = sorted({release.version for release in matching}, reverse=True)
    return [version for version in versions if not any((node, version) in proof.unavailable for node in nodes)]


def _drop_needless(name: str, steps: Sequence[Step], proof: Proof, problem: Problem) -> list[Step]:
    """Return the fewest steps that still clash, with the shortest chains."""
    # Needs that simply disagree are the plainest cause, so what is unavailable counts only where they agree.
    if not _list_left(name, steps, Proof(), problem):
        proof = Proof()
    kept = list(steps)
    for step in sorted(steps, key=lambda step: -len(step.list_chain())):
        rest = [other for other in kept if other is not step]
        if rest and not _list_left(name, rest, proof, problem):
            kept = rest
    return kept
