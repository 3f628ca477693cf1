"""Findings, and the failures that carry them to the exit."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from enum import StrEnum
from functools import cached_property
from typing import ClassVar, NamedTuple, TypeVar

Name = TypeVar("Name", bound=str | None)


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


class Finding(NamedTuple):
    """One thing worth telling: `message` says what was found, `hint` what to do about it."""

    severity: Severity
    code: str
    message: str
    hint: str = ""
    file: str | None = None
    line: int | None = None

    def at(self, file: str | None, line: int | None = None) -> Finding:
        return self._replace(file=file, line=line)

    def to_json(self) -> dict[str, object]:
        place = {key: value for key, value in (("file", self.file), ("line", self.line)) if value is not None}
        return {"severity": self.severity.value, "code": self.code, "message": self.message, "hint": self.hint, **place}


def error(code: str, message: str, hint: str = "") -> Finding:
    return Finding(Severity.ERROR, code, message, hint)


def warning(code: str, message: str, hint: str = "") -> Finding:
    return Finding(Severity.WARNING, code, message, hint)


def note(code: str, message: str, hint: str = "") -> Finding:
    return Finding(Severity.NOTE, code, message, hint)


def select_errors(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity is Severity.ERROR]


def name_targets(findings: Mapping[Name, Iterable[Finding]], always: bool = False) -> list[Finding]:
    """Return the findings of a spec's targets, each once and with the names of the targets that have it.

    Unless `always` is set, one that several targets all have names none.
    """
    owners: dict[Finding, list[str | None]] = {}
    for name, own in findings.items():
        if name is None:
            return list(own)
        for finding in dict.fromkeys(own):
            owners.setdefault(finding, []).append(name)
    return [
        finding
        if len(names) == len(findings) > 1 and not always
        else finding._replace(message=f"{format_targets(names)}: {finding.message}")
        for finding, names in owners.items()
    ]


def format_targets(names: Collection[str | None]) -> str:
    """Return text such as `target ci` or `targets ci and desk`."""
    return f"{'target' if len(names) == 1 else 'targets'} {join_words(names)}"


def join_words(items: Iterable[object], last: str = "and") -> str:
    """Return the items as a phrase, such as `a, b and c`."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def format_size(size: int) -> str:
    unit, scale = next((each for each in (("GB", 1e9), ("MB", 1e6)) if size >= each[1]), ("kB", 1e3))
    return f"{size / scale:.1f} {unit}"


def format_count(number: int, noun: str) -> str:
    """Return text such as `1 file` or `2 files`."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def suggest_spelling(typed: str, valid: Iterable[str]) -> str:
    """Return a hint that names the valid value nearest to `typed`, or all of them if none is near."""
    from difflib import get_close_matches

    by_lower = {value.lower(): value for value in valid}
    if near := get_close_matches(typed.lower(), by_lower, n=1, cutoff=0.5):
        return f"Did you mean `{by_lower[near[0]]}`?"
    return f"Use {join_words(by_lower.values(), 'or')}."


class BadValue(ValueError):
    """Text that is not a valid value. Whoever knows where the text stood turns this into a finding."""

    def __init__(self, message: str, hint: str = "", code: str = "bad-value") -> None:
        super().__init__(message)
        self.finding = error(code, message, hint)


class Failure(Exception):
    """An expected end of a command."""

    exit_code: ClassVar[int]

    def __init__(self, *findings: Finding) -> None:
        super().__init__("; ".join(finding.message for finding in findings))
        self.findings = findings


class Refusal(Failure):
    """The answer is no: nothing fits, packages conflict, or the lock is stale."""

    exit_code = 1


class Conflict(Refusal):
    """These packages cannot be had with this build. Another build may do."""

    #: The spec's packages that are to blame, where that is known.
    packages: tuple[str, ...] = ()
    #: Whether it is the release of torch that they cannot work with.
    needs_other_torch = False
    #: Whether it is known that no other build for this target would mend it.
    holds_for_any_build = False

    def blame(self, *packages: str) -> Conflict:
        self.packages = packages
        return self


class LazyConflict(Conflict):
    """A conflict that is explained only on demand. That can take further solves, and most conflicts go unread."""

    def __init__(self, explain: Callable[[], Finding]) -> None:
        Exception.__init__(self, "the packages conflict")
        self._explain = explain

    @cached_property
    def findings(self) -> tuple[Finding, ...]:  # type: ignore[override]
        return (self._explain(),)


class InvalidInput(Failure):
    exit_code = 2


class Outage(Failure):
    """An index, the network or the disk failed, so there is no answer."""

    exit_code = 3


class Place(NamedTuple):
    file: str
    line: int
