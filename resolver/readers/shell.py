"""The commands of a shell script, as far as they can be known without running it.

shlex neither expands variables nor keeps lines, and bashlex refuses much that Dockerfiles hold.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from resolver.findings import Place
from resolver.readers.declared import UNKNOWN
from resolver.readers.pip_options import Word

#: Stands where a continuation was taken out: a new line of the file, and nothing to the shell.
JOINT = "\1"

#: Variables that double each other would otherwise fill the memory.
_LONGEST = 1 << 16
_OPERATOR = re.compile(r"&&|\|\||;;|[;|\n()]|&(?!>)")
_REDIRECT = re.compile(r"[0-9&]?(>>|>&|>|<<<|<<-?|<)")
_VARIABLE = re.compile(r"\$([A-Za-z_]\w*|[0-9@*#?$!])")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


class ShellCommand(NamedTuple):
    words: tuple[Word, ...]
    #: The operators on either side.
    after: str
    before: str
    #: `>` or `>>`, and the file that gets the output.
    output: tuple[str, Word] | None
    #: Whether a variable's value is in it.
    expanded: bool


class Unsplittable(ValueError):
    pass


def split_commands(text: str, place: Place, variables: Mapping[str, str]) -> Iterator[ShellCommand]:
    """Yield the commands. Each is split when it is asked for, so it sees the variables that those before it set."""
    scanner = _Scanner(text, place, variables)
    after = ""
    while scanner.at < len(text):
        command = scanner.read_command(after)
        yield command
        after = command.before if command.words or command.before != "\n" else after


def expand(text: str, variables: Mapping[str, str]) -> str:
    """Return one word without its quotes, as Docker reads the values of ARG, ENV and FROM."""
    return "".join(_Scanner(text, Place("", 0), variables).read_word(whole=True))


class _Scanner:
    def __init__(self, text: str, place: Place, variables: Mapping[str, str]) -> None:
        self._text, self._place, self._variables = text, place, variables
        self._expanded = False
        self._counted = 0
        self.at = 0

    def read_command(self, after: str) -> ShellCommand:
        text, words = self._text, list[Word]()
        output, self._expanded = None, False
        while self.at < len(text):
            if text[self.at] in " \t" + JOINT:
                self.at += 1
            elif text[self.at] == "#":
                end = text.find("\n", self.at)
                self.at = len(text) if end < 0 else end
            elif operator := _OPERATOR.match(text, self.at):
                self.at = operator.end()
                return ShellCommand(tuple(words), after, operator[0], output, self._expanded)
            elif redirect := _REDIRECT.match(text, self.at):
                place = self._get_place()
                self.at = len(text) - len(text[redirect.end() :].lstrip(" \t" + JOINT))
                target = Word("".join(self.read_word()), place)
                if redirect[1] in (">", ">>") and not redirect[0].startswith("2"):
                    output = redirect[1], target
            else:
                place = self._get_place()
                words += [Word(field, place) for field in self.read_word()]
        return ShellCommand(tuple(words), after, "", output, self._expanded)

    def _get_place(self) -> Place:
        passed = self._text[self._counted : self.at]
        self._place = self._place._replace(line=self._place.line + passed.count(JOINT) + passed.count("\n"))
        self._counted = self.at
        return self._place

    def read_word(self, whole: bool = False) -> list[str]:
        """Return the fields of one word: a variable outside quotes is split at its spaces, unless it is assigned."""
        text, fields, quote, quoted = self._text, [""], "", False
        keeps = whole or bool(_ASSIGNMENT.match(text, self.at))
        while self.at < len(text) and (quote or whole or text[self.at] not in " \t\n;&|()<>"):
            char = text[self.at]
            if char in "$`" and quote != "'":
                first, *more = (
                    [self._read_substitution()] if quote or keeps else re.split(r"\s+", self._read_substitution())
                )
                fields[-1] += first
                fields += more
                continue
            self.at += 1
            if char == quote or (char in "'\"" and not quote):
                quote, quoted = "" if quote else char, True
            elif char == "\\" and quote != "'" and (not quote or text[self.at : self.at + 1] in '"\\$`\n'):
                fields[-1] += text[self.at : self.at + 1].strip("\n")
                self.at += 1
            elif char != JOINT:
                fields[-1] += char
        if quote and not whole:
            raise Unsplittable
        if sum(map(len, fields)) > _LONGEST:
            return [UNKNOWN]
        filled = [field for field in fields if field]
        # Empty quotes are a word, and an empty variable outside them is none.
        return [""] if quoted and not filled else filled

    def _read_substitution(self) -> str:
        text, start = self._text, self.at
        if plain := _VARIABLE.match(text, start):
            self.at, self._expanded = plain.end(), True
            return self._variables.get(plain[1], UNKNOWN)
        if text[start] == "`":
            self.at = text.find("`", start + 1) + 1 or len(text)
            return UNKNOWN
        opener = text[start + 1 : start + 2]
        if opener not in ("(", "{"):
            self.at += 1
            return "$"
        depth, self.at = 1, start + 2
        while depth and self.at < len(text):
            depth += {opener: 1, ")" if opener == "(" else "}": -1}.get(text[self.at], 0)
            self.at += 1
        self._expanded = True
        return UNKNOWN if opener == "(" else self._expand_parameter(text[start + 2 : self.at - 1])

    def _expand_parameter(self, text: str) -> str:
        match = re.fullmatch(r"(\w+)(?:(:?[-+=?]|//?|%%?|##?)(.*))?", text, re.DOTALL)
        if match is None:
            return UNKNOWN
        name, sign, rest = match.groups()
        value = self._variables.get(name)
        if sign is None or sign.endswith("?"):
            return UNKNOWN if value is None else value
        if sign[-1] in "-=+":
            is_set = value not in (None, UNKNOWN) and not (value == "" and sign[0] == ":")
            if sign[-1] == "+":
                if value == UNKNOWN:
                    return UNKNOWN
                return expand(rest, self._variables) if is_set else ""
            return value or "" if is_set else expand(rest, self._variables)
        return UNKNOWN if value is None or UNKNOWN in value else _apply_modifier(value, sign, rest)


def _apply_modifier(value: str, sign: str, rest: str) -> str:
    from fnmatch import fnmatchcase

    if sign[0] == "/":
        old, _, new = rest.replace("\\.", ".").partition("/")
        if re.search(r"[*?\[$]", rest):
            return UNKNOWN
        return value.replace(old, new, -1 if sign == "//" else 1)
    cuts: Sequence[int] = range(len(value) + 1)
    for cut in cuts if sign in ("#", "%%") else reversed(cuts):
        gone, kept = (value[:cut], value[cut:]) if sign[0] == "#" else (value[cut:], value[:cut])
        if fnmatchcase(gone, rest):
            return kept
    return value
