"""`init --from`: reading an existing file, and choosing which of its environments the spec is to describe."""

from __future__ import annotations

from pathlib import Path

from packaging.utils import canonicalize_name

from resolver import readers
from resolver.build import Source
from resolver.commands.init import Draft
from resolver.commands.init.intent import Reading, carry_over
from resolver.findings import InvalidInput, did_you_mean, error, errors
from resolver.lock import read_lock
from resolver.project.partial_target import Aim
from resolver.project.workspace import find_source_lock
from resolver.readers import kinds
from resolver.readers.text import read_source
from resolver.simulation.alternatives import Outcome, outcomes_of
from resolver.spec.reader import read_spec


def import_file(file: str, part: str | None, given: Aim, draft: Draft, folder: Path) -> None:
    """Fill the draft from a file, or raise InvalidInput. `folder` is where the spec will lie."""
    text, known = read_source(file), draft.known
    kind = kinds.kind_of(file, text)
    draft.origin = Path(file).name
    if kind is None:
        hint = "`envresolve check --help` lists them."
        raise InvalidInput(error("wrong-format", "is not in a format that `init` reads", hint).at(file))
    if kind in (kinds.SPEC, "own_lock"):
        draft.take(read_spec(Path(file), known).to_json() if kind == kinds.SPEC else read_lock(Path(file)).spec)
        return
    declared = readers.read(kind, file, text)
    if faults := errors(declared.findings):
        raise InvalidInput(*faults)
    outcomes = []
    for environment in declared.environments:
        outcomes += outcomes_of(environment, given, known.matrix)
    chosen = _chosen(outcomes, part, given, file)
    environment = chosen.scene.environment

    if declared.name:
        draft.add("name", declared.name)
    if given.gpus:
        draft.values["gpu"] = [gpu.name for gpu in given.gpus]
    keeps_paths = environment.base is None and Path(file).resolve().parent == folder
    carry_over(_make_reading(chosen), draft, keeps_paths)
    if environment.is_generated and (lock := find_source_lock(Path(file))):
        # Without these, the new spec would be refused for pins that the old one accepts.
        draft.take({key: lock.spec.get(key) for key in ("allow", "overrides")})
    for other in declared.environments:
        if other.title not in ("", environment.title):
            draft.leave_out(other.title, "a spec is one environment; `--part` takes another")


def _make_reading(outcome: Outcome) -> Reading:
    scene, supply, build = outcome.scene, outcome.supply, outcome.build
    return Reading(
        scene.environment,
        scene.steps,
        scene.platform,
        scene.pythons,
        supply.wanted if supply else None,
        supply.releases if supply else (),
        build,
        names_variant=bool(supply and supply.settled and build and build.source is not Source.PYPI),
        torch_from_pip=bool(supply and not supply.step.conda and not supply.from_image),
    )


def _chosen(outcomes: list[Outcome], part: str | None, given: Aim, file: str) -> Outcome:
    """Unless one is named: the one with torch that fits, is for a GPU, and is the file's own default."""
    if part is not None:
        names = [
            canonicalize_name(each.scene.environment.title.partition(" on ")[0].rpartition(" ")[2]) for each in outcomes
        ]
        outcomes = [each for each, name in zip(outcomes, names, strict=True) if name == canonicalize_name(part)]
        if not outcomes:
            hint = did_you_mean(part, filter(None, names)) if any(names) else "It has only one environment."
            raise InvalidInput(error("bad-value", f"has no part named `{part}`", hint).at(file))
    if not outcomes:
        raise InvalidInput(error("wrong-format", "has no environment for a platform that can be locked for").at(file))
    return max(
        outcomes,
        key=lambda each: (
            each.has_torch,
            each.scene.platform is given.usual_platform,
            not each.misfits,
            bool(each.build and each.build.cuda),
            bool(each.build and each.build.source is not Source.PYPI),
            each.scene.environment.default,
        ),
    )
