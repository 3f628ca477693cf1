"""`envresolve matrix --gpu` and `--html`."""

from __future__ import annotations

import argparse
from pathlib import Path

from resolver.cli.arguments import read_spec_flags
from resolver.cli.console import Console
from resolver.commands.matrix.grid import Grid, find_chief_finding, label_cell, make_grid
from resolver.compat import reasons
from resolver.compat.choice import BuildRequest, Option, rank_builds
from resolver.compat.refusal import explain_refusal
from resolver.files import write_all
from resolver.findings import Severity, join_words
from resolver.matrix.loading import Knowledge
from resolver.project.host_defaults import fill_in_request
from resolver.spec.reader import read_spec


def show_grid(args: argparse.Namespace, console: Console, known: Knowledge) -> None:
    build_request, matrix = _make_build_request(args, known), known.matrix
    grid = make_grid(build_request, matrix)
    chosen, target = grid.chosen, build_request.target
    shown = grid if args.all or args.torch else grid.keep_recent()
    driver = f" with driver {target.driver}" if target.driver else ""
    console.say(f"{join_words(target.gpus)}{driver} on {target.platform}, by the matrix of {matrix.date}")
    if shown.options:
        console.say("")
        console.print_table(
            ("torch", *shown.variants), (_format_row(row, shown.variants) for row in shown.rows.values())
        )
        if hidden := len(grid.rows) - len(shown.rows):
            console.say(f"({hidden} older releases: add --all)")
        console.say("")
        console.print_fields(_make_legend(shown))
    if chosen:
        why = reasons.explain_choice(chosen, build_request, grid.options)
        console.say(
            "",
            f"The newest that fits is torch {chosen.build}: {why}.",
        )
    builds = []
    for option in grid.options:
        as_json = [finding.to_json() for finding in option.findings]
        builds.append({**option.build.to_json(), "fit": option.fit.value, "findings": as_json})
    findings = [] if chosen else explain_refusal(build_request, list(rank_builds(build_request, matrix)), matrix)
    # The grid was asked for and shown, so a refusal is only an answer within it.
    told = [finding._replace(severity=Severity.NOTE) for finding in findings]
    console.report(told, {"date": matrix.date, "builds": builds, "chosen": chosen and chosen.build.to_json()})


def write_page(args: argparse.Namespace, console: Console, known: Knowledge) -> None:
    from resolver.commands.matrix.page import render

    start = _make_build_request(args, known).target if args.gpu else None
    with console.show_progress("Judging the builds") as progress:
        page = render(known, start, progress)
    if args.html == "-":
        console.print_verbatim(page)
        return
    write_all({Path(args.html): page.encode()})
    console.report([], {"date": known.matrix.date, "written": [args.html]})
    console.say(f"Wrote {args.html}.")


def _make_build_request(args: argparse.Namespace, known: Knowledge) -> BuildRequest:
    return fill_in_request(read_spec(None, known, read_spec_flags(args)), known).build_request


def _format_row(row: list[Option], variants: list[str]) -> list[str]:
    words = {option.build.variant: label_cell(option) for option in row}
    if row[0].usable:
        words[row[0].build.variant] += "*"
    return [str(row[0].build.torch), *(words.get(variant, ".") for variant in variants)]


def _make_legend(grid: Grid) -> list[tuple[str, str]]:
    """Explain each word of the grid by its first case."""
    cases: dict[str, str] = {}
    for option in sorted(grid.options, key=lambda option: not option.usable):
        if finding := find_chief_finding(option):
            cases.setdefault(label_cell(option), f"{option.fit.value}; for one, {finding.message}")
    return [("*", "the best of its release"), (".", "no such build"), *cases.items()]
