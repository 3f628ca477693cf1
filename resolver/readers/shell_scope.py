"""A running script's variables, and what they settle of its conditions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from fnmatch import fnmatchcase

from resolver.findings import Place
from resolver.readers.declared import UNKNOWN
from resolver.readers.pip_options import Word
from resolver.readers.shell import BETWEEN, expand
from resolver.readers.ways import Way

_COMPARISON = re.compile(r"""\[+ +("[^"]*"|\S+) +(==?|!=|-eq|-ne) +["']?([\w.+-]+(?:["']?\*)?)["']? +\]+""")
_EMPTINESS = re.compile(r"""\[+ +-([nz]) +"?\$\{?(\w+)(?::?-)?\}?"? +\]+""")
_VARIABLE = re.compile(r"\$\{?(\w+)")


class ShellScope(Mapping[str, str]):
    """The value of each variable, and of each argument of the function that is running."""

    def __init__(self, variables: MutableMapping[str, Word], way: Way) -> None:
        self._variables, self._way = variables, way
        #: The functions that are running, outermost first, each with its arguments.
        self.calls: list[tuple[str, list[str]]] = []

    def __getitem__(self, name: str) -> str:
        if not self.calls or not re.fullmatch("@|[1-9]", name):
            return self._variables[name].text
        arguments = self.calls[-1][1]
        return BETWEEN.join(arguments) if name == "@" else "".join(arguments[int(name) - 1 : int(name)])

    def __iter__(self) -> Iterator[str]:
        return iter(self._variables)

    def __len__(self) -> int:
        return len(self._variables)

    def assign(self, name: str, value: Word, typed: str = "", is_chosen: bool = False) -> None:
        """`typed` is the value before it was expanded. With `is_chosen`, later conditions go by this value."""
        sources = self._list_values(typed)
        if sources and self._way.used.issuperset(sources):
            self._way.used.add(value.text)
        self._variables[name] = value
        self._way.settle(name, value.text if is_chosen and UNKNOWN not in value.text else None)

    def mark_used(self, command: str) -> None:
        self._way.used.update(filter(None, self._list_values(command)))

    def _list_values(self, text: str) -> list[str | None]:
        return [self.get(name) for name in _VARIABLE.findall(text)]

    def asks_installed_torch(self, test: str) -> bool:
        """Return whether a choice goes by the torch that is there. Its other branches would be held to this one."""
        names = (name for name in _VARIABLE.findall(test) if re.search("(?i)torch_?ver", name))
        return any(self.get(name) == UNKNOWN for name in names)

    def decide(self, test: str, place: Place) -> bool:
        """Return whether the test holds on this way."""
        text = " ".join(test.split())
        if match := _COMPARISON.fullmatch(text):
            return self.decide_value(match[1], [re.sub("[\"']", "", match[3])], place) != (match[2] in ("!=", "-ne"))
        if match := _EMPTINESS.fullmatch(text):
            is_empty = self.decide_value(f"${match[2]}", [""], place)
            if not is_empty and self.get(match[2]) == "":
                self._variables[match[2]] = Word(UNKNOWN, place)
            return is_empty == (match[1] == "z")
        return self._way.decide(text.removeprefix("! ")) != text.startswith("! ")

    def decide_value(self, subject: str, patterns: Sequence[str], place: Place) -> bool:
        """A variable may be there to be changed, so its value rules out no branch until an installer has had it."""
        name, value, known = subject.strip('"${}'), patterns[0], expand(subject, self)
        is_argument = name.isdigit() and bool(self.calls)
        if UNKNOWN not in known and (is_argument or self._way.used.issuperset(self._list_values(subject))):
            return any(fnmatchcase(known, pattern) for pattern in patterns)
        # A loop over the script's arguments sees another `$1` each time.
        holds = self._way.decide(f"{name} at {place}" if name.isdigit() else name, value)
        if holds and name.isidentifier() and re.fullmatch(r"[\w.+-]+", value):
            self._variables[name] = Word(value, place)
        if re.match(r"(?i)\*?(darwin|mac|osx)", value):
            self._way.is_on_mac = self._way.is_on_mac or holds
        return holds
