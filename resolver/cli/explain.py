"""`envresolve explain`."""

from __future__ import annotations

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path

from resolver.cli.arguments import SPEC_FLAGS, add_spec_flags, add_target_flag, read_spec_flags
from resolver.cli.console import Console
from resolver.cli.summary import SOURCES, format_build_fields
from resolver.commands.explain import Explanation, explain
from resolver.compat.choice import Option
from resolver.findings import Refusal, select_errors
from resolver.matrix.builds import Matrix
from resolver.matrix.loading import load_knowledge


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spec", type=Path, nargs="?", metavar="SPEC", help="flags replace its keys")
    add_target_flag(parser)
    add_spec_flags(parser, tuple(SPEC_FLAGS))
    parser.add_argument("--all", action="store_true", help="list the builds of every allowed release and accelerator")


def run(args: argparse.Namespace, console: Console) -> int:
    console.skeleton = {"chosen": None, "rejected": []}
    known = load_knowledge()
    found = explain(args.spec, read_spec_flags(args), args.target, known)
    if console.as_json:
        targets = {"targets": {name: _to_json(each) for name, each in found.targets.items()}} if found.targets else {}
        console.report(found.findings, {**_to_json(found), **targets})
    elif len(found.targets) > 1:
        _show_side_by_side(found.targets, console)
        console.report(found.findings)
    else:
        _show(found, args.all, known.matrix, console)
        console.report(found.findings)
    return Refusal.exit_code if found.is_refused else 0


def _to_json(found: Explanation) -> dict[str, object]:
    chosen, rejected = found.chosen, []
    for option in found.rejected:
        rejected.append({**option.build.to_json(), "findings": [finding.to_json() for finding in option.findings]})
    python = str(chosen.target.python) if chosen else None
    return {"chosen": chosen and chosen.build.to_json(), "why": found.why, "python": python, "rejected": rejected}


def _show_side_by_side(targets: Mapping[str, Explanation], console: Console) -> None:
    columns = []
    for found in targets.values():
        chosen, target = found.chosen, found.request.build_request.target
        columns.append(
            [
                ", ".join(gpu.name for gpu in target.gpus),
                target.platform.value,
                str(chosen.build) if chosen else "none fits",
                SOURCES[chosen.build.source] if chosen else "-",
                str(chosen.target.python) if chosen else "-",
                f"{chosen.build.min_driver} or later" if chosen and chosen.build.min_driver else "-",
            ]
        )
    labels = ["GPU", "Platform", "torch", "From", "Python", "Driver"]
    console.print_table(["Target", *targets], zip(labels, *columns, strict=True))
    console.say("", *(f"{name}: {found.why}" for name, found in targets.items() if found.chosen))
    console.say("(--target shows one target's other builds)")


def _show(found: Explanation, shows_all: bool, matrix: Matrix, console: Console) -> None:
    chosen = found.chosen
    if chosen:
        origin = found.request.python_origin(chosen.target.interpreter)
        console.say("Chosen:")
        fields = list(format_build_fields(chosen.build.to_json(), found.why, chosen.target, origin))
        if chosen.build.toolkit:
            fields.append(("Kernels", " ".join(chosen.build.archs or ["unknown"])))
        fields.append(("Evidence", ", ".join(f"{fact}: {level}" for fact, level in chosen.build.facts.items())))
        console.print_fields(fields)
    shown = found.rejected if shows_all else _select_nearest(chosen, found.nearest)
    if shown:
        if chosen:
            console.say("")
        rows = []
        for option in shown:
            name = f"{option.build} (conda)" if option.build.source.is_conda else str(option.build)
            rows.append((name, _explain_option(option)))
        console.print_table(("Not chosen", "Why"), rows)
    if not shows_all and sum(1 for _ in filter(found.request.spec.torch.contains, matrix.releases)) > 1:
        console.say("(--all adds the older releases)")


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
