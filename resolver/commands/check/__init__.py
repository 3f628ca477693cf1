"""`check`: environment files against the matrix and a target, offline."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from resolver import readers
from resolver.build import Build
from resolver.findings import Finding, InvalidInput, Severity, error, note
from resolver.matrix.builds import Matrix
from resolver.matrix.loading import Knowledge
from resolver.project.partial_target import Aim, Projects
from resolver.readers import kinds
from resolver.readers.text import read_source
from resolver.simulation.alternatives import judge_file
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
            return Checked(file, None, [Problem(note("not-checked", message).at(file))] * is_told)
        if kind == kinds.SPEC:
            from resolver.plan.check_spec import judge_spec

            problems, build = judge_spec(file, self._given, self._known)
            return Checked(file, kind, problems, [build] if build else [], has_torch=True)
        declared = readers.read(kind, file, text)
        if kind == "own_lock":
            own, matrix = _of_lock(file, self._known.matrix)
        else:
            own, matrix = self._projects.aim(Path(file).absolute().parent.resolve()), self._known.matrix
        problems, outcomes = judge_file(file, declared, self._given.over(own), matrix)
        has_torch = bool(outcomes or problems)
        # With no torch in it, a file gets a word only if a line that could have brought torch cannot be read.
        always = ["syntax", "not-checked", "unknown-key", "repeated-key"] * bool("torch" in text)
        always += ["syntax"] * bool(kinds.by_name(file))
        always += ["not-followed"] * (kind != "dockerfile" or "cuda" in text)
        of_form = [Problem(each) for each in declared.findings if has_torch or each.code in always]
        builds = list(dict.fromkeys(each.build for each in outcomes if each.build))
        return Checked(file, kind, [*of_form, *problems], builds, has_torch)


def _of_lock(file: str, matrix: Matrix) -> tuple[Aim, Matrix]:
    """A lock has its own target, and may record what was read from a wheel that the matrix lacks."""
    from resolver.lock import read_lock
    from resolver.matrix.inspected_builds import of_lock

    lock = read_lock(Path(file))
    target, build, allowed = lock.target, of_lock(lock.build), tuple(lock.spec.get("allow") or ())
    for gpu in target.gpus:
        if gpu.capability and gpu.capability not in matrix.hardware.generations:
            finding = error(
                "unknown-gpu", f"the matrix does not know the lock's {gpu}", "Run `envresolve matrix update`."
            )
            raise InvalidInput(finding.at(file))
    aim = Aim(target.gpus, target.driver, target.platform, target.python, target.glibc, allowed)
    return aim, matrix.with_build(build) if build else matrix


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
