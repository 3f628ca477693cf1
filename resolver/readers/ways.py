"""The ways through a file whose conditions cannot be known, such as a script's `if` and `case`."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Sequence

from resolver.findings import Finding, note
from resolver.readers.declared import DeclaredEnvironment, DeclaredFile

MOST_WAYS = 128


class Way:
    """One answer to each condition. A condition that comes up again gets the same answer."""

    def __init__(self, plan: Sequence[bool] = ()) -> None:
        self._plan = plan
        #: Each free condition with its answer, in the order met.
        self.answers: list[tuple[str, bool]] = []
        #: It runs a command that is there only in case another fails.
        self.is_fallback = False
        #: Its answer to whether the system is macOS, if it was asked.
        self.is_on_mac: bool | None = None
        #: The values that an installer has been given. A later condition cannot suppose others.
        self.used: set[str] = set()
        self._held: dict[tuple[str, str], bool] = {}

    def decide(self, subject: str, value: str = "") -> bool:
        """Return whether the subject has this value. It can have only one."""
        if (subject, value) not in self._held:
            if any(holds and each == subject for (each, _), holds in self._held.items()):
                return False
            at = len(self.answers)
            answer = self._held[subject, value] = self._plan[at] if at < len(self._plan) else True
            self.answers.append((f"{subject}={value}", answer))
        return self._held[subject, value]

    def settle(self, subject: str, value: str | None) -> None:
        """Forget the answers about a subject. With a value, it has that one from here on."""
        self._held = {key: holds for key, holds in self._held.items() if key[0] != subject}
        if value is not None:
            self._held[subject, value] = True


def read_every_way(file: str, read_way: Callable[[Way], DeclaredFile]) -> DeclaredFile:
    """Return the environments of all ways. Each has the conditions of the ways that give it."""
    plans: deque[list[bool]] = deque([[]])
    conditions: dict[DeclaredEnvironment, set[str]] = {}
    findings: list[Finding] = []
    for _ in range(MOST_WAYS):
        plan = plans.popleft()
        way = Way(plan)
        declared = read_way(way)
        findings += declared.findings
        for environment in declared.environments:
            # An environment is compared only with others of its stage and prefix.
            own = (f"{environment.title} {environment.prefix} {answer}" for answer in way.answers)
            conditions.setdefault(environment, set()).update(own)
        answers = [answer for _, answer in way.answers]
        plans += ([*answers[:at], False] for at in range(len(plan), len(answers)))
        if not plans:
            break
    else:
        message = f"has more than {MOST_WAYS} ways through its conditions, and the rest are not checked"
        findings.append(note("not-checked", message).at(file, 1))
    environments = (each._replace(conditions=frozenset(own)) for each, own in conditions.items())
    return DeclaredFile(tuple(environments), tuple(dict.fromkeys(findings)), declared.name)


def join_files(parts: Iterable[DeclaredFile]) -> DeclaredFile:
    listed = list(parts)
    return DeclaredFile(
        tuple(dict.fromkeys(environment for part in listed for environment in part.environments)),
        tuple(dict.fromkeys(finding for part in listed for finding in part.findings)),
    )
