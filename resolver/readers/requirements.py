"""Requirements files, and the arguments of `pip install`."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from resolver.findings import BadValue, Finding, InvalidInput, Place, error, warning
from resolver.readers import pep508
from resolver.readers.declared import (
    UNKNOWN,
    DeclaredEnvironment,
    DeclaredFile,
    DeclaredIndex,
    DeclaredRequirement,
    IndexRole,
    InstallStep,
)
from resolver.readers.generated import apply_header
from resolver.readers.pip_options import ROLES, Word, split_options
from resolver.readers.text import read_source, split_lines

#: From a file's name, as given at a place, to its lines; None where it cannot be found.
Opener = Callable[[Word], Sequence[Word] | None]

_DEPTH = 50
_COMMENT = re.compile(r"(^|\s)#.*")
_OPTIONS = re.compile(r"(?:^|\s)(?=-)")
#: The options that pip takes in a file, without a value and with one.
_FLAGS = frozenset(("--pre", "--no-index", "--prefer-binary", "--require-hashes"))
_VALUE_OPTIONS = frozenset((
    "--index-url", "--extra-index-url", "--find-links", "--requirement", "--constraint", "--editable", "--no-binary",
    "--only-binary", "--trusted-host", "--use-feature", "--all-releases", "--only-final", "--hash", "--config-settings",
))  # fmt: skip
#: Old versions of pip took these too.
_REMOVED_OPTIONS = ("--install-option", "--global-option")
_HASH = re.compile(r"sha(256|384|512):.*")


def open_include(name: Word) -> Sequence[Word] | None:
    """Return the lines of an included file, which is relative to the file that names it, or None."""
    path = os.path.normpath(os.path.join(os.path.dirname(name.place.file), name.text.removeprefix("file:")))  # noqa: PTH118, PTH120
    try:
        return split_lines(path, read_source(path))
    except (InvalidInput, ValueError):
        return None


class PipRun:
    """Gathers one run of pip, in which options are shared by all the files."""

    def __init__(self) -> None:
        self.requirements: list[DeclaredRequirement] = []
        self.indexes: list[DeclaredIndex] = []
        self.findings: list[Finding] = []
        #: The other options met, with the last value of each.
        self.options: dict[str, str] = {}
        self.complete = True
        self._read: set[tuple[Place, bool]] = set()
        self._depth = 0

    def make_step(self) -> InstallStep:
        mains = [index for index in self.indexes if index.role is IndexRole.MAIN]
        if no_index := [index for index in mains if not index.url]:
            indexes = [no_index[0], *(index for index in self.indexes if index.role is IndexRole.LINKS)]
        else:
            indexes = [index for index in self.indexes if index.role is not IndexRole.MAIN or index is mains[-1]]
        return InstallStep(tuple(self.requirements), indexes=tuple(indexes), no_deps="--no-deps" in self.options)

    def add_lines(self, lines: Iterable[Word], constraint: bool = False) -> None:
        for parts in _join_continuations(lines):
            text, place = "".join(part.text for part in parts).strip(), parts[0].place
            if text.startswith("-"):
                for name, value in self._read_options(parts):
                    self.add_option(name, value, constraint=constraint)
                continue
            requirement, *options = _OPTIONS.split(text, maxsplit=1)
            found = self.parse(Word(requirement, place))
            self.requirements += [requirement._replace(constraint=constraint, own_line=True) for requirement in found]
            if found and options:
                self._check_trailing_options(Word(options[0], place))

    def parse(self, word: Word) -> list[DeclaredRequirement]:
        """Return the requirement as a list of one, or record a finding and return none."""
        try:
            requirement = pep508.parse(word.text, word.place)
        except BadValue as fault:
            self.findings.append(fault.finding.at(*word.place))
            return []
        if pep508.is_legacy(word.text):
            message = f"pip 24.1 and later reject `{word.text}`: a local label or `.*` goes only with `==` and `!=`"
            self.findings.append(
                warning("legacy-range", message, "Pin it with `==`, or drop that part.").at(*word.place)
            )
        return [requirement]

    def add_option(self, name: str, value: Word, opener: Opener = open_include, constraint: bool = False) -> None:
        if name in ROLES:
            self.indexes.append(DeclaredIndex(value.text or UNKNOWN, ROLES[name], value.place))
        elif name == "--no-index":
            self.indexes.append(DeclaredIndex("", IndexRole.MAIN, value.place))
        elif name == "--editable":
            self.requirements.append(
                pep508.apply_location(
                    DeclaredRequirement("", f"-e {value.text}", value.place, editable=True), value.text
                )
            )
        elif name.startswith(("--requirement", "--constraint")):
            self._include(value, opener, constraint or name.startswith("--constraint"))
        else:
            self.options[name] = value.text

    def _check_trailing_options(self, options: Word) -> None:
        misplaced = [name for name, _ in self._read_options([options]) if name in ROLES]
        if misplaced:
            message = f"pip ignores `{misplaced[0]}` after a requirement"
            self.findings.append(warning("ignored-option", message, "Give it a line of its own.").at(*options.place))

    def _read_options(self, parts: list[Word]) -> Iterator[tuple[str, Word]]:
        """Yield each option that pip accepts in a file, with its value. Every other one gets a finding."""
        words = [
            Word(text.replace('"', "").replace("'", ""), part.place)
            for part in parts
            for text in re.findall(r"""(?:"[^"]*"|'[^']*'|\S)+""", part.text)
        ]
        for name, value in split_options(words):
            if not name:
                continue
            if finding := _judge_option(name, value.text):
                self.findings.append(finding.at(*value.place))
            else:
                yield name, value

    def _include(self, name: Word, opener: Opener, constraint: bool) -> None:
        lines = opener(name)
        if lines is None:
            self.complete = False
            message = f"`{name.text.replace(UNKNOWN, '...')}` was not found, so this file is not fully checked"
            self.findings.append(warning("not-followed", message).at(*name.place))
        elif lines and (lines[0].place, constraint) not in self._read:
            self._read.add((lines[0].place, constraint))
            if self._depth == _DEPTH:
                raise InvalidInput(error("syntax", f"includes nest deeper than the limit of {_DEPTH}").at(*name.place))
            self._depth += 1
            self.add_lines(lines, constraint)
            self._depth -= 1


