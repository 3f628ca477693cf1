"""The branches of a script's `if`, `case` and `||`, of which only one runs."""

from __future__ import annotations

from collections.abc import Iterable

from resolver.readers.shell import ShellCommand

#: For each choice around a command, its number and the branch that the command is in.
Taken = tuple[tuple[int, int], ...]


class Branches:
    """The conditions of one Dockerfile mostly test the same thing, so the nth way through it takes every choice's nth
    branch.
    """

    def __init__(self) -> None:
        self.open: Taken = ()
        self._counts: list[int] = []

    def copy(self) -> Branches:
        other = Branches()
        other._counts = list(self._counts)
        return other

    def add_choice(self, branches: int) -> int:
        self._counts.append(branches)
        return len(self._counts) - 1

    def follow(self, command: ShellCommand) -> None:
        words = [word.text for word in command.words[:2]]
        first = words[0] if words else ""
        if first in ("fi", "esac"):
            self.open = self.open[:-1]
        elif self.open and (first in ("else", "elif") or command.after == ";;"):
            choice, branch = self.open[-1]
            self.open = (*self.open[:-1], (choice, branch + 1))
            self._counts[choice] = branch + 2
        if {"if", "case"} & {*(words if first in ("then", "else", "do") else [first])}:
            self.open += ((self.add_choice(1), 0),)

    def count_ways(self, used: Iterable[Taken]) -> int:
        return max((self._counts[choice] for taken in used for choice, _ in taken), default=1)

    def is_on(self, way: int, taken: Taken) -> bool:
        return all(branch == min(way, self._counts[choice] - 1) for choice, branch in taken)
