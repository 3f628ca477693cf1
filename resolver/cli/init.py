"""`envresolve init`."""

from __future__ import annotations

import argparse
from pathlib import Path

from resolver.cli.arguments import add_spec_flags, read_spec_flags
from resolver.cli.console import Console
from resolver.commands.check.specs import judge_spec
from resolver.commands.init import Draft, add_host
from resolver.commands.init.importing import import_file
from resolver.files import write_all
from resolver.findings import Finding, InvalidInput, error, note
from resolver.matrix.loading import Knowledge, load_knowledge
from resolver.project import partial_target
from resolver.simulation.problem import Problem, mask_secrets
from resolver.writers.shells import Shell

_FLAGS = ("gpu", "driver", "platform", "python")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--from", dest="source", metavar="FILE", help="any file that `check` reads, or an installed environment")
    add(
        "--part",
        metavar="NAME",
        help="the extra, group, stage, target or pixi environment to take, where FILE has several",
    )
    add_spec_flags(parser, _FLAGS)
    add("-o", "--output", default="spec.yaml", metavar="FILE", help="default: spec.yaml; - for stdout")
    add("--force", action="store_true", help="replace the file if it exists")


def run(args: argparse.Namespace, console: Console) -> int:
    known, output, flags = load_knowledge(), Path(args.output), read_spec_flags(args)
    given = partial_target.parse_target(flags, known)
    is_file = args.output != "-"
    if (
        is_file
        and output.exists()
        and (not args.force or (args.source and output.resolve() == Path(args.source).resolve()))
    ):
        hint = "Name another file with `-o`."
        if not args.force:
            hint += " `--force` replaces this one."
        raise InvalidInput(error("not-ours", "it exists, so it is left alone", hint).at(args.output))
    draft = Draft(known)
    if args.source:
        try:
            import_file(args.source, args.part, given, draft, output.resolve().parent)
        except InvalidInput as failure:
            raise InvalidInput(*map(mask_secrets, failure.findings)) from failure
    for key, texts in flags.items():
        draft.values[key] = texts
    findings = [] if "gpu" in draft.values else add_host(draft)
    draft.drop_unusable_variant()
    text = draft.render()
    findings += [note("left-out", f"{what}: {why}") for what, why in draft.left_out]
    if is_file:
        write_all({output: text.encode()})
        findings += _check_new_spec(args.output, known)
    left_out = [{"what": what, "why": why} for what, why in draft.left_out]
    console.report(findings, {"file": args.output if is_file else None, "spec": text, "left_out": left_out})
    if is_file:
        console.say(
            f"Wrote {args.output}. Look it over, then run:", f"  envresolve lock {Shell.of_host().quote(args.output)}"
        )
    elif not console.as_json:
        console.print_verbatim(text)
    return 0


def _check_new_spec(file: str, known: Knowledge) -> list[Finding]:
    """Return the new spec's errors as warnings, since they are better heard of now than from `lock`."""
    try:
        problems = judge_spec(file, partial_target.PartialTarget(), known)[0]
    except InvalidInput as failure:
        problems = [*map(Problem, failure.findings)]
    return [problem.soften().finding for problem in problems if problem.is_error]