def _judge_option(name: str, value: str) -> Finding | None:
    """Return the reason for which pip rejects this option in a requirements file, or None if it accepts it."""
    if name in _REMOVED_OPTIONS:
        return warning("legacy-option", f"current versions of pip reject `{name}`", "Use `--config-settings`.")
    # pip takes the start of an option's name for the whole.
    if not any(known.startswith(name) for known in _FLAGS | _VALUE_OPTIONS):
        return error("syntax", f"`{name}` is not an option of a requirements file", "Pass it to pip itself.")
    if not value:
        return error("syntax", f"`{name}` has no value")
    if name == "--hash" and not _HASH.fullmatch(value):
        return error("syntax", f"`{value}` is not a hash that pip takes", "Write it as `--hash=sha256:DIGEST`.")
    return None


def _join_continuations(lines: Iterable[Word]) -> Iterator[list[Word]]:
    """Yield the lines that backslashes join, without comments."""
    parts: list[Word] = []
    for text, place in lines:
        goes_on = text.rstrip().endswith("\\") and not text.lstrip().startswith("#")
        bare = _COMMENT.sub("", text.rstrip()[:-1] if goes_on else text)
        if bare.strip():
            parts.append(Word(bare, place))
        if parts and not goes_on:
            yield parts
            parts = []
    if parts:
        yield parts


def read(file: str, text: str) -> DeclaredFile:
    run = PipRun()
    run.add_lines(split_lines(file, text))
    step = run.make_step()._replace(solved="  # via" in text or "--hash=" in text, options=tuple(run.options.items()))
    if frozen := [
        requirement
        for requirement in run.requirements
        if "@ file:///" in requirement.text and "/work" in requirement.text
    ]:
        message = (
            f"{len(frozen)} of the lines, frozen inside a conda environment, name folders of conda's build machines"
        )
        hint = "Freeze with `pip list --format=freeze` instead."
        run.findings.append(warning("local-freeze", message, hint).at(*frozen[0].place))
    return DeclaredFile((apply_header(DeclaredEnvironment((step,), complete=run.complete), text),), tuple(run.findings))
