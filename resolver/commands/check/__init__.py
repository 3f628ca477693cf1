"""`check`: environment files against the matrix and a target, offline."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from resolver import readers
from resolver.build import Build
from resolver.findings import Finding, InvalidInput, Severity, note
from resolver.matrix.loading import Knowledge
from resolver.project.partial_target import Aim, Projects
from resolver.readers import kinds
from resolver.readers.declared import Declared
from resolver.readers.text import read_source
from resolver.simulation.alternatives import Outcome, judge_file
from resolver.simulation.problem import Problem, masked


class Checked(NamedTuple):
    file: str
    #: The reader that took it; None for a file that is no environment file.
    kind: str | None
    problems: Sequence[Problem] = ()
    #: The likeliest build of each of its environments, where that is known.
    builds: Sequence[Build] = ()
    has_torch: bool = False
    #: It, or something that it needs, could not be read.
    is_invalid: bool = False


class Checker:
    def __init__(self, known: Knowledge, given: Aim, skip_others: bool = False) -> None:
        self._known, self._given, self._skip_others = known, given, skip_others
        self._projects = Projects(known)

    def check(self, file: str) -> Checked:
        kind = kinds.by_name(file)
        try:
            text = read_source(file)
            kind = kinds.kind_of(file, text)
            checked = self._check(file, kind, text)
        except InvalidInput as failure:
            if kind is None and self._skip_others and failure.findings[0].code == "not-text":
                return Checked(file, None)
            return Checked(file, kind, [Problem(masked(each)) for each in failure.findings], is_invalid=True)
        problems = _distinct(checked.problems, {file: text})
        return checked._replace(problems=problems, is_invalid=any(each.finding.code == "syntax" for each in problems))

    def _check(self, file: str, kind: str | None, text: str) -> Checked:
        if kind is None:
            is_told = "torch" in text and not self._skip_others
            message = "names torch, but is not in a format that `check` reads"
            return Checked(file, None, ([Problem(note("not-checked", message).at(file))] if is_told else []))
        if kind == kinds.SPEC:
            from resolver.commands.check.specs import judge_spec

            problems, build = judge_spec(file, self._given, self._known)
            return Checked(file, kind, problems, [build] if build else [], has_torch=True)
        declared = readers.read(kind, file, text)
        problems, outcomes = self._judge(file, kind, declared)
        has_torch = bool(outcomes or problems)
        # With no torch in it, a file gets a word only if a line that could have brought torch cannot be read.
        always = ["syntax", "not-checked", "unknown-key", "repeated-key"] if "torch" in text else []
        if kinds.by_name(file):
            always.append("syntax")
        if kind != "dockerfile" or "cuda" in text:
            always.append("not-followed")
        of_form = [Problem(each) for each in declared.findings if has_torch or each.code in always]
        builds = list(dict.fromkeys(each.build for each in outcomes if each.build))
        return Checked(file, kind, [*of_form, *problems], builds, has_torch)

    def _judge(self, file: str, kind: str, declared: Declared) -> tuple[list[Problem], list[Outcome]]:
        if kind == "own_lock":
            from resolver.commands.check.locks import read_lock_target

            own, matrix = read_lock_target(Path(file), self._known.matrix)
            return judge_file(file, declared, self._given.over(own), matrix)
        aim = self._given.over(self._projects.aim(Path(file).absolute().parent.resolve()))
        problems, outcomes = judge_file(file, declared, aim, self._known.matrix)
        # Reading a lock is slow, so a generated file's is read only where what its spec accepts may matter.
        if any(each.is_generated for each in declared.environments) and any(each.is_error for each in problems):
            from resolver.commands.check.locks import add_what_lock_accepts
            from resolver.project.workspace import find_source_lock

            if lock := find_source_lock(Path(file)):
                return judge_file(file, declared, *add_what_lock_accepts(lock, aim, self._known.matrix))
        return problems, outcomes


def _distinct(problems: Sequence[Problem], texts: dict[str, str]) -> list[Problem]:
    """In order of place, without the silenced ones. Of a finding made twice, the graver stands."""
    if not problems:
        return []
    from resolver.commands.check.fix import edited
    from resolver.commands.check.ignore_comments import is_silenced

    for file in {each.finding.file for each in problems if each.finding.file} - {*texts}:
        with contextlib.suppress(InvalidInput):
            texts[file] = read_source(file)
    lines = {file: text.split("\n") for file, text in texts.items()}
    found: dict[object, Problem] = {}
    for problem in sorted(problems, key=lambda each: (*_place(each.finding), [*Severity].index(each.finding.severity))):
        finding, edit = problem.finding, problem.edit
        own = lines.get(finding.file or "", [])
        if not is_silenced(finding, own):
            edit = edit if edit and edited(own[edit.place.line - 1], edit) is not None else None
            finding = masked(finding)
            found.setdefault((*_place(finding), finding.message), Problem(finding, edit))
    return list(found.values())


def _place(finding: Finding) -> tuple[str, int]:
    return finding.file or "", finding.line or 0
