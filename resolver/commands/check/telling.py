"""Which of a file's problems are told, and in what order."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from typing import NamedTuple

from resolver.build import Build
from resolver.files import STDIN
from resolver.findings import Finding, InvalidInput, Severity
from resolver.readers import kinds
from resolver.readers.declared import UNKNOWN, DeclaredFile
from resolver.readers.text import read_source
from resolver.simulation.problem import Problem, mask_secrets


class CheckedFile(NamedTuple):
    file: str
    #: The reader that took it; None for a file that is no environment file.
    kind: str | None
    problems: Sequence[Problem] = ()
    #: The likeliest build of each of its environments, where that is known.
    builds: Sequence[Build] = ()
    has_torch: bool = False
    #: It, or something that it needs, could not be read.
    is_invalid: bool = False
    #: The other files that it installs.
    followed: frozenset[str] = frozenset()


def list_always_told(file: str, kind: str, text: str, is_named: bool) -> list[str]:
    """Return the codes that count in a file with no torch: those of a line that could have brought one.

    `is_named` says that the user asked for this very file.
    """
    always = ["syntax", "not-checked", "unknown-key", "repeated-key"] if "torch" in text else []
    always.append("index-ignored")
    if kinds.detect_by_name(file) and kind not in kinds.GENERAL:
        always.append("syntax")
    if kind not in ("dockerfile", *kinds.GENERAL) or ("cuda" in text if kind == "dockerfile" else is_named):
        always.append("not-followed")
    return always


def drop_others_problems(file: str, declared: DeclaredFile, problems: list[Problem]) -> list[Problem]:
    """Drop what a script has only from the files that it installs, which are checked themselves."""
    if _has_own_say(file, declared):
        return problems
    return [each for each in problems if each.finding.file == file or each.finding.code == "missing-index"]


def _has_own_say(file: str, declared: DeclaredFile) -> bool:
    """Return whether the file itself names torch, an index or a GPU."""
    steps = [step for environment in declared.environments for step in environment.steps]
    places = [line.place for step in steps for line in step.requirements if line.is_torch]
    places += [index.place for step in steps for index in step.indexes if index.url != UNKNOWN]
    return declared.gpu_request is not None or any(place.file == file for place in places)


def drop_supplied_indexes(checked: CheckedFile, others: Sequence[CheckedFile]) -> CheckedFile:
    """Drop the warning of a missing index, if another file installs it, and answers for that."""
    if not any(checked.file in other.followed and other.kind in ("dockerfile", *kinds.GENERAL) for other in others):
        return checked
    return checked._replace(
        problems=[each for each in checked.problems if each.is_error or each.finding.code != "missing-index"]
    )


def merge_problems(problems: Sequence[Problem], texts: dict[str, str]) -> list[Problem]:
    """Return the problems in order of place, without the silenced ones. Of a finding made twice, the graver stands."""
    if not problems:
        return []
    from resolver.commands.check.fix import edit_line
    from resolver.commands.check.ignore_comments import is_silenced

    for file in {problem.finding.file for problem in problems if problem.finding.file} - {*texts}:
        with contextlib.suppress(InvalidInput):
            texts[file] = read_source(file)
    lines = {file: text.split("\n") for file, text in texts.items()}
    found: dict[object, Problem] = {}
    for problem in sorted(
        problems, key=lambda problem: (*_get_place(problem.finding), [*Severity].index(problem.finding.severity))
    ):
        finding, edit = problem.finding, problem.edit
        own = lines.get(finding.file or "", [])
        if not is_silenced(finding, own):
            if edit and (edit.place.file == STDIN or edit_line(own[edit.place.line - 1], edit) is None):
                edit = None
            finding = mask_secrets(finding)
            found.setdefault((*_get_place(finding), finding.message), Problem(finding, edit))
    return list(found.values())


def _get_place(finding: Finding) -> tuple[str, int]:
    return finding.file or "", finding.line or 0
