"""`envresolve init`."""

from __future__ import annotations

import argparse
from pathlib import Path

from packaging.utils import canonicalize_name

from resolver import readers
from resolver.build import Source
from resolver.cli.arguments import add_spec_flags, spec_flags
from resolver.cli.console import Console
from resolver.commands.init import Draft, add_host
from resolver.commands.init.intent import Reading, carry_over
from resolver.files import write_all
from resolver.findings import Finding, InvalidInput, did_you_mean, error, errors, note
from resolver.lock import read_lock
from resolver.matrix.loading import Knowledge, load
from resolver.plan.check_spec import judge_spec
from resolver.project import partial_target
from resolver.readers import kinds
from resolver.readers.text import read_source
from resolver.simulation.alternatives import Outcome, outcomes_of
from resolver.simulation.problem import Problem, masked
from resolver.spec.reader import read_spec

_FLAGS = ("gpu", "driver", "platform", "python")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--from", dest="source", metavar="FILE", help="any file that `check` reads")
    add("--part", metavar="NAME", help="the extra, group, stage or pixi environment to take, where FILE has several")
    add_spec_flags(parser, _FLAGS)
    add("-o", "--output", default="spec.yaml", metavar="FILE", help="default: spec.yaml; - for stdout")
    add("--force", action="store_true", help="replace the file if it exists")


def run(args: argparse.Namespace, console: Console) -> int:
    known, output, flags = load(), Path(args.output), spec_flags(args)
    given = partial_target.of_texts(flags, known)
    is_file = args.output != "-"
    if (
        is_file
        and output.exists()
        and (not args.force or (args.source and output.resolve() == Path(args.source).resolve()))
    ):
        hint = "Name another file with `-o`." + " `--force` replaces this one." * (not args.force)
        raise InvalidInput(error("not-ours", "it exists, so it is left alone", hint).at(args.output))
    draft = Draft(known)
    if args.source:
        try:
            _read(args.source, args.part, given, draft, output.resolve().parent)
        except InvalidInput as failure:
            raise InvalidInput(*map(masked, failure.findings)) from failure
    for key, texts in flags.items():
        draft.values[key] = texts
    findings = [] if "gpu" in draft.values else add_host(draft)
    draft.drop_unusable_variant()
    text = draft.render()
    findings += [note("left-out", f"{what}: {why}") for what, why in draft.left_out]
    if is_file:
        write_all({output: text.encode()})
        findings += _foreseen(args.output, known)
    left_out = [{"what": what, "why": why} for what, why in draft.left_out]
    console.report(findings, {"file": args.output if is_file else None, "spec": text, "left_out": left_out})
    if is_file:
        console.say(f"Wrote {args.output}. Look it over, then run:", f"  envresolve lock {args.output}")
    elif not console.as_json:
        console.verbatim(text)
    return 0


def _foreseen(file: str, known: Knowledge) -> list[Finding]:
    """A file's faults carry over with its intent, and are better heard of now than from `lock`."""
    try:
        problems = judge_spec(file, partial_target.Aim(), known)[0]
    except InvalidInput as failure:
        problems = [*map(Problem, failure.findings)]
    return [problem.softened().finding for problem in problems if problem.is_error]


def _read(file: str, part: str | None, given: partial_target.Aim, draft: Draft, folder: Path) -> None:
    text, known = read_source(file), draft.known
    kind = kinds.kind_of(file, text)
    draft.origin = Path(file).name
    if kind is None:
        raise InvalidInput(
            error("wrong-format", "is not in a format that `init` reads", "`envresolve check --help` lists them.").at(
                file
            )
        )
    if kind in (kinds.SPEC, "own_lock"):
        draft.take(read_spec(Path(file), known).to_json() if kind == kinds.SPEC else read_lock(Path(file)).spec)
        return
    declared = readers.read(kind, file, text)
    if faults := errors(declared.findings):
        raise InvalidInput(*faults)
    outcomes = [each for one in declared.environments for each in outcomes_of(one, given, known.matrix)]
    chosen = _chosen(outcomes, part, given, file)
    scene, supply, build = chosen.scene, chosen.supply, chosen.build
    reading = Reading(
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
    if declared.name:
        draft.add("name", declared.name)
    if given.gpus:
        draft.values["gpu"] = [gpu.name for gpu in given.gpus]
    carry_over(reading, draft, keeps_paths=scene.environment.base is None and Path(file).resolve().parent == folder)
    for title in (each.title for each in declared.environments if each.title not in ("", scene.environment.title)):
        draft.leave_out(title, "a spec is one environment; `--part` takes another")


def _chosen(outcomes: list[Outcome], part: str | None, given: partial_target.Aim, file: str) -> Outcome:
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
