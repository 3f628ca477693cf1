"""`init --from`: reading an existing file, and choosing which of its environments the spec is to describe."""

from __future__ import annotations

from pathlib import Path

from packaging.utils import canonicalize_name

from resolver import readers
from resolver.build import Source
from resolver.commands.init import Draft
from resolver.commands.init.intent import ImportedEnvironment, carry_over
from resolver.findings import InvalidInput, error, select_errors, suggest_spelling
from resolver.lock.file import read_locks
from resolver.project.partial_target import PartialTarget
from resolver.project.workspace import find_source_lock
from resolver.readers import kinds
from resolver.readers.text import read_source
from resolver.selection import select_asked
from resolver.simulation.alternatives import simulate_environment
from resolver.simulation.weighing import ScenarioResult
from resolver.spec.reader import read_specs


def import_file(file: str, part: str | None, given: PartialTarget, draft: Draft, folder: Path) -> None:
    """Fill the draft from a file, or raise InvalidInput. `folder` is where the spec will lie."""
    text, known = read_source(file), draft.known
    kind = kinds.detect_kind(file, text)
    draft.origin = Path(file).name
    if kind is None:
        hint = "`envresolve check --help` lists them."
        raise InvalidInput(error("wrong-format", "is not in a format that `init` reads", hint).at(file))
    if kind in (kinds.SPEC, "own_lock"):
        _import_own(Path(file), kind, part, draft)
        return
    declared = readers.read_declared(kind, file, text)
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
    keeps_paths = environment.base is None and Path(file).resolve().parent == folder
    carry_over(_make_reading(chosen), draft, keeps_paths)
    if environment.is_generated and (lock := find_source_lock(Path(file))):
        # Without these, the new spec would be refused for pins that the old one accepts.
        draft.add_all({key: lock.spec.get(key) for key in ("allow", "overrides")})
    for other in declared.environments:
        if other.title not in ("", environment.title):
            draft.leave_out(other.title, "a spec is one environment; `--part` takes another")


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
        ),
    )
