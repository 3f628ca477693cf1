"""`envresolve explain`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from resolver.cli.arguments import SPEC_FLAGS, add_spec_flags, read_spec_flags
from resolver.cli.console import Console
from resolver.cli.summary import format_build_fields
from resolver.commands.explain import explain
from resolver.compat.choice import Option
from resolver.findings import Refusal, select_errors
from resolver.matrix.loading import load_knowledge
from resolver.spec.reader import read_spec


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spec", type=Path, nargs="?", metavar="SPEC", help="flags replace its keys")
    add_spec_flags(parser, tuple(SPEC_FLAGS))
    parser.add_argument("--all", action="store_true", help="list the builds of every allowed release and accelerator")


def run(args: argparse.Namespace, console: Console) -> int:
    console.skeleton = {"chosen": None, "rejected": []}
    known = load_knowledge()
    spec = read_spec(args.spec, known, read_spec_flags(args))
    previous = None
    if args.spec:
        from resolver.project.workspace import Workspace

        previous = Workspace(args.spec).read_lock()
    found = explain(spec, known, previous)
    chosen = found.chosen

    if chosen:
        origin = found.request.python_origin(chosen.target.interpreter)
        console.say("Chosen:")
        fields = list(format_build_fields(chosen.build.to_json(), found.why, chosen.target, origin))
        if chosen.build.toolkit:
            fields.append(("Kernels", " ".join(chosen.build.archs or ["unknown"])))
        fields.append(("Evidence", ", ".join(f"{fact}: {level}" for fact, level in chosen.build.facts.items())))
        console.print_fields(fields)
    shown = found.rejected if args.all else _select_nearest(chosen, found.nearest)
    if shown:
        if chosen:
            console.say("")
        rows = []
        for option in shown:
            name = f"{option.build} (conda)" if option.build.source.is_conda else str(option.build)
            rows.append((name, _explain_option(option)))
        console.print_table(("Not chosen", "Why"), rows)
    if not args.all and sum(1 for _ in filter(spec.torch.contains, known.matrix.releases)) > 1:
        console.say("(--all adds the older releases)")
    if console.as_json:
        rejected = []
        for option in found.rejected:
            rejected.append({**option.build.to_json(), "findings": [finding.to_json() for finding in option.findings]})
        python = str(chosen.target.python) if chosen else None
        result = {"chosen": chosen and chosen.build.to_json(), "why": found.why, "python": python, "rejected": rejected}
        console.report(found.findings, result)
    else:
        console.report(found.findings)
    return Refusal.exit_code if chosen is None and select_errors(found.findings) else 0


def _select_nearest(chosen: Option | None, nearest: Sequence[Option]) -> list[Option]:
    """Return the builds of the chosen release and later ones; with no choice, those of the newest release."""
    rejected = [option for option in nearest if option.findings[0].code != "accelerator"]
    anchor = chosen or next(iter(rejected), None)
    if anchor is None:
        return []
    only_conda = chosen is not None and anchor.build.source.is_conda
    near = (option for option in rejected if option.build.torch >= anchor.build.torch)
    return [option for option in near if option.build.source.is_conda or not only_conda]


def _explain_option(option: Option) -> str:
    reasons = select_errors(option.findings) or option.findings[:1]
    return "; ".join(finding.message.removeprefix(f"torch {option.build}").lstrip(": ") for finding in reasons)
