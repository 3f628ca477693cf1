"""`envresolve check`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from resolver.cli.arguments import add_spec_flags, spec_flags
from resolver.cli.console import Console
from resolver.commands.check import Checked, Checker
from resolver.findings import Finding, InvalidInput, Refusal, Severity, count_of, note
from resolver.matrix.loading import load
from resolver.project import partial_target
from resolver.simulation.problem import Problem

#: One edit can bring another to light, as a corrected label does its missing index.
_ROUNDS = 5
_UNKNOWN = ("not-checked", "not-followed", "nightly", "unknown-release")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="requirements, conda, Docker, pyproject, pixi or lock files, or specs")
    add_spec_flags(parser, partial_target.KEYS)
    add("--spec", type=Path, metavar="SPEC", help="take the target from this spec; flags replace its keys")
    add("--fix", action="store_true", help="make the unambiguous edits")
    add("--strict", action="store_true", help="exit 1 on warnings too")
    add("--skip-others", action="store_true", help="say nothing of files that are not environment files")
    add("--format", choices=("text", "json", "github", "sarif"), default="text", help="how findings are printed")


def run(args: argparse.Namespace, console: Console) -> int:
    console.as_json = console.as_json or args.format == "json"
    console.skeleton = {"files": []}
    known = load()
    given = partial_target.of_texts(spec_flags(args), known)
    given = given.over(partial_target.of_spec_file(args.spec, known)) if args.spec else given
    checker = Checker(known, given._replace(is_for_file=bool(given.gpus) and not args.skip_others), args.skip_others)
    files = list(dict.fromkeys(args.files))
    results = [checker.check(file) for file in files]
    fixed: list[Finding] = []
    for _ in range(_ROUNDS if args.fix else 0):
        if not (made := _fix(_problems(results))):
            break
        fixed += made
        results = [checker.check(file) for file in files]

    problems = _problems(results)
    findings = [*fixed, *(problem.finding for problem in problems)]
    if console.as_json:
        console.report(findings, {"files": [_to_json(result) for result in results]})
    elif args.format == "text":
        console.report(findings, as_result=True)
        console.say(*_summary(results, problems))
    else:
        from resolver.commands.check.annotations import github, sarif

        console.verbatim((github if args.format == "github" else sarif)(findings))
    if any(result.is_invalid for result in results):
        return InvalidInput.exit_code
    failing = (Severity.ERROR, Severity.WARNING) if args.strict else (Severity.ERROR,)
    return Refusal.exit_code if any(finding.severity in failing for finding in findings) else 0


def _problems(results: Sequence[Checked]) -> list[Problem]:
    """A file that several include is reported once."""
    return list({problem.finding: problem for result in results for problem in result.problems}.values())


def _fix(problems: Sequence[Problem]) -> list[Finding]:
    from resolver.commands.check.fix import apply_edits

    made = apply_edits([problem.edit for problem in problems if problem.edit])
    mended = [each.finding for each in problems if each.edit in made]
    return [note("fixed", each.message, each.hint).at(each.file, each.line) for each in mended]


def _to_json(result: Checked) -> dict[str, object]:
    return {"file": result.file, "format": result.kind, "builds": [build.to_json() for build in result.builds]}


def _summary(results: Sequence[Checked], problems: Sequence[Problem]) -> list[str]:
    def counted(number: int, word: str) -> str:
        return count_of(number, word)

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
