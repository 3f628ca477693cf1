"""The arms of a script's `if`, `case` and `||`, of which only one runs."""

from __future__ import annotations

from collections.abc import Iterable

from resolver.readers.shell import Command

#: For each choice around a command, its number and the arm that the command is in.
Taken = tuple[tuple[int, int], ...]


class Arms:
    """The conditions of one Dockerfile mostly test the same thing, so the nth way takes every choice's nth arm."""

    def __init__(self) -> None:
        self.open: Taken = ()
        self._counts: list[int] = []

    def branch(self) -> Arms:
        other = Arms()
        other._counts = list(self._counts)
        return other

    def new_choice(self, arms: int) -> int:
        self._counts.append(arms)
        return len(self._counts) - 1

    def follow(self, command: Command) -> None:
        words = [word.text for word in command.words[:2]]
        first = words[0] if words else ""
        if first in ("fi", "esac"):
            self.open = self.open[:-1]
        elif self.open and (first in ("else", "elif") or command.after == ";;"):
            choice, arm = self.open[-1]
            self.open = (*self.open[:-1], (choice, arm + 1))
            self._counts[choice] = arm + 2
        if {"if", "case"} & {*(words if first in ("then", "else", "do") else [first])}:
            self.open += ((self.new_choice(1), 0),)

    def ways(self, used: Iterable[Taken]) -> int:
        return max((self._counts[choice] for taken in used for choice, _ in taken), default=1)

    def is_on(self, way: int, taken: Taken) -> bool:
        return all(arm == min(way, self._counts[choice] - 1) for choice, arm in taken)
