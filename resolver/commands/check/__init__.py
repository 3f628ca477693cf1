"""`check`: environment files against the matrix and a target, offline."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import copy
from pathlib import Path

from packaging.utils import canonicalize_name

from resolver import readers
from resolver.build import Build
from resolver.commands.check import telling
from resolver.commands.check.telling import CheckedFile
from resolver.files import STDIN
from resolver.findings import InvalidInput, Severity, name_targets, note
from resolver.matrix.loading import Knowledge
from resolver.project.own_table import ProjectTargets, is_used_as_spec
from resolver.project.partial_target import PartialTarget, read_spec_targets
from resolver.readers import kinds
from resolver.readers.declared import DeclaredFile
from resolver.readers.text import read_source
from resolver.selection import ByTarget, select_judged
from resolver.simulation.alternatives import judge_file
from resolver.simulation.problem import Problem, mask_secrets
from resolver.simulation.weighing import ScenarioResult
from resolver.writers.header import is_image_list, parse_target_name

__all__ = ["CheckedFile", "Checker"]

_Judged = tuple[list[Problem], list[ScenarioResult]]


class Checker:
    def __init__(
        self,
        known: Knowledge,
        flags: PartialTarget,
        skip_others: bool = False,
        spec: Path | None = None,
        target: str | None = None,
        is_for_files: bool = False,
    ) -> None:
        """`spec` fills in what the flags leave out. `is_for_files` says that both are meant for these very files."""
        self._known, self._skip_others, self._target = known, skip_others, target
        self._projects = ProjectTargets(known)
        self._is_for_files, self._has_spec = is_for_files, spec is not None
        #: What files that are no target's own are judged for.
        self._given = self._read_given(flags, spec)
        self._flags = self._given.get(None, flags)

    def _read_given(self, flags: PartialTarget, spec: Path | None) -> ByTarget[PartialTarget]:
        stated = select_judged(read_spec_targets(spec, self._known), self._target) if spec else {None: PartialTarget()}
        given = {name: flags.fill_from(own) for name, own in stated.items()}
        return {name: own._replace(is_for_file=self._is_for_files and bool(own.gpus)) for name, own in given.items()}

    def check_paths(self, paths: Iterable[str]) -> list[CheckedFile]:
        """Check files, `-` for the standard input, and the environment files below folders."""
        results: dict[str, CheckedFile] = {}
        for path in dict.fromkeys(paths):
            if path != "-" and Path(path).is_dir():
                results |= {name: each for name, each in self._check_folder(path).items() if name not in results}
            else:
                results[path] = self.check(STDIN if path == "-" else path)
        return list(results.values())

    def _check_folder(self, folder: str) -> dict[str, CheckedFile]:
        from resolver.commands.check.finding_files import find_files

        # As in the hook, the target is that of a whole repository.
        searcher = copy(self)
        searcher._skip_others, searcher._is_for_files = True, False
        searcher._given = {name: own._replace(is_for_file=False) for name, own in self._given.items()}
        found = [result for result in map(searcher.check, find_files(folder)) if result.kind]
        return {result.file: telling.drop_supplied_indexes(result, found) for result in found}

    def check(self, file: str) -> CheckedFile:
        kind, text = kinds.detect_by_name(file), ""
        try:
            text = read_source(file)
            if self._skip_others and is_image_list(text):
                return CheckedFile(file, None)
            kind = kinds.detect_kind(file, text)
            checked = self._check(file, kind, text)
        except InvalidInput as failure:
            return self._report_unread(file, kind, text, failure)
        problems = telling.merge_problems(checked.problems, {file: text})
        return checked._replace(
            problems=problems, is_invalid=any(each.finding.code == "syntax" and each.is_error for each in problems)
        )

    def _report_unread(self, file: str, kind: str | None, text: str, failure: InvalidInput) -> CheckedFile:
        first = failure.findings[0]
        if self._skip_others and kind is None and first.code == "not-text":
            return CheckedFile(file, None)
        is_broken_notebook = kind == "notebook" and "torch" in text
        if self._skip_others and kind in kinds.GENERAL and first.file == file and not is_broken_notebook:
            # It may be a template, or for another Python, and nothing shows that it describes an environment.
            return CheckedFile(file, kind, [Problem(first._replace(severity=Severity.NOTE, code="not-checked"))])
        problems = [Problem(mask_secrets(finding)) for finding in failure.findings]
        return CheckedFile(file, kind, problems, is_invalid=True)

    def _check(self, file: str, kind: str | None, text: str) -> CheckedFile:
        if kind is None:
            is_stated = "torch" in text and not self._skip_others
            message = "names torch, but is not in a format that `check` reads"
            return CheckedFile(file, None, ([Problem(note("not-checked", message).at(file))] if is_stated else []))
        if kind == kinds.SPEC or (kind == "pyproject" and is_used_as_spec(Path(file))):
            from resolver.commands.check.specs import judge_spec

            problems, builds = judge_spec(file, self._flags, self._known, self._target)
            return CheckedFile(file, kinds.SPEC, problems, builds, has_torch=True)
        if kind == "own_lock":
            return self._check_lock(file, text)
        declared = readers.read_declared(kind, file, text)
        if kind in ("pyproject", "pixi") and "torch" in text:
            from resolver.readers.locked_versions import narrow_to_lock

            declared = narrow_to_lock(file, declared)
        problems, results = self._judge(file, text, declared)
        followed = frozenset(line.place.file for each in declared.environments for line in each.requirements) - {file}
        if self._skip_others and kind in kinds.GENERAL:
            problems = telling.drop_others_problems(file, declared, problems)
        has_torch = bool(results or problems)
        always = telling.list_always_told(file, kind, text, not self._skip_others)
        of_form = [Problem(finding) for finding in declared.findings if has_torch or finding.code in always]
        return CheckedFile(file, kind, [*of_form, *problems], _list_builds(results), has_torch, followed=followed)

    def _check_lock(self, file: str, text: str) -> CheckedFile:
        from resolver.commands.check.locks import get_lock_target
        from resolver.lock.file import read_locks
        from resolver.readers import own_lock

        judged = {}
        for name, lock in select_judged(read_locks(Path(file)), self._target).items():
            own, matrix = get_lock_target(lock, file, self._known.matrix)
            stated_target = own.add_allowed(self._flags) if name else self._flags.fill_from(own)
            judged[name] = judge_file(file, own_lock.read(file, text, lock), stated_target, matrix)
        problems, results = _join(judged)
        return CheckedFile(file, "own_lock", problems, _list_builds(results), bool(results or problems))

    def _judge(self, file: str, text: str, declared: DeclaredFile) -> _Judged:
        if name := parse_target_name(text):
            from resolver.commands.check.locks import find_own_target

            found = find_own_target(file, name, self._known)
            own, matrix = found or (PartialTarget(), self._known.matrix)
            problems, results = judge_file(file, declared, own.add_allowed(self._flags), matrix)
            message = f"neither its lock nor its spec has target {name}, so it is judged for no GPU"
            return problems if found else [Problem(note("not-checked", message).at(file, 1)), *problems], results
        if self._target is not None and not self._has_spec:
            from resolver.project.workspace import find_default_spec

            self._given, self._has_spec = self._read_given(self._flags, find_default_spec()), True
        is_lock = any(environment.is_universal for environment in declared.environments)
        if is_lock and not self._has_spec and not self._flags.gpus and (targets := self._projects.list_targets(file)):
            return _join({name: self._judge_as_target(file, declared, name, own) for name, own in targets.items()})
        return _join({name: self._judge_for(given, file, declared) for name, given in self._given.items()})

    def _judge_as_target(self, file: str, lock: DeclaredFile, name: str | None, own: PartialTarget) -> _Judged:
        """Judge another tool's lock for one target: by the extra that `pin` names after it, if the lock has that."""
        extra = tuple(each for each in lock.environments if each.title == f"extra {canonicalize_name(name or '')}")
        declared = lock._replace(environments=extra or lock.environments)
        return judge_file(file, declared, self._flags.fill_from(own), self._known.matrix)

    def _judge_for(self, given: PartialTarget, file: str, declared: DeclaredFile) -> _Judged:
        stated_target = given.fill_from(self._projects.find(Path(file).absolute().parent.resolve()))
        if declared.gpu_request:
            from resolver.commands.check.job_gpus import judge_job

            return judge_job(file, declared, declared.gpu_request, stated_target, self._known)
        problems, results = judge_file(file, declared, stated_target, self._known.matrix)
        # Reading a lock is slow, so a generated file's is read only where what its spec accepts may matter, or where
        # only the lock can tell which build a file of torch is.
        generated = [environment for environment in declared.environments if environment.is_generated]
        has_file = any(line.name == "torch" and line.wheels for each in generated for line in each.requirements)
        if generated and (has_file or _count_errors(problems)):
            from resolver.commands.check.locks import add_what_lock_accepts
            from resolver.project.workspace import find_source_lock

            if lock := find_source_lock(Path(file)):
                again = judge_file(file, declared, *add_what_lock_accepts(lock, stated_target, self._known.matrix))
                if has_file or _count_errors(again[0]) < _count_errors(problems):
                    return again
        return problems, results


def _join(judged: ByTarget[_Judged]) -> _Judged:
    """Return the problems of all targets, each with the names of those that have it."""
    if len(judged) == 1:
        return next(iter(judged.values()))
    findings = name_targets({name: [each.finding for each in problems] for name, (problems, _) in judged.items()})
    # An edit that suits one target may not suit the next, so none is offered.
    return list(map(Problem, findings)), [result for _, results in judged.values() for result in results]


def _list_builds(results: Sequence[ScenarioResult]) -> list[Build]:
    return list(dict.fromkeys(result.build for result in results if result.build))


def _count_errors(problems: Sequence[Problem]) -> int:
    return sum(problem.is_error for problem in problems)
