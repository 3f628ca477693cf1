"""`envresolve check`."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from resolver.cli.arguments import add_spec_flags, read_spec_flags
from resolver.cli.console import Console
from resolver.commands.check import CheckedFile, Checker
from resolver.findings import Finding, InvalidInput, Refusal, Severity, format_count, note
from resolver.matrix.loading import load_knowledge
from resolver.project import partial_target
from resolver.simulation.problem import Problem

#: One edit can bring another to light, as a corrected label does its missing index.
_ROUNDS = 5
_UNKNOWN = ("not-checked", "not-followed", "nightly", "unknown-release")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        metavar="FILE",
        help="an environment file, lock, spec, script, notebook or manual; a folder; or - for stdin",
    )
    add_spec_flags(parser, partial_target.KEYS)
    add("--spec", type=Path, metavar="SPEC", help="take the target from this spec; flags replace its keys")
    add("--target", metavar="T", help="judge only this one of a spec's targets")
    add("--fix", action="store_true", help="make the unambiguous edits")
    add("--strict", action="store_true", help="exit 1 on warnings too")
    add("--skip-others", action="store_true", help="say nothing of files that are not environment files")
    add("--format", choices=("text", "json", "github", "sarif"), default="text", help="how findings are printed")


def run(args: argparse.Namespace, console: Console) -> int:
    console.as_json = console.as_json or args.format == "json"
    console.skeleton = {"files": []}
    known = load_knowledge()
    given = partial_target.parse_target(read_spec_flags(args), known)
    checker = Checker(known, given, args.skip_others, args.spec, args.target, is_for_files=not args.skip_others)
    results = checker.check_paths(args.files)
    fixed: list[Finding] = []
    for _ in range(_ROUNDS if args.fix else 0):
        if not (made := _fix(_list_problems(results))):
            break
        fixed += made
        results = checker.check_paths(args.files)

    problems = _list_problems(results)
    findings = [*fixed, *(problem.finding for problem in problems)]
    if console.as_json:
        console.report(findings, {"files": [_to_json(result) for result in results]})
    elif args.format == "text":
        console.report(findings, as_result=True)
        none = ["Found no file with torch."] if any(map(os.path.isdir, args.files)) else []
        console.say(*_summarise(results, problems) or none)
    else:
        from resolver.commands.check.annotations import render_github, render_sarif

        console.print_verbatim((render_github if args.format == "github" else render_sarif)(findings))
    if any(result.is_invalid for result in results):
        return InvalidInput.exit_code
    failing = (Severity.ERROR, Severity.WARNING) if args.strict else (Severity.ERROR,)
    return Refusal.exit_code if any(finding.severity in failing for finding in findings) else 0


def _list_problems(results: Sequence[CheckedFile]) -> list[Problem]:
    """Return the problems of all files. One in a file that several include is listed once."""
    return list({problem.finding: problem for result in results for problem in result.problems}.values())


def _fix(problems: Sequence[Problem]) -> list[Finding]:
    from resolver.commands.check.fix import apply_edits

    made = apply_edits([problem.edit for problem in problems if problem.edit])
    mended = [problem.finding for problem in problems if problem.edit in made]
    return [note("fixed", finding.message, finding.hint).at(finding.file, finding.line) for finding in mended]


def _to_json(result: CheckedFile) -> dict[str, object]:
    return {"file": result.file, "format": result.kind, "builds": [build.to_json() for build in result.builds]}


def _summarise(results: Sequence[CheckedFile], problems: Sequence[Problem]) -> list[str]:
    def counted(number: int, word: str) -> str:
        return format_count(number, word)

    files = sum(result.has_torch for result in results)
    severities = [problem.finding.severity for problem in problems]
    counts = [
        counted(severities.count(each), each) for each in (Severity.ERROR, Severity.WARNING) if each in severities
    ]
    fixable = sum(problem.edit is not None for problem in problems)
    unknown = any(problem.finding.code in _UNKNOWN for problem in problems)
    if not counts:
        counts = ["nothing wrong found in what could be checked" if unknown else "nothing wrong found"]
    fixing = f" --fix mends {fixable}." if fixable else ""
    return [f"Checked {counted(files, 'file')} with torch: {', '.join(counts)}.{fixing}"] if files else []
