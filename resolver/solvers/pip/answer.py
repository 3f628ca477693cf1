"""Checking a solver's answer against every requirement. No answer counts before that."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from resolver.solvers.pip.candidates import Candidate, Dependency
from resolver.solvers.pip.problem import Problem
from resolver.solvers.pip.wheels import Unusable


@dataclass(frozen=True)
class Answer:
    """What the roots reach, and nothing else."""

    pins: Mapping[str, Candidate]
    #: All that is asked of each pin.
    needs: Mapping[str, list[Dependency]]
    #: The names that each pin needs.
    edges: Mapping[str, set[str]]
    #: It is known that no named package could be newer, unless one before it gave way.
    is_best: bool = False


class WrongAnswer(Exception):
    """A solver's pins break a requirement."""


class NotAdmitted(WrongAnswer):
    """A pre-release, a yanked file or a source is pinned, and nothing in the answer lets it in."""

    def __init__(self, pin: Candidate) -> None:
        super().__init__(f"nothing lets in {pin}")
        self.pin = pin


def check_answer(problem: Problem, choose: Callable[[str], Candidate | None]) -> Answer:
    """Follow the requirements from the roots through the chosen releases. Raise WrongAnswer at one that is not met."""
    pins: dict[str, Candidate] = {}
    needs: dict[str, list[Dependency]] = {}
    edges: dict[str, set[str]] = {}
    pending, followed = list(problem.roots), set()
    while pending:
        dependency = pending.pop()
        name = dependency.name
        pin = pins.get(name) or choose(name)
        if pin is None or not dependency.accepts(pin.version):
            raise WrongAnswer(f"{pin or 'nothing'} is pinned for {dependency}")
        pins[name] = pin
        if dependency.exactly is None:
            needs.setdefault(name, []).append(dependency)
        candidate = replace(pin, extras=dependency.extras) if dependency.extras else pin
        if (name, dependency.extras) not in followed:
            followed.add((name, dependency.extras))
            found = problem.get_dependencies(candidate)
            if isinstance(found, Unusable):
                raise WrongAnswer(f"{candidate} {found.why}")
            edges.setdefault(name, set()).update(need.name for need in found if need.name != name)
            pending += found
        if dependency.extras and (lost := problem.find_lost_extra(dependency, candidate)):
            raise WrongAnswer(f"{candidate} {lost.why}")
    for name, pin in pins.items():
        _check_limits(pin, needs[name], problem)
    return Answer(pins, needs, edges)


def _check_limits(pin: Candidate, needs: list[Dependency], problem: Problem) -> None:
    if not any(release.version == pin.version for release in problem.list_matching(pin.name)):
        raise WrongAnswer(f"{pin} is outside its constraints")
    is_ordinary = pin.file.is_wheel and pin.file.yanked is None and not pin.version.is_prerelease
    if not is_ordinary and pin not in problem.list_candidates(pin.name, needs):
        raise NotAdmitted(pin)
