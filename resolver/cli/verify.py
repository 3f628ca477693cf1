"""`envresolve verify`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from resolver.cli.console import Console
from resolver.commands.verify import verify
from resolver.commands.verify.selection import Selection, select_environment
from resolver.files import write_all
from resolver.findings import Finding, Outage, Refusal, Severity
from resolver.matrix.loading import load_knowledge
from resolver.probe.expectations import VerifyOptions, add_options
from resolver.probe.report import COLUMNS, VerifyReport
from resolver.project.workspace import Workspace

SKELETON: dict[str, object] = {"ok": False, "gpu_verified": False, "installed": None, "devices": [], "stages": []}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("spec", type=Path, nargs="?", metavar="SPEC", help="a spec, or its lock")
    add("--prefix", type=Path, metavar="DIR", help="the environment (default: the spec's .venv, or the active one)")
    add("--out", type=Path, metavar="DIR", help="where the lock is, if `lock --out` moved it")
    add_options(parser)


def run(args: argparse.Namespace, console: Console) -> int:
    console.skeleton = {"prefix": None, **SKELETON}
    subject = select_environment(Workspace(args.spec, args.out) if args.spec else None, args.prefix, load_knowledge())
    report = run_verification(subject, VerifyOptions.from_arguments(args), console)
    findings = [*subject.findings, *list_findings(report)]
    if report.rank:
        # In a job, stdout is rank 0's.
        Console(as_json=False).report([finding for finding in findings if finding.severity is Severity.ERROR])
        return 0 if report.ok else Refusal.exit_code
    unwritten = _write_report(args.junit, report) if args.junit else ()
    show(subject, report, console)
    console.report([*findings, *unwritten], {"prefix": str(subject.prefix.path), **report.to_json()})
    if unwritten:
        return Outage.exit_code
    return 0 if report.ok else Refusal.exit_code


def run_verification(subject: Selection, options: VerifyOptions, console: Console) -> VerifyReport:
    if options.distributed:
        # The ranks share one terminal.
        return verify(subject, options, load_knowledge(), lambda _: None)
    with console.show_progress(f"Importing torch in {subject.prefix.path}") as progress:
        return verify(subject, options, load_knowledge(), progress)


def list_findings(report: VerifyReport) -> list[Finding]:
    return [
        Finding(Severity(problem.severity), problem.code, problem.message, problem.hint) for problem in report.problems
    ]


def show(subject: Selection, report: VerifyReport, console: Console) -> None:
    console.say(f"Environment: {subject.prefix.path}")
    console.print_table(COLUMNS, report.format_rows())
    console.say(report.verdict)


def _write_report(path: Path, report: VerifyReport) -> Sequence[Finding]:
    """Write the report's file. A failure is returned as a finding, so that it does not cost the report."""
    try:
        write_all({path: report.to_junit()})
    except Outage as failure:
        return failure.findings
    return ()
