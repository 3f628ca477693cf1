"""`envresolve matrix --gpu` and `--html`."""

from __future__ import annotations

import argparse
from pathlib import Path

from resolver.cli.arguments import spec_flags
from resolver.cli.console import Console
from resolver.commands.matrix.grid import Grid, chief_finding, make_grid, word
from resolver.compat import reasons
from resolver.compat.choice import Option, Wish, options
from resolver.compat.refusal import refusal
from resolver.files import write_all
from resolver.findings import Severity, listed
from resolver.matrix.loading import Knowledge
from resolver.project.host_defaults import fill_in_request
from resolver.spec.reader import read_spec


def show_grid(args: argparse.Namespace, console: Console, known: Knowledge) -> None:
    wish, matrix = _wish(args, known), known.matrix
    grid = make_grid(wish, matrix)
    chosen, target = grid.chosen, wish.target
    shown = grid if args.all or args.torch else grid.recent()
    driver = f" with driver {target.driver}" if target.driver else ""
    console.say(f"{listed(target.gpus)}{driver} on {target.platform}, by the matrix of {matrix.date}")
    if shown.options:
        console.say("")
        console.table(("torch", *shown.variants), (_row(row, shown.variants) for row in shown.rows.values()))
        if hidden := len(grid.rows) - len(shown.rows):
            console.say(f"({hidden} older releases: add --all)")
        console.say("")
        console.fields(_legend(shown))
    if chosen:
        console.say(
            "", f"The newest that fits is torch {chosen.build}: {reasons.why_chosen(chosen, wish, grid.options)}."
        )
    builds = []
    for option in grid.options:
        reasons = [finding.to_json() for finding in option.findings]
        builds.append({**option.build.to_json(), "fit": option.fit.value, "findings": reasons})
    findings = [] if chosen else refusal(wish, list(options(wish, matrix)), matrix)
    # The grid was asked for and shown, so a refusal is only an answer within it.
    told = [each._replace(severity=Severity.NOTE) for each in findings]
    console.report(told, {"date": matrix.date, "builds": builds, "chosen": chosen and chosen.build.to_json()})


def write_page(args: argparse.Namespace, console: Console, known: Knowledge) -> None:
    from resolver.commands.matrix.grid.page import render

    start = _wish(args, known).target if args.gpu else None
    with console.progress("Judging the builds") as progress:
        page = render(known, start, progress)
    if args.html == "-":
        console.verbatim(page)
        return
    write_all({Path(args.html): page.encode()})
    console.report([], {"date": known.matrix.date, "written": [args.html]})
    console.say(f"Wrote {args.html}.")


def _wish(args: argparse.Namespace, known: Knowledge) -> Wish:
    return fill_in_request(read_spec(None, known, spec_flags(args)), known).wish


def _row(row: list[Option], variants: list[str]) -> list[str]:
    words = {option.build.variant: word(option) for option in row}
    if row[0].usable:
        words[row[0].build.variant] += "*"
    return [str(row[0].build.torch), *(words.get(variant, ".") for variant in variants)]


def _legend(grid: Grid) -> list[tuple[str, str]]:
    """Each word by its first case."""
    cases: dict[str, str] = {}
    for option in sorted(grid.options, key=lambda option: not option.usable):
        if finding := chief_finding(option):
            cases.setdefault(word(option), f"{option.fit.value}; for one, {finding.message}")
    return [("*", "the best of its release"), (".", "no such build"), *cases.items()]
