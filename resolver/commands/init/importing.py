"""`init --from`: reading an existing file, and choosing which of its environments the spec is to describe."""

from __future__ import annotations

from pathlib import Path

from packaging.utils import canonicalize_name

from resolver import readers
from resolver.build import Source
from resolver.commands.init import Draft
from resolver.commands.init.intent import ImportedEnvironment, carry_over
from resolver.findings import InvalidInput, error, join_words, select_errors, suggest_spelling
from resolver.lock.file import read_locks
from resolver.project.partial_target import PartialTarget
from resolver.project.workspace import find_source_lock
from resolver.readers import kinds
from resolver.readers.declared import DeclaredEnvironment, DeclaredFile, Purpose
from resolver.readers.text import read_source
from resolver.selection import select_asked
from resolver.simulation.alternatives import simulate_environment
from resolver.simulation.weighing import ScenarioResult
from resolver.spec.reader import read_specs


def import_file(file: str, part: str | None, given: PartialTarget, draft: Draft, folder: Path) -> None:
    """Fill the draft from a file, or raise InvalidInput. `folder` is where the spec will lie."""
    known, path = draft.known, Path(file)
    draft.origin = path.resolve().name
    if path.is_dir():
        from resolver.commands.init.installed import read_prefix

        declared = read_prefix(file)
    else:
        text = read_source(file)
        kind = kinds.detect_kind(file, text)
        if kind is None:
            hint = "`envresolve check --help` lists them."
            raise InvalidInput(error("wrong-format", "is not in a format that `init` reads", hint).at(file))
        if kind in (kinds.SPEC, "own_lock"):
            _import_own(path, kind, part, draft)
            return
        declared = readers.read_declared(kind, file, text)
        if not declared.environments and not declared.findings:
            raise InvalidInput(error("wrong-format", "installs nothing").at(file))
    if faults := select_errors(declared.findings):
        raise InvalidInput(*faults)
    results = []
    for environment in declared.environments:
        results += simulate_environment(environment, given, known.matrix)
    chosen = _choose_outcome(results, part, given, file)
    environment = chosen.scenario.declared

    if declared.name:
        draft.add("name", declared.name)
    if given.gpus:
        draft.values["gpu"] = [gpu.name for gpu in given.gpus]
    carry_over(_make_reading(chosen), draft, None if environment.base else path.absolute().parent, folder)
    if environment.is_generated and (lock := find_source_lock(Path(file))):
        # Without these, the new spec would be refused for pins that the old one accepts.
        draft.add_all({key: lock.spec.get(key) for key in ("allow", "overrides")})
    _list_the_rest(declared, environment, draft)


def _list_the_rest(declared: DeclaredFile, chosen: DeclaredEnvironment, draft: Draft) -> None:
    """List what could not be read, and the other environments with the packages that only they have."""
    for finding in declared.findings:
        if finding.code in ("not-checked", "not-followed"):
            draft.leave_out(f"line {finding.line} of {Path(finding.file or '').name}", finding.message)
    taken = {line.name or line.text for line in chosen.requirements if not line.constraint}
    others: dict[str, list[str]] = {}
    for other in declared.environments:
        lines = [line for line in other.requirements if (line.name or line.text) not in taken and not line.constraint]
        if other.title not in ("", chosen.title):
            others.setdefault(other.title, []).extend(line.name or line.text for line in lines)
            continue
        for line in lines:
            draft.leave_out(line.text, "it is installed on another way through the file")
    for title, names in others.items():
        # A lock lists the packages of every platform in each of its environments.
        own = f". It alone has {join_words(dict.fromkeys(names))}" if names and not chosen.is_universal else ""
        draft.leave_out(title, f"a spec is one environment; `--part` takes another{own}")
    if chosen.is_universal:
        rest = {line.name for other in declared.environments for line in other.requirements} - taken
        for name in sorted(rest):
            draft.leave_out(name, "only another group of the lock has it")


def _import_own(path: Path, kind: str, part: str | None, draft: Draft) -> None:
    """Fill the draft from one target of a spec or a lock: the one named, or the first."""
    if kind == kinds.SPEC:
        forms = {name: spec.to_json() for name, spec in read_specs(path, draft.known).items()}
    else:
        forms = {name: dict(lock.spec) for name, lock in read_locks(path).items()}
    chosen = next(iter(select_asked(forms, None if None in forms else part)))
    draft.add_all(forms[chosen])
    for name in forms:
        if name != chosen:
            draft.leave_out(f"target {name}", "`init` writes one target; `--part` takes another")
    if forms[chosen].get("groups"):
        draft.leave_out("groups", "`init` writes none")


def _make_reading(result: ScenarioResult) -> ImportedEnvironment:
    scenario, candidates, build = result.scenario, result.candidates, result.build
    return ImportedEnvironment(
        scenario.declared,
        scenario.steps,
        scenario.platform,
        scenario.pythons,
        candidates.requirement if candidates else None,
        candidates.releases if candidates else (),
        build,
        names_variant=bool(candidates and candidates.settled and build and build.source is not Source.PYPI),
        torch_from_pip=bool(candidates and not candidates.step.conda and not candidates.from_image),
    )


def _choose_outcome(results: list[ScenarioResult], part: str | None, given: PartialTarget, file: str) -> ScenarioResult:
    """Return the named part, or else the one with torch that fits, is for a GPU, and is the file's own default."""
    if part is not None:
        names = [
            canonicalize_name(result.scenario.declared.title.partition(" on ")[0].rpartition(" ")[2])
            for result in results
        ]
        results = [result for result, name in zip(results, names, strict=True) if name == canonicalize_name(part)]
        if not results:
            hint = suggest_spelling(part, filter(None, names)) if any(names) else "It has only one environment."
            raise InvalidInput(error("bad-value", f"has no part named `{part}`", hint).at(file))
    if not results:
        raise InvalidInput(error("wrong-format", "has no environment for a platform that can be locked for").at(file))
    return max(
        results,
        key=lambda result: (
            result.has_torch,
            result.scenario.platform is given.usual_platform,
            not result.misfits,
            bool(result.build and result.build.cuda),
            bool(result.build and result.build.source is not Source.PYPI),
            result.scenario.declared.default,
            result.scenario.declared.purpose is not Purpose.PART and len(result.scenario.names),
        ),
    )
